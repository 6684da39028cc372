"""What a build or a purchase adds to a sheet, as ledger lines. Nothing here is saved."""

import tomllib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from board.referee import counted, listed
from gank.catalogue import Catalogue
from gank.models import CatalogueEntry, Character, Effect, LedgerLine

FIRST_INTEGRITY = 3
SCORE_POINTS = 30
EXTRA_POINTS = 20
INTEGRITY_PRICE = 5
SKILL_POINT_PRICE = 3


@dataclass(frozen=True, kw_only=True)
class Build:
    """A player's choices. Catalogue entries are named by slug."""

    species: str
    body_type: str
    scores: dict[str, int]
    integrity: int = 0
    skill_points: int = 0
    attributes: dict[str, int] = field(default_factory=dict)
    item: str = ""


@dataclass(frozen=True)
class Reckoning:
    lines: list[LedgerLine]
    scores_left: int
    extras_left: int
    faults: list[str]


@cache
def ready_made() -> dict[str, dict[str, Any]]:
    return tomllib.loads((Path(__file__).parent / "data/ready_made.toml").read_text("utf-8"))


def ready_made_build(slug: str) -> Build:
    return Build(**{k: v for k, v in ready_made()[slug].items() if k not in ("title", "pitch")})


def reckon(build: Build, catalogue: Catalogue) -> Reckoning:
    """Exactly 30 points go into the scores and exactly 20 more buy the rest."""
    born = [catalogue.entries[build.species], catalogue.entries[build.body_type]]
    bought = {catalogue.entries[slug]: ranks for slug, ranks in build.attributes.items() if ranks}
    lines = [
        integrity_line("Every character starts with this", FIRST_INTEGRITY),
        LedgerLine(reason="Points placed", numbers=build.scores),
        *(entry_line(f"Born {entry}", entry, 1, catalogue) for entry in born),
        integrity_line("Bought with the first points", build.integrity),
        skill_line("Bought with the first points", build.skill_points),
        *(entry_line(f"Bought {e}", e, ranks, catalogue) for e, ranks in bought.items()),
    ]
    to_place = SCORE_POINTS + sum(
        effect.amount
        for entry in born
        for effect in entry.effects.all()
        if effect.kind == Effect.Kind.FREE_POINTS
    )
    scores_left = to_place - sum(build.scores.values())
    extras_left = EXTRA_POINTS - (
        build.integrity * INTEGRITY_PRICE
        + build.skill_points * SKILL_POINT_PRICE
        + sum(points_for(entry) * ranks for entry, ranks in bought.items())
    )
    faults = [
        *_unspent(scores_left, f"Mind, Body and Soul take exactly {to_place} points"),
        *_unspent(
            extras_left, f"Integrity, Skill Points and attributes take exactly {EXTRA_POINTS}"
        ),
        *rank_faults(bought, added_up(Character(), lines).ranks, catalogue),
    ]
    lines = [line for line in lines if line.ranks or any(line.numbers.values())]
    return Reckoning(lines, scores_left, extras_left, faults)


def points_for(entry: CatalogueEntry) -> int:
    return 0 if entry.paid_in_id else entry.price or 0


def integrity_line(reason: str, amount: int) -> LedgerLine:
    return LedgerLine(reason=reason, numbers={"natural_integrity": amount, "integrity": amount})


def skill_line(reason: str, amount: int) -> LedgerLine:
    numbers = {"natural_skill_points": amount, "skill_points": amount}
    return LedgerLine(reason=reason, numbers=numbers)


def entry_line(reason: str, entry: CatalogueEntry, count: int, catalogue: Catalogue) -> LedgerLine:
    """The entry, what comes with it, and its price if that is in ranks."""
    numbers: Counter[str] = Counter()
    ranks: Counter[str] = Counter()
    if entry.paid_in_id:
        ranks[catalogue.by_id[entry.paid_in_id].slug] -= (entry.price or 0) * count
    gained = [(entry, count)]
    seen = set()
    for each, times in gained:  # grows as it goes, since what is granted can grant in turn
        ranks[each.slug] += times
        if each in seen:
            continue
        seen.add(each)
        for effect in each.effects.all():
            if effect.kind == Effect.Kind.POINTS:
                numbers[effect.ability] += effect.amount * times
            elif effect.kind == Effect.Kind.SKILL_POINTS:
                numbers.update(skill_line("", effect.amount * times).numbers)
            elif effect.kind == Effect.Kind.GRANT and effect.attribute_id:
                gained.append((catalogue.by_id[effect.attribute_id], effect.amount * times))
    return LedgerLine(reason=reason, numbers=dict(numbers), ranks=dict(ranks))


def added_up(character: Character, lines: Iterable[LedgerLine]) -> Character:
    for line in lines:
        for name, change in line.numbers.items():
            setattr(character, name, getattr(character, name) + change)
        ranks = Counter(character.ranks)
        ranks.update(line.ranks)
        character.ranks = {slug: count for slug, count in ranks.items() if count}
    return character


def rank_faults(
    bought: Iterable[CatalogueEntry], ranks: dict[str, int], catalogue: Catalogue
) -> list[str]:
    """`ranks` is what would be held after paying."""
    faults = [
        f"That needs {-count} more {catalogue.entries[slug]} to pay with."
        for slug, count in ranks.items()
        if count < 0
    ]
    left = {slug: count for slug, count in ranks.items() if count > 0}
    for entry in bought:
        if left.get(entry.slug, 0) > entry.most_ranks:
            limit = counted(entry.most_ranks, "rank")
            faults.append(f"{entry} has at most {limit}, counting any that are already held.")
        if lacking := catalogue.lacks(entry, left):
            faults.append(f"{entry} needs {listed(each.name for each in lacking)}, after paying.")
    return faults


def _unspent(left: int, rule: str) -> list[str]:
    return [f"{rule}: {abs(left)} {'left to use' if left > 0 else 'too many'}."] if left else []
