"""Reads a figure for Defense Forces, as a player types it or a spreadsheet holds it."""

import re
from decimal import Decimal

FEWEST_FORCES = -10_000
MOST_FORCES = 10_000_000
# Real figures have two decimals, so 9,400 is clear and 9.400 is not.
FIGURE = re.compile(r"[-+]?([0-9]+|[1-9][0-9]{0,2}([, ][0-9]{3})+)(\.[0-9]{0,2})?")


def defense_forces(text: str) -> Decimal:
    """Raises a ValueError whose message is for the player."""
    if not FIGURE.fullmatch(text := text.replace("−", "-")):
        raise ValueError(
            f"“{text}” is not a figure we can be sure of. Write it like 9,400.50, "
            "with commas only between thousands and a point before at most two decimals."
        )
    figure = Decimal(re.sub("[, ]", "", text))
    if not FEWEST_FORCES <= figure <= MOST_FORCES:
        raise ValueError(f"Defense Forces must be from {FEWEST_FORCES:,} to {MOST_FORCES:,}.")
    return figure
