"""What an owner does with a nation between wars."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from decimal import Decimal

from django.db import transaction

from accounts.models import User
from board import markup, restrictions
from board.models import Match, Picture, Seat
from board.referee import NotAllowed, Refusal
from board.services import orders, posts
from jimothy import names
from jimothy.models import Nation
from jimothy.nationstates import client
from jimothy.rules.state import ADVANCED_COMBAT_LEVEL
from jimothy.services import regions


@transaction.atomic
def found(*, player: User, name: str, region: str, defense_forces: Decimal | None) -> Nation:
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
        raise Refusal(f"A nation called {nation} already plays here.")
    return nation


@contextmanager
def locked(nation: Nation) -> Iterator[Nation]:
    """The nation as it is now, and saved afterwards."""
    with transaction.atomic():
        nation = Nation.objects.select_for_update(no_key=True).get(pk=nation.pk)
        yield nation
        nation.save()


@contextmanager
def owned(player: User, nation: Nation) -> Iterator[Nation]:
    with locked(nation) as nation:
        if nation.owner_id != player.pk:
            raise NotAllowed(f"{nation} is not your nation.")
        yield nation


def update(*, player: User, nation: Nation, region: str, defense_forces: Decimal | None) -> None:
    with owned(player, nation) as nation:
        if nation.verified and client.is_on():
            raise Refusal(f"The region and Defense Forces of {nation} come from NationStates.")
        nation.defense_forces, nation.fetched_at = defense_forces, None
        if names.to_id(region) != nation.region.slug:
            nation.region, nation.region_confirmed = regions.region_called(region), False


def write_dispatch(
    *, player: User, nation: Nation, full_name: str, lore: str, flag: bytes | None
) -> None:
    """`flag` is a new picture, empty to remove the old one, or None to keep it."""
    with owned(player, nation) as nation:
        if flag or (full_name, lore) != (nation.full_name, nation.lore):
            restrictions.check_may_write(player)
        nation.full_name, nation.lore = full_name, lore
        nation.lore_html = markup.DISPATCH.render(lore)
        if flag is not None:
            set_flag(nation, "uploaded_flag", flag)


def set_flag(nation: Nation, field: str, data: bytes) -> None:
    """The caller holds the nation's lock, and saves it."""
    setattr(nation, field, Picture.replacing(getattr(nation, f"{field}_id"), data))
    posts.show_picture(Seat.objects.filter(belligerent__nation=nation), nation.picture_id)


def transfer(nation: Nation, to: User, reason: str) -> None:
    """Its seats go with it. The caller has checked that it may change hands."""
    with locked(nation) as current:
        for seat in current.seats.filter(match__status__in=Match.OPEN):
            if to.is_active and seat.match.seats.filter(player=to).exclude(side=seat.side).exists():
                raise Refusal(f"{to} is on the other side of “{seat.match}”, which must end first.")
        seats = Seat.objects.filter(belligerent__nation=current)
        orders.drop_all(seats, f"{current} has changed hands.")
        seats.update(player=to)
        current.owner, current.claim_token, current.verified = to, "", False
        current.ledger.create(levels=0, hp=0, modifier=0, level_after=current.level, reason=reason)


def set_advanced(*, player: User, nation: Nation, advanced: bool) -> None:
    with owned(player, nation) as nation:
        if advanced and nation.level < ADVANCED_COMBAT_LEVEL:
            raise Refusal(f"Advanced combat needs level {ADVANCED_COMBAT_LEVEL}.")
        nation.advanced = advanced


def set_membership(*, player: User, nation: Nation, joined: bool) -> None:
    """Joining also ends a suspension."""
    with owned(player, nation) as nation:
        nation.joined_association, nation.suspended_until = joined, None


def suspend_membership(*, player: User, nation: Nation, until: datetime) -> None:
    with owned(player, nation) as nation:
        if not nation.joined_association:
            raise Refusal(f"{nation} is not in the Battle Association.")
        nation.suspended_until = until
