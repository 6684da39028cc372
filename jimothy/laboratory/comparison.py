"""The laboratory's surveys, side by side, as its page shows them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from board.charts import BarChart, bar_chart
from board.referee import counted, signed
from jimothy.laboratory.simulation.statistics import EVERYONE, Survey
from jimothy.rules.house_rules import HouseRules

NEUTRAL = 2  # wins in a hundred wars. A sample cannot tell so few from none


@dataclass(frozen=True)
class Findings:
    columns: list[str]
    in_brief: dict[str, list[str]]
    lengths: BarChart
    first: BarChart
    balance: BarChart
    advanced_wins: BarChart
    advanced_damage: BarChart


def findings(surveys: Mapping[str, tuple[HouseRules, Survey]]) -> Findings:
    def row(read: Callable[[Survey], str]) -> list[str]:
        return [read(survey) for _, survey in surveys.values()]

    def chart(read: Callable[[Survey], Mapping[str, int]], is_a_gain: bool = False) -> BarChart:
        series = {name: read(survey) for name, (_, survey) in surveys.items()}
        return bar_chart(series, signed, reach=10) if is_a_gain else bar_chart(series, _percent, 50)

    return Findings(
        columns=list(surveys),
        in_brief={
            "A usual war": row(_usual),
            "Which can last": [_slowest(*each) for each in surveys.values()],
            "First attacker wins": row(
                lambda it: _percent(it.first_wins) if it.usual_turns else "–"
            ),
            "Lopsided wars": row(lambda it: _percent(it.lopsided)),
            "Stuck wars": row(lambda it: _percent(it.stuck)),
            "Nations that deal 0": row(lambda it: _percent(it.harmless)),
            "Advanced combat": row(_advanced),
        },
        lengths=chart(lambda it: it.lengths | {"Never ends": it.stuck}),
        first=chart(_who_wins),
        balance=chart(lambda it: {"Close": it.close, "Lopsided": it.lopsided, "Stuck": it.stuck}),
        advanced_wins=chart(lambda it: it.advanced_wins, is_a_gain=True),
        advanced_damage=chart(lambda it: it.advanced_damage),
    )


def _percent(share: int) -> str:
    return f"{share}%"


def _usual(survey: Survey) -> str:
    return counted(survey.usual_turns, "turn") if survey.usual_turns else "never ends"


def _slowest(rules: HouseRules, survey: Survey) -> str:
    """The usual war, if every turn takes all its time."""
    if not (hours := (survey.usual_turns or 0) * rules.turn_hours):
        return "–"
    return counted(hours, "hour") if hours < 48 else counted(round(hours / 24), "day")


def _who_wins(survey: Survey) -> dict[str, int]:
    second = 100 - survey.first_wins if survey.usual_turns else 0
    return {"First attacker": survey.first_wins, "The other": second}


def _advanced(survey: Survey) -> str:
    gain = survey.advanced_wins[EVERYONE]
    return "neutral" if abs(gain) <= NEUTRAL else "helps" if gain > 0 else "hurts"
