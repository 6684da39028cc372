"""What an owner does with a nation between wars."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from decimal import Decimal

from django.db import transaction

from accounts.models import User
from board.referee import NotAllowed, Refusal
from jimothy import names
from jimothy.models import Nation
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
def owned(player: User, nation: Nation) -> Iterator[Nation]:
    """The nation as it is now, locked, and saved afterwards."""
    with transaction.atomic():
        nation = Nation.objects.select_for_update(no_key=True).get(pk=nation.pk)
        if nation.owner_id != player.pk:
            raise NotAllowed(f"{nation} is not your nation.")
        yield nation
        nation.save()


def update(*, player: User, nation: Nation, region: str, defense_forces: Decimal | None) -> None:
    with owned(player, nation) as nation:
        nation.defense_forces = defense_forces
        if names.to_id(region) != nation.region.slug:
            nation.region, nation.region_confirmed = regions.region_called(region), False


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
