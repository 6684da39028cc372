"""Forecasting a war, and Jimothy's `Matchmaker`."""

import math
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from django.db.models import F, FloatField, QuerySet
from django.db.models.functions import Abs, Cast, Greatest, Ln
from django.urls import reverse

from accounts.models import User
from board.fights import log
from board.forecasts import Forecast
from board.matchmaking.matchmakers import Advice, Matchmaker, Opponent, Terms, one_for_each_player
from board.models import Fight, Post
from board.referee import signed
from board.time import now
from jimothy.models import Belligerent, HouseRulesVersion, Nation, War
from jimothy.regions import eligibility
from jimothy.rules import levels
from jimothy.rules.damage import Blow, damage
from jimothy.rules.forecast import cycle, forecast, is_harmless
from jimothy.rules.house_rules import HouseRules
from jimothy.rules.state import opening
from jimothy.wars import fighting, proposing

LONG_LIST, SHORTLIST = 100, 16
FIGURES = ("level", "max_hp", "modifier", "advanced", "defense_forces")
FOR_A_FORECAST = ("name", "slug", "uploaded_flag", "fetched_flag", *FIGURES)


def why_harmless(nation: Nation, rules: HouseRules) -> str | None:
    forces = nation.defense_forces
    if forces is None or not is_harmless(forces, nation.modifier, nation.advanced, rules):
        return None
    working = damage(forces, Blow.ORDINARY, nation.modifier, rules).working[0]
    least = math.ceil(rules.damage_divisor / 2)
    return f"{nation} would deal no damage. {working}. It takes {least:,} to deal 1."


def harmless_in(war: War) -> list[str]:
    rules = war.rules_version.figures
    return [why for each in war.belligerents if (why := why_harmless(each.nation, rules))]


def of_a_war(war: War) -> Forecast | None:
    """The forecast of a proposed war. None if any nation has no Defense Forces."""
    war.load_nations(war.belligerents)
    forces = {each.name: each.nation.defense_forces for each in war.belligerents}
    known = {name: figure for name, figure in forces.items() if figure is not None}
    if known != forces:
        return None
    return forecast([it.nation for it in war.position().armies], known, war.rules_version.figures)


class ForNations(Matchmaker[Nation]):
    slug = "jimothy"
    founding_route, founding_label = "jimothy:found", "Add your nation"
    model, rank_field, rank_label = Nation, "level", "level"

    def sheets(self, forum_id: int | None = None) -> QuerySet[Nation]:
        nations = Nation.objects.select_related("owner", "region")
        return nations.defer("lore", "lore_html", "region__lore", "region__lore_html")

    def ranked_seats(self) -> QuerySet[Belligerent]:
        return Belligerent.objects.filter(fight__practice=False)

    def why_cannot_fight(self, sheet: Nation, *, counts: bool = False) -> str | None:
        return eligibility.why_no_war([sheet], HouseRulesVersion.in_force())

    def able_to_fight(self, sheets: Sequence[Nation]) -> Sequence[Nation]:
        return eligibility.able(sheets, HouseRulesVersion.in_force()) if sheets else []

    def advice(self, own: Nation) -> Advice | None:
        edit, rules = reverse("jimothy:edit", args=[own.slug]), HouseRulesVersion.in_force()
        if why := eligibility.why_no_war([own], rules):
            return Advice(why, "See what you can do", own.get_absolute_url(), is_blocking=True)
        if own.defense_forces is None:
            words = f"The damage of {own} comes from its Defense Forces, so give them first."
            return Advice(words, "Give its Defense Forces", edit, is_blocking=True)
        why = why_harmless(own, rules.figures)
        return Advice(why, "Change its Defense Forces", edit) if why else None

    def seats(self) -> QuerySet[Belligerent]:
        return Belligerent.objects.all()

    def nearest(self, own: Nation, free: QuerySet[Nation]) -> Sequence[Nation]:
        """The database shortlists by level and Defense Forces, and `_strength` ranks the result."""
        version = HouseRulesVersion.in_force()
        free = free.filter(eligibility.admitted(version), defense_forces__isnull=False)
        forces = Greatest(Cast("defense_forces", FloatField()), 0.0)  # they can be negative
        size = Abs(Ln(forces + 1) - math.log1p(max(own.defense_forces or 0, 0)))
        alike = free.order_by(size + Abs(F("level") - own.level) / 4.0, "-owner__seen_on", "-pk")
        rules = version.figures
        ours = _strength(own, rules)

        def gap(other: Any) -> tuple[float, int]:
            theirs = _strength(other, rules)
            return abs(theirs - ours) / (theirs + ours + 1), abs(other.level - own.level)

        figures = alike.values_list("id", "owner", *FIGURES, named=True)
        rows = sorted(one_for_each_player(figures, LONG_LIST), key=gap)
        found = Nation.objects.only(*FOR_A_FORECAST).in_bulk([it.id for it in rows[:SHORTLIST]])
        return [found[it.id] for it in rows[:SHORTLIST]]

    def forecast_against(self, own: Nation, others: Sequence[Nation]) -> list[Opponent]:
        rules = HouseRulesVersion.in_force().figures if others else HouseRules()
        return [_opponent(own, other, rules) for other in others]

    def strength(self, sheet: Nation) -> tuple[float, ...]:
        return _strength(sheet, HouseRulesVersion.in_force().figures), sheet.level

    def challenge(self, player: User, own: Nation, other: Nation) -> Post:
        return proposing.declare(player=player, nation=own, enemies=[other], as_a_request=True)

    def pair(self, host: User, first: Nation, second: Nation, terms: Terms) -> Fight:
        with proposing.setting_up(host, [(first, 1), (second, 2)], [first, second]) as war:
            war.is_friendly = terms.counts is False
            if terms.turn_hours is None:
                log.append(war, terms.opening)
            else:
                record = war.opening_now(started_at=now())
                rules = replace(record.house_rules, turn_hours=terms.turn_hours)
                fighting.start_with_a_clock(war, replace(record, house_rules=rules), terms.opening)
        return war


def _strength(nation: Nation, rules: HouseRules) -> float:
    """HP times mean damage. Nations with equal values need equally many attacks to win."""
    hits = cycle(nation.defense_forces or Decimal(), nation.modifier, nation.advanced, rules)
    return nation.max_hp * sum(hits) / len(hits)


def _opponent(own: Nation, other: Nation, rules: HouseRules) -> Opponent:
    nations = (own.frozen(side=1), other.frozen(side=2))
    state = opening(nations, rules)
    won, lost = (
        rule(state, state.armies[0]).change for rule in (levels.on_winning, levels.on_losing)
    )
    stakes = f"Win: {_change_of_level(won)}. Lose: {_change_of_level(lost)}"
    if own.defense_forces is None or other.defense_forces is None:
        return Opponent(other, None, stakes)
    forces = {own.name: own.defense_forces, other.name: other.defense_forces}
    return Opponent(other, forecast(nations, forces, rules), stakes)


def _change_of_level(change: int) -> str:
    return f"{signed(change)} level{'s' * (abs(change) > 1)}" if change else "no change"
