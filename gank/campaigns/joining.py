"""Joining a campaign: by its link, by an invitation, or by asking."""

from django.urls import reverse

from accounts.models import User
from board import blocking, newcomers, permissions, stored_tasks
from board.fights.sheets import locked
from board.models import Notification
from board.notifications.notify import notify, withdraw
from board.referee import NotAllowed, Refusal
from board.threads import members, read_markers
from gank.campaigns import common
from gank.models import Campaign, Candidate, Character
from gank.models.campaigns import new_token

MOST_MEMBERS = 24
MOST_CANDIDATES = 50


def join_by_link(*, player: User, campaign: Campaign, token: str) -> None:
    with locked(campaign) as campaign:
        if token != campaign.token:
            raise NotAllowed("That link has been replaced. Ask a narrator for the new one.")
        _join(campaign, player)


def renew_link(*, player: User, campaign: Campaign) -> None:
    with common.narrated(player, campaign) as campaign:
        campaign.token = new_token()


def invite(*, player: User, campaign: Campaign, invited: User) -> None:
    """Invite a player, or admit them if they have already asked to join."""
    with common.narrated(player, campaign) as campaign:
        permissions.check_may_write(player)
        if campaign.candidates.filter(player=invited, is_invited=False).exists():
            _accept_request(campaign, invited)
            return
        blocking.check_may_ask(player, [invited.pk])
        newcomers.use_invitations(player)
        _add_candidate(campaign, invited, is_invited=True)
        words = f"{player} invites you to the campaign “{campaign}”"
        url = invitation_url(campaign.pk)
        notify([invited], Notification.Kind.TURN, words, url, in_public=None, sender=player)


def invitation_url(campaign_id: int) -> str:
    return reverse("gank:invitation", args=[campaign_id])


def answer_invitation(*, player: User, campaign: Campaign, accept: bool) -> None:
    with locked(campaign) as campaign:
        if not campaign.candidates.filter(player=player, is_invited=True).exists():
            raise NotAllowed("That invitation is no longer open.")
        if accept:
            _join(campaign, player)
            return
        _drop_candidate(campaign, player)
        narrators = members.players(campaign, narrators=True)
        words = f"{player} declines to join “{campaign}”"
        notify(narrators, Notification.Kind.NEWS, words, campaign, sender=player)


def ask(*, player: User, campaign: Campaign, message: str) -> None:
    with locked(campaign) as campaign:
        if campaign.candidates.filter(player=player, is_invited=True).exists():
            _join(campaign, player)
            return
        if not campaign.call:
            raise Refusal("That campaign is no longer looking for players.")
        blocking.check_may_ask(player, [each.player_id for each in campaign.narrators])
        newcomers.use_invitations(player)
        _add_candidate(campaign, player, is_invited=False, message=message)
        words = f"{player} asks to join “{campaign}”"
        narrators = members.players(campaign, narrators=True)
        notify(narrators, Notification.Kind.TURN, words, campaign, in_public=None, sender=player)


def stop_asking(*, player: User, campaign: Campaign) -> None:
    campaign.candidates.filter(player=player, is_invited=False).delete()
    campaign.expire_tasks()


def answer_candidate(*, player: User, campaign: Campaign, member: User, accept: bool) -> None:
    """Accept or refuse a request to join. Refusing also withdraws an invitation."""
    with common.narrated(player, campaign) as campaign:
        found = campaign.candidates.filter(player=member).first()
        if found is None or (accept and found.is_invited):
            raise Refusal(f"{member} is not asking to join.")
        if accept:
            _accept_request(campaign, member)
            return
        _drop_candidate(campaign, member)
        if not found.is_invited:
            words = f"{player} has no place for you in their campaign just now"
            notify([member], Notification.Kind.NEWS, words, reverse("gank:campaigns"))


def _add_candidate(campaign: Campaign, player: User, **details: object) -> None:
    _check_room(campaign, player)
    if campaign.candidates.count() >= MOST_CANDIDATES:
        raise Refusal(f"At most {MOST_CANDIDATES} players can be invited or asking at once.")
    if not Candidate.objects.get_or_create(campaign=campaign, player=player, defaults=details)[1]:
        done = "been invited" if details["is_invited"] else "asked"
        raise Refusal(f"{player} has already {done}.")


def _drop_candidate(campaign: Campaign, player: User) -> None:
    campaign.candidates.filter(player=player).delete()
    stored_tasks.expire([player.pk])
    withdraw(player.notifications.filter(path=invitation_url(campaign.pk)))  # it names the campaign


def _check_room(campaign: Campaign, player: User) -> None:
    if campaign.is_ended:
        raise Refusal("That campaign has ended.")
    if player.pk in campaign.members_by_id:
        raise Refusal(f"{player} is already a member.")
    if len(campaign.members_by_id) >= MOST_MEMBERS:
        raise Refusal(f"A campaign has at most {MOST_MEMBERS} members.")


def _accept_request(campaign: Campaign, player: User) -> None:
    _add_member(campaign, player)
    notify([player], Notification.Kind.NEWS, f"You are now a member of “{campaign}”", campaign)


def _join(campaign: Campaign, player: User) -> None:
    """Add the player and notify the narrators, who may not know who has the link."""
    _add_member(campaign, player)
    common.notify_narrators(campaign, f"{player} joins the table")


def _add_member(campaign: Campaign, player: User) -> None:
    assert campaign.talk
    _check_room(campaign, player)
    _drop_candidate(campaign, player)
    members.add(campaign, player)
    away = campaign.characters.filter(owner=player, approval=Character.Approval.AWAY)
    away.update(approval=Character.Approval.ASKED)
    common.note(campaign, f"{player} joins the table")
    read_markers.follow(player=player, thread=campaign.talk, following=True)
