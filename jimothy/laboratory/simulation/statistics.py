"""Statistics of simulated wars under one set of house rules."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import median_low

from board.forecasts import Forecast
from jimothy.laboratory.simulation.matchups import Entrant, meetings
from jimothy.rules.forecast import cycle, forecast
from jimothy.rules.house_rules import HouseRules
from jimothy.rules.state import ADVANCED_COMBAT_LEVEL, Nation

LENGTHS = {
    "1 or 2 turns": 2,
    "3 to 6": 6,
    "7 to 12": 12,
    "13 to 24": 24,
    "25 to 48": 48,
    "49 or more": None,
}
THIRDS = ("The weakest third", "The middle third", "The strongest third")
EVERYONE = "All nations"


@dataclass(frozen=True)
class Statistics:
    """Shares are percentages."""

    usual_turns: int | None  # the median of the wars that end
    lengths: dict[str, int]
    first_wins: int  # of the wars that end
    close: int
    lopsided: int
    stuck: int
    harmless: int  # of the nations
    advanced_wins: dict[str, int]  # gained in a hundred wars by switching it on
    advanced_damage: dict[str, int]  # of the nations


@dataclass(frozen=True)
class _Meeting:
    third: int
    wars: tuple[Forecast, Forecast]  # one war with each nation attacking first
    wins_gained: int


@lru_cache(maxsize=16)  # every page needs today's statistics, and a trial's again when paging
def stats(field: tuple[Entrant, ...], rules: HouseRules) -> Statistics:
    """`field` has at least two nations, weakest first."""
    met = _meet(field, rules)
    wars = [war for meeting in met for war in meeting.wars]
    turns = [war.turns for war in wars if war.turns is not None]
    gains = [_dealt(each, True, rules) - _dealt(each, False, rules) for each in field]
    bands = [_band(length) for length in turns]
    return Statistics(
        usual_turns=median_low(turns) if turns else None,
        lengths={name: _share(bands.count(name), len(wars)) for name in LENGTHS},
        first_wins=_share_of(length % 2 == 1 for length in turns),
        close=_share_of(war.is_close for war in wars),
        lopsided=_share_of(war.turns is not None and not war.is_close for war in wars),
        stuck=_share_of(war.turns is None for war in wars),
        harmless=_share_of(not _dealt(each, each.advanced, rules) for each in field),
        advanced_wins={
            EVERYONE: _wins_gained(met),
            **{
                name: _wins_gained([each for each in met if each.third == third])
                for third, name in enumerate(THIRDS)
            },
        },
        advanced_damage={
            "Deal more": _share_of(gain > 0 for gain in gains),
            "Deal the same": _share_of(gain == 0 for gain in gains),
            "Deal less": _share_of(gain < 0 for gain in gains),
        },
    )


def _meet(field: Sequence[Entrant], rules: HouseRules) -> list[_Meeting]:
    """Each nation fights each pairing with and without advanced combat. Its foe is unchanged."""
    forces = {str(place): each.forces for place, each in enumerate(field)}
    ways = [
        {advanced: _nation(place, each, advanced) for advanced in (False, True)}
        for place, each in enumerate(field)
    ]
    met = []
    for own, other in meetings(len(field)):
        foe = ways[other][field[other].advanced]
        legs = {
            advanced: (forecast((it, foe), forces, rules), forecast((foe, it), forces, rules))
            for advanced, it in ways[own].items()
        }
        off, on = (sum(war.favourite == str(own) for war in legs[way]) for way in (False, True))
        met.append(_Meeting(len(THIRDS) * own // len(field), legs[field[own].advanced], on - off))
    return met


def _nation(place: int, entrant: Entrant, advanced: bool) -> Nation:
    """The level does not affect a war, so it is always one that allows advanced combat."""
    return Nation(
        name=str(place),
        side=place,
        level=ADVANCED_COMBAT_LEVEL,
        max_hp=entrant.max_hp,
        modifier=entrant.modifier,
        advanced=advanced,
    )


def _dealt(entrant: Entrant, advanced: bool, rules: HouseRules) -> int:
    return sum(cycle(entrant.forces, entrant.modifier, advanced, rules))


def _band(turns: int) -> str:
    return next(name for name, most in LENGTHS.items() if most is None or turns <= most)


def _wins_gained(met: Sequence[_Meeting]) -> int:
    return _share(sum(each.wins_gained for each in met), 2 * len(met))


def _share_of(facts: Iterable[bool]) -> int:
    found = list(facts)
    return _share(sum(found), len(found))


def _share(some: int, out_of: int) -> int:
    return round(100 * some / out_of) if out_of else 0
