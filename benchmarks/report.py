"""A line of the benchmark's report."""

from typing import NamedTuple


class Row(NamedTuple):
    what: str
    figures: str
    target: str = ""
    met: bool = True

    def __str__(self) -> str:
        return f"{self.what:52} {self.figures:42} {self.target:30}{'' if self.met else 'MISSED'}"


def at_most(what: str, figures: str, ratio: float, most: float) -> Row:
    return Row(what, figures, f"{ratio:.2f} ×; at most {most}", ratio <= most)
