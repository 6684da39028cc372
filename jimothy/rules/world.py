"""The spread of Defense Forces over all of NationStates, from its rankings in 2024."""

from bisect import bisect
from decimal import Decimal

# Each score, by the share of nations below it. The second and the last but one are our guesses.
SCORES = {
    0: -110,
    0.005: 0,
    0.10: 555,
    0.26: 988,
    0.42: 1257,
    0.64: 2107,
    0.73: 3001,
    0.84: 4974,
    0.90: 6304,
    0.97: 10_817,
    0.994: 21_965,
    0.9999: 60_000,
    1: 217_498,
}


def forces_at(share: float) -> Decimal:
    """The Defense Forces of the nation that this share of the world is below."""
    shares = list(SCORES)
    place = min(bisect(shares, share), len(shares) - 1)
    low, high = shares[place - 1], shares[place]
    return Decimal(round(SCORES[low] + (SCORES[high] - SCORES[low]) * (share - low) / (high - low)))
