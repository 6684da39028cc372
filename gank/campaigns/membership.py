"""Who narrates, and getting out of a campaign. The table is never left without a narrator."""

from datetime import datetime

from django.db.models import Q
from django.urls import reverse

from accounts.models import User
from board import access, stored_tasks
from board.fights import lifecycle, log
from board.fights.sheets import locked
from board.locks import sharing_the_lock
from board.models import Fight, Notification, Order, Thread
from board.notifications.notify import notify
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
    """They stay as a player. A narrator who dismisses themselves steps down."""
    with common.narrated(player, campaign) as campaign:
        _check_outranks(campaign, player, member)
        if not campaign.is_narrated_by(member):
            raise Refusal(f"{member} does not narrate.")
        if len(campaign.narrators) == 1:
            raise Refusal("A campaign needs a narrator. Hand it over to another member.")
        _stop_narrating(campaign, member)
        _tell_all(campaign, f"{member} no longer narrates", but=player)


def hand_over(*, player: User, campaign: Campaign, member: User) -> None:
    with common.narrated(player, campaign) as campaign:
        _check_is_member(campaign, member)
        if member == player:
            raise Refusal("Pick another member.")
        members.set_narrating(campaign, member, _seniority(campaign, player, member))
        _stop_narrating(campaign, player, member)
        _tell_all(campaign, f"{player} hands the campaign over to {member}", but=player)


def is_stranded(campaign: Campaign) -> bool:
    narrators = members.players(campaign, narrators=True)
    return not campaign.is_ended and all(map(access.is_suspended, narrators))


def step_in(*, player: User, campaign: Campaign) -> None:
    with locked(campaign) as campaign:
        access.check_member(player, campaign)
        if campaign.is_narrated_by(player) or not is_stranded(campaign):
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
        _take_out(campaign, member, f"{player} removes {member} from the table")
        campaign.token = new_token()  # or they could walk back in
        which = "their campaign" if campaign.members_only else f"“{campaign}”"
        words = f"{player} has removed you from {which}"
        notify([member], Notification.Kind.NEWS, words, reverse("gank:campaigns"))


def leave(*, player: User, campaign: Campaign) -> None:
    with locked(campaign) as campaign:
        _check_is_member(campaign, player)
        _take_out(campaign, player, f"{player} leaves the table")
        common.tell_narrators(campaign, f"{player} leaves the table", campaign, but=None)


def leave_all(player: User) -> None:
    player.candidacies.all().delete()
    stored_tasks.expire_all()
    for campaign in sharing_the_lock(Campaign.objects.filter(members__player=player)):
        leave(player=player, campaign=campaign)


def _take_out(campaign: Campaign, player: User, words: str) -> None:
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
    WaitingClash.objects.filter(Q(actor__in=own) | Q(target__in=own)).delete()
    own.update(approval=Character.Approval.AWAY)
    members.remove(campaign, player)
    scene_tasks.stop_waiting_on(campaign, player.pk)
    posting.raise_cache_version(Thread.objects.filter(forum=campaign))  # for the scenes' panels
    if not others:
        campaign.is_ended = True


def _make_narrator(campaign: Campaign, member: User) -> None:
    members.set_narrating(campaign, member, now())
    _tell_all(campaign, f"{member} now narrates", but=None)


def _stop_narrating(campaign: Campaign, player: User, heir: User | None = None) -> None:
    """Their cast and their running fights go to the heir, or else to the senior narrator."""
    members.set_narrating(campaign, player, None)
    heir = heir or User.objects.get(pk=campaign.narrators[0].player_id)
    for encounter in _open_fights(campaign):
        with log.changing(Encounter, encounter) as current:
            if current.narrator_id == player.pk:
                fights.pass_to(current, heir)
    campaign.characters.filter(is_cast=True, owner=player).update(owner=heir)
    scene_tasks.stop_waiting_on(campaign, player.pk)
    # Some of them tell of whispers, and of the unseen cast.
    player.notifications.filter(forum=campaign).delete()


def _seniority(campaign: Campaign, *players: User) -> datetime:
    return min(filter(None, (campaign.members_by_id[each.pk].narrates_since for each in players)))


def _open_fights(campaign: Campaign) -> list[int]:
    running = campaign.encounters.filter(status__in=Fight.OPEN).order_by("pk")
    return list(running.values_list("pk", flat=True))


def _tell_all(campaign: Campaign, words: str, *, but: User | None) -> None:
    common.tell_members(campaign, words, common.note(campaign, words), but=but)


def _check_is_member(campaign: Campaign, player: User) -> None:
    if player.pk not in campaign.members_by_id:
        raise Refusal(f"{player} is not a member.")


def outranks(campaign: Campaign, narrator_id: int, member_id: int) -> bool:
    """A narrator acts on players, on themselves, and on narrators who came after them."""
    order = [each.player_id for each in campaign.narrators]
    return member_id not in order or order.index(narrator_id) <= order.index(member_id)


def _check_outranks(campaign: Campaign, narrator: User, member: User) -> None:
    _check_is_member(campaign, member)
    if not outranks(campaign, narrator.pk, member.pk):
        raise NotAllowed(f"{member} has narrated here for longer than you.")
