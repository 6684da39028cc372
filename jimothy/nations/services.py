"""Founding, editing, renaming, transferring and removing nations."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from decimal import Decimal

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from accounts.models import User
from accounts.names import why_not
from accounts.services import nobody
from board import jobs, permissions, personas
from board.fights import lifecycle, log, sheets, standing_orders
from board.locks import advisory_lock
from board.models import Fight, FightTask, Notification, Picture, Removal, Seat, Thread
from board.notifications.notify import notify
from board.referee import Refusal
from board.threads import posting, prose
from jimothy.models import FormerName, HouseRulesVersion, Nation, Region, War
from jimothy.models.nations import NEW, PRACTICE_SLUG
from jimothy.nationstates import client, names
from jimothy.regions import eligibility
from jimothy.regions import services as regions
from jimothy.rules.state import ADVANCED_COMBAT_LEVEL

STRAW_KINGDOM = "The Straw Kingdom"

MOST_NATIONS = 50  # that a player adds. A moderator can give them more


def is_linked(nation: Nation) -> bool:
    """Whether its region, full name and Defense Forces come from NationStates."""
    return nation.verified and client.is_on()


def removed_names(nation: Nation) -> QuerySet[Removal]:
    return Removal.objects.filter(source="nation.name", row_id=nation.pk, in_force=True)


def note_change_of_hands(nation: Nation, *other_ids: str) -> None:
    """Asks again for RMB wars to be confirmed, after the commit because of the lock order."""
    nation.expire_tasks()
    ids = {nation.slug, *other_ids, *(names.to_id(each.was) for each in removed_names(nation))}
    jobs.after_commit("ask_new_players", ids=sorted(ids))


@transaction.atomic
def found(
    *, player: User, name: str, region: str, defense_forces: Decimal | None, came_for: str = ""
) -> Nation:
    permissions.check_game_is_on("jimothy")
    permissions.check_may_write(player)
    check_room(player)
    _check_name(name, Nation.objects.exclude(slug=names.to_id(name)))
    nation, is_new = Nation.objects.get_or_create(
        slug=names.to_id(name),
        defaults={
            "name": name,
            "owner": player,
            "region": regions.region_called(region),
            "defense_forces": defense_forces,
        },
    )
    if not is_new:
        raise Refusal(f"A nation called {nation} has just been added. Send this again to claim it.")
    note_change_of_hands(nation)
    if came_for and eligibility.obstacle(nation, HouseRulesVersion.in_force()):
        nation.came_for = came_for
        nation.save(update_fields=["came_for"])
    regions.ask_to_confirm(nation)
    return nation


def check_room(player: User) -> None:
    advisory_lock(f"nations of {player.pk}")
    if player.nations.count() >= MOST_NATIONS:
        raise Refusal(f"A player has at most {MOST_NATIONS} nations.")


def _check_name(name: str, others: QuerySet[Nation]) -> None:
    Removal.check_name(name)
    if reason := why_not(name, others.values_list("name", flat=True)):
        raise Refusal(f"{reason} If it is yours on NationStates, the governor can move it in.")


@contextmanager
def owned(player: User, nation: Nation) -> Iterator[Nation]:
    with sheets.locked(nation) as nation:
        sheets.check_owner(player, nation)
        yield nation


def update(*, player: User, nation: Nation, region: str, defense_forces: Decimal | None) -> None:
    with owned(player, nation) as nation:
        if is_linked(nation):
            raise Refusal(f"The region and Defense Forces of {nation} come from NationStates.")
        nation.defense_forces, nation.fetched_at = defense_forces, None
        needs_confirming = nation.region_doubted or names.to_id(region) != nation.region.slug
        if names.to_id(region) != nation.region.slug:
            permissions.check_may_write(player, not Region.objects.filter(slug=names.to_id(region)))
            nation.region, nation.region_confirmed = regions.region_called(region), False
        nation.region_doubted = False  # so an officer is asked to look again
        if needs_confirming:
            nation.save()
            regions.ask_to_confirm(nation)


def why_fixed(nation: Nation) -> str | None:
    """Why the nation can no longer be renamed or removed. Practice wars do not count."""
    wars = nation.seats.filter(fight__practice=False)
    if nation.verified:
        return f"{nation} is verified, so its name is the one on NationStates."
    if wars.filter(fight__opening__isnull=False).exists():
        return f"{nation} has been to war, and the records know it by this name."
    if seat := wars.filter(fight__status__in=Fight.OPEN).first():
        return f"{nation} must first withdraw from “{seat.fight}”."
    return None


def rename(*, player: User, nation: Nation, name: str) -> Nation:
    """An officer's confirmation was for the old name, so a new name needs another."""
    with owned(player, nation) as nation:
        permissions.check_may_write(player)
        if reason := why_fixed(nation):
            raise Refusal(reason)
        if (nation.is_from_roster or nation.stat_block != NEW) and names.to_id(name) != nation.slug:
            raise Refusal(
                f"Its level was granted to {nation}. Remove it, and move the right one in."
            )
        _check_name(name, Nation.objects.exclude(pk=nation.pk))
        if names.to_id(name) != nation.slug:
            nation.region_confirmed = nation.region_doubted = nation.admitted = False
            note_change_of_hands(nation, names.to_id(name))
            FormerName.objects.update_or_create(slug=nation.slug, defaults={"nation": nation})
        nation.name, nation.slug = name, names.to_id(name)
        nation.save()
        regions.ask_to_confirm(nation)
        link_seats(nation, nation.get_absolute_url())
        return nation


@transaction.atomic
def remove(*, player: User, nation: Nation) -> None:
    """Its practice wars and declarations stay, with the practice opponent in its seats.

    A nation from the roster goes back to it, since it may be another player's.
    """
    for seat in nation.seats.filter(fight__practice=True, fight__status__in=Fight.OPEN):
        with log.changing(War, seat.fight_id) as war:
            lifecycle.call_off(war, f"{nation} is no more")
    with owned(player, nation) as nation:
        if reason := why_fixed(nation):
            raise Refusal(reason)
        if nation.penalties.exists():
            raise Refusal(f"{nation} has had a level penalty, which stays on record.")
        for field in ("uploaded_flag", "fetched_flag"):
            set_flag(nation, field, b"")
        link_seats(nation, "")
        nation.seats.update(nation=straw_kingdom(nation.region))
        note_change_of_hands(nation)
    if nation.is_from_roster:
        return_to_roster(nation)
    else:
        nation.delete()


def new_claim_token() -> str:
    return secrets.token_urlsafe(18)


def return_to_roster(nation: Nation) -> None:
    """It keeps its level and record, but nothing that its player wrote or uploaded."""
    transfer(nation, nobody(), "Returned to the roster")
    with sheets.locked(nation) as current:
        current.claim_token, current.full_name, current.uploaded_flag = new_claim_token(), "", None
        prose.set_text(current, "")
        prose.link(current)
        posting.show_picture(Seat.objects.filter(belligerent__nation=current), current.picture_id)


def straw_kingdom(region: Region) -> Nation:
    """The practice opponent, which is on no ladder."""
    straw = {"name": STRAW_KINGDOM, "owner": nobody(), "region": region, "defense_forces": 4000}
    return Nation.with_practice.get_or_create(slug=PRACTICE_SLUG, defaults=straw)[0]


def link_seats(nation: Nation, url: str) -> None:
    seats = Seat.objects.filter(belligerent__nation=nation)
    threads = Thread.objects.filter(personas.threads_with(nation)).values_list("pk", flat=True)
    posting.raise_cache_version(Thread.objects.filter(pk__in=list(threads)))
    seats.update(sheet_url=url)


def write_dispatch(
    *, player: User, nation: Nation, full_name: str, lore: str, flag: bytes | None
) -> None:
    """`flag` is a new picture, empty to remove the old one, or None to keep it."""
    with owned(player, nation) as nation:
        if flag or (full_name, lore) != (nation.full_name, nation.lore):
            permissions.check_may_write(player)
        if lore != nation.lore:  # removed lore stays hidden until it is edited
            prose.save(nation, lore, writer=player)
        nation.full_name = full_name
        if flag is not None:
            set_flag(nation, "uploaded_flag", flag)


def set_flag(nation: Nation, field: str, data: bytes) -> None:
    """The caller holds the nation's lock, and saves it."""
    setattr(nation, field, Picture.replacing(getattr(nation, f"{field}_id"), data))
    posting.show_picture(Seat.objects.filter(belligerent__nation=nation), nation.picture_id)
    posting.rerender_persona(nation)


def transfer(nation: Nation, to: User, reason: str) -> None:
    """Transfers the nation and its seats. The caller checks the permission."""
    with sheets.locked(nation) as current:
        for seat in current.seats.filter(fight__status__in=Fight.OPEN):
            if to.is_active and seat.fight.seats.filter(player=to).exclude(side=seat.side).exists():
                raise Refusal(f"{to} is on the other side of “{seat.fight}”, which must end first.")
        seats = Seat.objects.filter(belligerent__nation=current)
        standing_orders.drop_all(seats, f"{current} has changed hands.")
        seats.update(player=to)
        FightTask.objects.filter(seat__in=seats).update(player=to)
        posting.rerender_persona(current)  # a cached page lists who plays in it
        current.expire_tasks()
        others = User.objects.filter(claims__nation=current).exclude(pk=to.pk)
        words = f"{current} has gone to another player. If it is yours, claim it again."
        notify(others, Notification.Kind.NEWS, words, reverse("jimothy:join", args=[current.slug]))
        current.claims.all().delete()
        current.owner, current.claim_token, current.verified = to, "", False
        current.ledger.create(levels=0, hp=0, modifier=0, level_after=current.level, reason=reason)
        note_change_of_hands(current)


def set_advanced(*, player: User, nation: Nation, advanced: bool) -> None:
    with owned(player, nation) as nation:
        if advanced and nation.level < ADVANCED_COMBAT_LEVEL:
            raise Refusal(f"Advanced combat needs level {ADVANCED_COMBAT_LEVEL}.")
        if nation.advanced != advanced:
            tell_proposed_wars(nation)
        nation.advanced = advanced


def tell_proposed_wars(nation: Nation) -> None:
    """Announces a changed stat block in each of the nation's proposed wars."""
    for seat in nation.seats.filter(fight__status=Fight.Status.PROPOSED):
        jobs.after_commit("stat_block_changed", nation=nation.pk, war=seat.fight_id)


def set_membership(*, player: User, nation: Nation, joined: bool) -> None:
    """Joining also ends a suspension."""
    with owned(player, nation) as nation:
        nation.joined_association, nation.suspended_until = joined, None


def suspend_membership(*, player: User, nation: Nation, until: datetime) -> None:
    with owned(player, nation) as nation:
        if not nation.joined_association:
            raise Refusal(f"{nation} is not in the Battle Association.")
        nation.suspended_until = until
