"""Which nations may go to war, and what the others can do about it."""

from dataclasses import dataclass

from board.referee import Refusal
from jimothy.models import HouseRulesVersion, Nation, Region


@dataclass(frozen=True)
class Obstacle:
    reason: str
    may_ask_for_embassy: bool = False


def obstacle(nation: Nation, rules: HouseRulesVersion) -> Obstacle | None:
    region = nation.region
    if not rules.pk:
        return Obstacle("The governor has not yet named this site's home region.")
    if rules.open_to_all or nation.admitted:
        return None
    if region.is_home or region.embassy == Region.Embassy.OPEN:
        if nation.region_confirmed or nation.owner.is_moderator:
            return None
        return Obstacle(f"An officer has yet to confirm that {nation} is in {region}.")
    if region.embassy == Region.Embassy.REQUESTED:
        return Obstacle(f"{region} has asked for an embassy, and an officer has yet to answer.")
    if region.embassy == Region.Embassy.REFUSED:
        return Obstacle(f"An officer refused {region} an embassy.", may_ask_for_embassy=True)
    return Obstacle(f"{region} has no embassy with the home region.", may_ask_for_embassy=True)


def why_no_war(nations: list[Nation], rules: HouseRulesVersion) -> str | None:
    for nation in nations:
        if found := obstacle(nation, rules):
            return f"{nation} cannot go to war yet. {found.reason}"
    return None


def check(nations: list[Nation], rules: HouseRulesVersion) -> None:
    if reason := why_no_war(nations, rules):
        raise Refusal(reason)
