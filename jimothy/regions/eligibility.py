"""Which nations may go to war, and what the others can do about it."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from board import permissions
from board.models import Fight
from board.referee import Refusal
from jimothy.models import HouseRulesVersion, Nation, Region, War
from jimothy.nationstates import client

IN_A_WELCOME_REGION = Q(region__is_home=True) | Q(region__embassy=Region.Embassy.OPEN)


@dataclass(frozen=True)
class Obstacle:
    reason: str
    may_ask_for_embassy: bool = False
    may_verify: bool = False
    is_queued: bool = False  # it is in the moderators' queue


def obstacle(nation: Nation, rules: HouseRulesVersion) -> Obstacle | None:
    if able([nation], rules):
        return None
    return _obstacle_in_any_region(nation, rules) or _why_not_admitted(nation, rules)


def able(nations: Iterable[Nation], rules: HouseRulesVersion) -> list[Nation]:
    """Those with no obstacle. It takes one query at most."""
    nations = [each for each in nations if not _obstacle_in_any_region(each, rules)]
    if not (condition := admitted(rules)):
        return nations
    rows = Nation.with_practice.filter(condition, pk__in=[each.pk for each in nations])
    ids = set(rows.values_list("pk", flat=True))
    return [each for each in nations if each.pk in ids]


def _obstacle_in_any_region(nation: Nation, rules: HouseRulesVersion) -> Obstacle | None:
    if not rules.pk:
        return Obstacle("The governor has not yet named this site's home region.")
    if not nation.owner.is_active:
        return Obstacle("Nobody plays it at present.")
    if reason := permissions.why_no_fight(nation.owner):
        return Obstacle(reason)
    return None


def _why_not_admitted(nation: Nation, rules: HouseRulesVersion) -> Obstacle:
    region = nation.region
    if _must_verify(rules) and not nation.verified:
        return Obstacle("Only verified nations may play here.", may_verify=True)
    if region.is_home or region.embassy == Region.Embassy.OPEN:
        if nation.region_doubted:
            return Obstacle(
                f"An officer did not find {nation} in {region}. Save its region to ask again."
            )
        return Obstacle(
            f"An officer has yet to confirm that {nation} is in {region}.", is_queued=True
        )
    if region.embassy == Region.Embassy.REQUESTED:
        return Obstacle(
            f"{region} has asked for an embassy, and an officer has yet to answer.", is_queued=True
        )
    if region.embassy == Region.Embassy.REFUSED:
        return Obstacle(f"An officer refused {region} an embassy.", may_ask_for_embassy=True)
    return Obstacle(f"{region} has no embassy with the home region.", may_ask_for_embassy=True)


def admitted(rules: HouseRulesVersion) -> Q:
    """A filter for the nations that the house rules and their regions allow to play."""
    verified = Q(verified=True) if _must_verify(rules) else Q()
    confirmed = Q(region_confirmed=True) | Q(owner__is_staff=True) | Q(owner__is_superuser=True)
    welcome = Q(admitted=True) | (IN_A_WELCOME_REGION & confirmed)
    return verified if rules.open_to_all else verified & welcome


def _must_verify(rules: HouseRulesVersion) -> bool:
    return rules.require_verification and client.is_on()


def why_no_war(nations: list[Nation], rules: HouseRulesVersion) -> str | None:
    found = ((nation, obstacle(nation, rules)) for nation in nations)
    return next((f"{nation} cannot go to war yet. {it.reason}" for nation, it in found if it), None)


def check(nations: list[Nation], rules: HouseRulesVersion) -> None:
    if reason := why_no_war(nations, rules):
        raise Refusal(reason)


def check_sides(sides: list[tuple[Nation, int]], besides: int = 0) -> None:
    """Refuses enemies that share an owner or an open war. `besides` is a war to ignore."""
    for place, (nation, side) in enumerate(sides):
        for other, other_side in sides[:place]:
            if nation == other:
                raise Refusal(f"{nation} is named twice.")
            if side == other_side:
                continue
            if nation.owner_id == other.owner_id and nation.owner.is_active:
                raise Refusal(f"{other} and {nation} have one owner, so they cannot be enemies.")
            if wars_between(nation, other).filter(status__in=Fight.OPEN).exclude(pk=besides):
                raise Refusal(f"{other} and {nation} already have an open war with each other.")


def wars_between(nation: Nation, other: Nation) -> QuerySet[War]:
    sides = dict(nation.seats.values_list("fight_id", "side"))
    theirs = other.seats.values_list("fight_id", "side")
    return War.objects.filter(pk__in=[pk for pk, side in theirs if sides.get(pk, side) != side])
