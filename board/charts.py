"""Lays out line charts for `board/_chart.html`, and bar charts for `board/_bars.html`."""

from collections.abc import Callable, Mapping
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


@dataclass(frozen=True)
class Bar:
    series: str
    text: str
    start: float  # in hundredths of the chart's width, as is its length
    length: float


@dataclass(frozen=True)
class BarChart:
    groups: dict[str, list[Bar]]
    zero: float


def bar_chart(
    series: Mapping[str, Mapping[str, int]], write: Callable[[int], str], reach: int = 100
) -> BarChart:
    """Each series gives a value for the same labels. The scale spans at least `reach`, so that a
    small figure looks small."""
    every = [value for values in series.values() for value in values.values()]
    low = min(0, *every)
    span = max(max(0, *every) - low, reach)

    def width(value: int) -> float:
        return round(100 * value / span, 1)

    groups: dict[str, list[Bar]] = {}
    for name, values in series.items():
        for label, value in values.items():
            bar = Bar(name, write(value), width(min(value, 0) - low), width(abs(value)))
            groups.setdefault(label, []).append(bar)
    return BarChart(groups, width(-low))
