"""Progress, on standard error. Nothing is shown unless that is a terminal."""

import sys
from typing import Any

from tqdm import tqdm


def bar(doing: str, total: int, unit: str = "B") -> "tqdm[Any]":
    return tqdm(desc=doing, total=total, unit=unit, unit_scale=True, disable=None)


def step(doing: str) -> None:
    if sys.stderr.isatty():
        print(f"{doing}…", file=sys.stderr, flush=True)
