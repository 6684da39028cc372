"""Tables and charts that compare the statistics of two sets of house rules."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from board.charts import BarChart, bar_chart
from board.referee import counted, signed
from jimothy.laboratory.simulation.statistics import EVERYONE, Statistics
from jimothy.rules.house_rules import HouseRules

NEUTRAL = 2  # wins per hundred wars. A smaller difference is within the sampling error


@dataclass(frozen=True)
class Findings:
    columns: list[str]
    in_brief: dict[str, list[str]]
    lengths: BarChart
    first: BarChart
    balance: BarChart
    advanced_wins: BarChart
    advanced_damage: BarChart


def findings(all_stats: Mapping[str, tuple[HouseRules, Statistics]]) -> Findings:
    def row(read: Callable[[Statistics], str]) -> list[str]:
        return [read(stats) for _, stats in all_stats.values()]

    def chart(read: Callable[[Statistics], Mapping[str, int]], is_a_gain: bool = False) -> BarChart:
        series = {name: read(stats) for name, (_, stats) in all_stats.items()}
        return bar_chart(series, signed, reach=10) if is_a_gain else bar_chart(series, _percent, 50)

    return Findings(
        columns=list(all_stats),
        in_brief={
            "A usual war": row(_usual),
            "Which can last": [_slowest(*each) for each in all_stats.values()],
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


def _usual(stats: Statistics) -> str:
    return counted(stats.usual_turns, "turn") if stats.usual_turns else "never ends"


def _slowest(rules: HouseRules, stats: Statistics) -> str:
    """The duration of the median war if every turn takes all of its time."""
    if not (hours := (stats.usual_turns or 0) * rules.turn_hours):
        return "–"
    return counted(hours, "hour") if hours < 48 else counted(round(hours / 24), "day")


def _who_wins(stats: Statistics) -> dict[str, int]:
    second = 100 - stats.first_wins if stats.usual_turns else 0
    return {"First attacker": stats.first_wins, "The other": second}


def _advanced(stats: Statistics) -> str:
    gain = stats.advanced_wins[EVERYONE]
    return "neutral" if abs(gain) <= NEUTRAL else "helps" if gain > 0 else "hurts"
