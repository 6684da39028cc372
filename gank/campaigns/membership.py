"""Changing narrators, and leaving a campaign. A campaign with members always has a narrator."""

from django.urls import reverse

from accounts.models import User
from board import permissions, stored_tasks
from board.fights import lifecycle, log
from board.fights.sheets import locked
from board.locks import in_turns
from board.models import Fight, Notification, Order, Thread
from board.notifications.notify import notify, withdraw
from board.referee import NotAllowed, Refusal
from board.threads import members, posting
from board.time import now
from gank.campaigns import common, fights, scene_tasks
from gank.models import Campaign, Character, Encounter, WaitingClash
from gank.models.campaigns import new_token


def appoint(*, player: User, campaign: Campaign, member: User) -> None:
    with common.narrated(player, campaign) as campaign:
        _check_is_member(campaign, member)
        if campaign.is_narrated_by(member):
            raise Refusal(f"{member} already narrates.")
        _make_narrator(campaign, member)


def dismiss(*, player: User, campaign: Campaign, member: User) -> None:
    """Make a narrator an ordinary player. A narrator can dismiss themselves."""
    with common.narrated(player, campaign) as campaign:
        _check_outranks(campaign, player, member)
        if not campaign.is_narrated_by(member):
            raise Refusal(f"{member} does not narrate.")
        if len(campaign.narrators) == 1:
            raise Refusal("A campaign needs a narrator. Hand it over to another member.")
        _stop_narrating(campaign, member)
        common.announce(campaign, f"{member} no longer narrates", but=player)


def hand_over(*, player: User, campaign: Campaign, member: User) -> None:
    with common.narrated(player, campaign) as campaign:
        _check_is_member(campaign, member)
        if member == player:
            raise Refusal("Pick another member.")
        dates = (campaign.members_by_id[each.pk].narrates_since for each in (player, member))
        members.set_narrating(campaign, member, min(filter(None, dates)))
        _stop_narrating(campaign, player, member)
        common.announce(campaign, f"{player} hands the campaign over to {member}", but=player)


def has_only_suspended_narrators(campaign: Campaign) -> bool:
    narrators = members.players(campaign, narrators=True)
    return not campaign.is_ended and all(map(permissions.is_suspended, narrators))


def step_in(*, player: User, campaign: Campaign) -> None:
    with locked(campaign) as campaign:
        permissions.check_member(player, campaign)
        if campaign.is_narrated_by(player) or not has_only_suspended_narrators(campaign):
            raise NotAllowed("A member steps in only while every narrator is suspended.")
        _make_narrator(campaign, player)
        for encounter in _open_fights(campaign):
            with log.changing(Encounter, encounter) as current:
                if current.narrator_id:
                    fights.pass_to(current, player)
        campaign.characters.filter(is_cast=True).update(owner=player)
        for each in campaign.narrators:
            if each.player_id != player.pk:
                scene_tasks.stop_waiting_on(campaign, each.player_id)


def remove(*, player: User, campaign: Campaign, member: User) -> None:
    with common.narrated(player, campaign) as campaign:
        _check_outranks(campaign, player, member)
        if member == player:
            raise Refusal("To go yourself, leave the campaign.")
        _remove_member(campaign, member, f"{player} removes {member} from the table")
        campaign.token = new_token()  # so that they cannot rejoin with the old link
        which = "their campaign" if campaign.members_only else f"“{campaign}”"
        words = f"{player} has removed you from {which}"
        notify([member], Notification.Kind.NEWS, words, reverse("gank:campaigns"))


def leave(*, player: User, campaign: Campaign) -> None:
    with locked(campaign) as campaign:
        _check_is_member(campaign, player)
        _remove_member(campaign, player, f"{player} leaves the table")
        common.notify_narrators(campaign, f"{player} leaves the table")


def leave_all(player: User) -> None:
    player.candidacies.all().delete()
    stored_tasks.expire_all()
    for campaign in in_turns(Campaign.objects.filter(members__player=player)):
        leave(player=player, campaign=campaign)


def _remove_member(campaign: Campaign, player: User, words: str) -> None:
    others = [pk for pk in campaign.members_by_id if pk != player.pk]
    if others and [each.player_id for each in campaign.narrators] == [player.pk]:
        _make_narrator(campaign, User.objects.get(pk=others[0]))
    if others and campaign.is_narrated_by(player):
        _stop_narrating(campaign, player)
    Order.objects.filter(seat__player=player, seat__fight__thread__forum=campaign).delete()
    for encounter in _open_fights(campaign):
        with log.changing(Encounter, encounter) as current:
            lifecycle.leave(current, player, "the table")
    common.note(campaign, words)
    own = campaign.characters.filter(owner=player, is_cast=False)
    WaitingClash.involving(*own).delete()
    own.update(approval=Character.Approval.AWAY)
    members.remove(campaign, player)
    scene_tasks.stop_waiting_on(campaign, player.pk)
    posting.raise_cache_version(Thread.objects.filter(forum=campaign))  # for the scenes' panels
    if not others:
        campaign.is_ended = True


def _make_narrator(campaign: Campaign, member: User) -> None:
    members.set_narrating(campaign, member, now())
    common.announce(campaign, f"{member} now narrates", but=None)


def _stop_narrating(campaign: Campaign, player: User, successor: User | None = None) -> None:
    """Demote a narrator. Their cast and fights go to `successor`, or to the senior narrator."""
    members.set_narrating(campaign, player, None)
    successor = successor or User.objects.get(pk=campaign.narrators[0].player_id)
    for encounter in _open_fights(campaign):
        with log.changing(Encounter, encounter) as current:
            if current.narrator_id == player.pk:
                fights.pass_to(current, successor)
    campaign.characters.filter(is_cast=True, owner=player).update(owner=successor)
    scene_tasks.stop_waiting_on(campaign, player.pk)
    # These notifications may reveal whispers or unseen cast members.
    withdraw(player.notifications.filter(forum=campaign))


def _open_fights(campaign: Campaign) -> list[int]:
    running = campaign.encounters.filter(status__in=Fight.OPEN).order_by("pk")
    return list(running.values_list("pk", flat=True))


def _check_is_member(campaign: Campaign, player: User) -> None:
    if player.pk not in campaign.members_by_id:
        raise Refusal(f"{player} is not a member.")


def outranks(campaign: Campaign, narrator_id: int, member_id: int) -> bool:
    """Return whether the member is a player, the narrator themselves, or a later narrator."""
    order = [each.player_id for each in campaign.narrators]
    return member_id not in order or order.index(narrator_id) <= order.index(member_id)


def _check_outranks(campaign: Campaign, narrator: User, member: User) -> None:
    _check_is_member(campaign, member)
    if not outranks(campaign, narrator.pk, member.pk):
        raise NotAllowed(f"{member} has narrated here for longer than you.")
