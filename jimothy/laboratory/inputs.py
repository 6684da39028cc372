"""Loads a bounded sample of the site's nations and past wars for a trial."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial

from django.db.models import Window
from django.db.models.functions import RowNumber

from board import access, site_cache
from board.models import Entry, Fight
from board.records import Json, NotARecord
from board.referee import Refusal
from jimothy.laboratory.simulation.matchups import FEWEST_NATIONS, Entrant, places_among, the_world
from jimothy.laboratory.simulation.past_moves import PastWar, past_war
from jimothy.laboratory.simulation.refighting import MOST_TURNS, Refought, refight
from jimothy.models import Belligerent, HouseRulesVersion, Nation, War
from jimothy.regions import eligibility
from jimothy.rules.house_rules import HouseRules
from jimothy.rules.record import RECORD

MOST_WARS = 30
MOST_MOVES = 500  # recorded plus replayed moves. A page ends with the war that exceeds it
MOST_ENTRIES = MOST_TURNS + 50  # in one war's log, which also has its offers and rulings


@dataclass(frozen=True)
class Sample:
    entrants: tuple[Entrant, ...]
    in_region: int  # nations that may play, and whose Defense Forces are known
    is_the_world: bool

    @property
    def region_has_enough(self) -> bool:
        return self.in_region >= FEWEST_NATIONS


@dataclass
class History:
    refought: list[tuple[War, Refought]] = field(default_factory=list)
    left_out: list[War] = field(default_factory=list)
    earlier_than: int | None = None  # where the next page starts, if there is one

    @property
    def otherwise(self) -> list[tuple[War, Refought]]:
        return [(war, it) for war, it in self.refought if it.ends_otherwise]

    @property
    def alike(self) -> list[tuple[War, Refought]]:
        return [(war, it) for war, it in self.refought if not it.ends_otherwise]


def sample_of(version: HouseRulesVersion, *, from_the_world: bool) -> Sample:
    nations = Nation.objects.filter(eligibility.admitted(version), defense_forces__isnull=False)
    count = nations.count()
    if from_the_world or count < FEWEST_NATIONS:
        return Sample(the_world(), count, is_the_world=True)
    order = ("defense_forces", "pk")
    placed = nations.annotate(place=Window(RowNumber(), order_by=order)).order_by(*order)
    chosen = placed.filter(place__in=[place + 1 for place in places_among(count)])
    rows = chosen.values_list("defense_forces", "max_hp", "modifier", "advanced")
    entrants = tuple(Entrant(forces or Decimal(), hp, bonus, on) for forces, hp, bonus, on in rows)
    return Sample(entrants, count, is_the_world=False)


def history(rules: HouseRules, earlier_than: int) -> History:
    """One page of the wars that are over, newest first. Every trial starts with the same page."""
    load = partial(_past_wars, earlier_than)
    wars, has_more = load() if earlier_than else site_cache.cached("latest past wars", load)
    forces, found, spent = _todays_forces(wars), History(), 0
    for place, (war, past) in enumerate(wars.items(), 1):
        if past and (refought := _refight(past, rules, forces[war.pk])):
            found.refought.append((war, refought))
            spent += len(past.record.moves) + refought.would_be.turns
        else:
            found.left_out.append(war)
        found.earlier_than = war.pk if has_more or place < len(wars) else None
        if spent >= MOST_MOVES:
            break
    return found


def _past_wars(earlier_than: int) -> tuple[dict[War, PastWar | None], bool]:
    """The public ones, so that all readers share a page. Also says if there are earlier ones."""
    over = War.objects.filter(status=Fight.Status.OVER, practice=False, opening__isnull=False)
    if earlier_than:
        over = over.filter(pk__lt=earlier_than)
    newest = access.readable(None, over).select_related("thread").defer("state").order_by("-pk")
    wars = list(newest[: MOST_WARS + 1])
    loaded = _within_move_limit(wars[:MOST_WARS])
    moves = _moves_of(loaded)
    return {war: _replay(war, moves[war.pk]) for war in loaded}, len(loaded) < len(wars)


def _within_move_limit(wars: list[War]) -> list[War]:
    """The leading wars whose moves fit on one page, so that no others are loaded."""
    entries = 0
    for count, war in enumerate(wars, 1):
        entries += war.entry_count if war.entry_count <= MOST_ENTRIES else 0
        if entries >= MOST_MOVES:
            return wars[:count]
    return wars


def _moves_of(wars: list[War]) -> dict[int, list[Json]]:
    short = [war.pk for war in wars if war.entry_count <= MOST_ENTRIES]
    entries = Entry.objects.filter(fight__in=short, move__isnull=False, post__undone=False)
    moves: dict[int, list[Json]] = defaultdict(list)
    for war, move in entries.order_by("fight", "number").values_list("fight", "move"):
        moves[war].append(move or {})
    return moves


def _todays_forces(wars: Iterable[War]) -> dict[int, dict[str, Decimal]]:
    seats = Belligerent.objects.filter(fight__in=[war.pk for war in wars])
    forces: dict[int, dict[str, Decimal]] = defaultdict(dict)
    for war, name, figure in seats.values_list("fight", "name", "nation__defense_forces"):
        if figure is not None:
            forces[war][name] = figure
    return forces


def _replay(war: War, moves: list[Json]) -> PastWar | None:
    """None for a war that is too long, or whose record does not replay."""
    if not moves:
        return None
    try:
        return past_war(RECORD.load({**(war.opening or {}), "moves": moves}))
    except (NotARecord, Refusal):
        return None


def _refight(past: PastWar, rules: HouseRules, forces: dict[str, Decimal]) -> Refought | None:
    """None if the trial's rules refuse one of its moves."""
    try:
        return refight(past, rules, forces)
    except Refusal:
        return None
