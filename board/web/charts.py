"""Lays out a line chart for `board/_chart.html` to render as SVG."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil

LEFT, RIGHT, TOP, BOTTOM = 32, 312, 8, 128
MOST_POINTS = 40


@dataclass(frozen=True)
class Line:
    name: str
    points: str
    first: int
    last: int


@dataclass(frozen=True)
class Chart:
    measure: str
    step: str
    steps: int
    lines: list[Line]
    gridlines: list[tuple[int, float]]


def sample(steps: int) -> list[int]:
    """Which of steps 1 to `steps` to draw: evenly spread, and always the last."""
    return sorted({ceil(steps * at / MOST_POINTS) for at in range(1, MOST_POINTS + 1)} - {0})


def line_chart(series: Mapping[str, Mapping[int, int]], measure: str, step: str) -> Chart | None:
    """Each series gives its value at each step, counted from 0. One point alone makes no chart."""
    steps = max((at for values in series.values() for at in values), default=0)
    if not steps:
        return None
    every = [value for values in series.values() for value in values.values()]
    low, high = min(0, *every), max(1, *every)

    def y(value: int) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (value - low) / (high - low), 1)

    def line(name: str, values: Mapping[int, int]) -> Line:
        points = (f"{LEFT + (RIGHT - LEFT) * at / steps:.1f},{y(v)}" for at, v in values.items())
        return Line(name, " ".join(points), values[min(values)], values[max(values)])

    lines = [line(name, values) for name, values in series.items()]
    return Chart(measure, step, steps, lines, [(v, y(v)) for v in sorted({0, high // 2, high})])
