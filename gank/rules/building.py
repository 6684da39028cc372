"""What a build or a purchase adds to a sheet."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from board.referee import counted, listed

FIRST_INTEGRITY = 3
SCORE_POINTS = 30
EXTRA_POINTS = 20
INTEGRITY_PRICE = 5
SKILL_POINT_PRICE = 3

Ranks = Mapping[str, int]  # by slug


@dataclass(frozen=True, kw_only=True)
class Offer:
    """The parts of a catalogue entry that building uses. Other entries are named by slug."""

    slug: str
    name: str
    price: int | None = None
    paid_in: str | None = None  # the price is in ranks of this, and not in points
    most_ranks: int = 1
    requires: tuple[str, ...] = ()
    free_points: int = 0
    numbers: Mapping[str, int] = field(default_factory=dict)
    grants: Ranks = field(default_factory=dict)

    @property
    def points(self) -> int:
        return 0 if self.paid_in else self.price or 0


Offers = Mapping[str, Offer]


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
class Change:
    """A line for the ledger."""

    reason: str
    numbers: dict[str, int]
    ranks: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Reckoning:
    lines: list[Change]
    scores_left: int
    extras_left: int
    faults: list[str]


def reckon(
    build: Build, offers: Offers, score_points: int = SCORE_POINTS, extra_points: int = EXTRA_POINTS
) -> Reckoning:
    """Price a build. It must spend exactly `score_points` on scores, `extra_points` on extras."""
    born = [offers[build.species], offers[build.body_type]]
    bought = [(offers[slug], ranks) for slug, ranks in build.attributes.items() if ranks]
    lines = [
        more_integrity("Every character starts with this", FIRST_INTEGRITY),
        Change("Points placed", build.scores),
        *(gaining(f"Born {offer.name}", offer, 1, offers) for offer in born),
        more_integrity("Bought with the first points", build.integrity),
        more_skill_points("Bought with the first points", build.skill_points),
        *(gaining(f"Bought {offer.name}", offer, ranks, offers) for offer, ranks in bought),
    ]
    to_place = score_points + sum(offer.free_points for offer in born)
    scores_left = to_place - sum(build.scores.values())
    extras_left = extra_points - (
        build.integrity * INTEGRITY_PRICE
        + build.skill_points * SKILL_POINT_PRICE
        + sum(offer.points * ranks for offer, ranks in bought)
    )
    held = ranks_after({}, (line.ranks for line in lines))
    faults = [
        *_unspent(scores_left, f"Mind, Body and Soul take exactly {to_place} points"),
        *_unspent(
            extras_left, f"Integrity, Skill Points and attributes take exactly {extra_points}"
        ),
        *rank_faults((offer for offer, _ in bought), held, offers),
    ]
    lines = [line for line in lines if line.ranks or any(line.numbers.values())]
    return Reckoning(lines, scores_left, extras_left, faults)


def more_integrity(reason: str, amount: int) -> Change:
    return Change(reason, {"natural_integrity": amount, "integrity": amount})


def more_skill_points(reason: str, amount: int) -> Change:
    return Change(reason, {"natural_skill_points": amount, "skill_points": amount})


def gaining(reason: str, offer: Offer, count: int, offers: Offers) -> Change:
    """Return the change from gaining an entry: its ranks, its grants, and any price in ranks."""
    numbers: Counter[str] = Counter()
    ranks = Counter({offer.paid_in: -(offer.price or 0) * count} if offer.paid_in else {})
    gained, seen = [(offer, count)], set()
    for each, times in gained:  # the list grows, since a granted entry can grant others
        ranks[each.slug] += times
        if each.slug not in seen:
            seen.add(each.slug)
            numbers.update({name: amount * times for name, amount in each.numbers.items()})
            gained += [(offers[slug], amount * times) for slug, amount in each.grants.items()]
    return Change(reason, dict(numbers), dict(ranks))


def ranks_after(held: Ranks, changes: Iterable[Ranks]) -> dict[str, int]:
    ranks = Counter(held)
    for change in changes:
        ranks.update(change)
    return {slug: count for slug, count in ranks.items() if count}


def lacking(offer: Offer, held: Ranks, offers: Offers) -> list[Offer]:
    """Return unmet requirements. A free attribute counts as held once its own are met."""
    needed = (offers[slug] for slug in offer.requires if not held.get(slug))
    return [each for each in needed if each.price != 0 or not all(map(held.get, each.requires))]


def rank_faults(bought: Iterable[Offer], ranks: Ranks, offers: Offers) -> list[str]:
    """`ranks` is what would be held after paying."""
    faults = [
        f"That needs {-count} more {offers[slug].name} to pay with."
        for slug, count in ranks.items()
        if count < 0
    ]
    left = {slug: count for slug, count in ranks.items() if count > 0}
    for offer in bought:
        if left.get(offer.slug, 0) > offer.most_ranks:
            limit = counted(offer.most_ranks, "rank")
            faults.append(f"{offer.name} has at most {limit}, counting any that are already held.")
        if needs := [each.name for each in lacking(offer, left, offers)]:
            faults.append(f"{offer.name} needs {listed(needs)}, after paying.")
    return faults


def _unspent(left: int, rule: str) -> list[str]:
    return [f"{rule}: {abs(left)} {'left to use' if left > 0 else 'too many'}."] if left else []
