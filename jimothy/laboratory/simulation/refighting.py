"""A past war, fought again by the real engine under other house rules."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from enum import StrEnum

from board.referee import counted, listed
from jimothy.laboratory.simulation import past_moves as past
from jimothy.rules import moves
from jimothy.rules.engine import apply
from jimothy.rules.forecast import is_harmless
from jimothy.rules.house_rules import HouseRules
from jimothy.rules.legality import stalemate, why_no_special
from jimothy.rules.record import Record
from jimothy.rules.state import WarState, opening

MOST_TURNS = 200
# All moves share one time, so that no deadline passes. Lateness comes from `Struck.took`.
MOMENT = datetime(2000, 1, 1, tzinfo=UTC)


class Assumed(StrEnum):
    STATED = "Defense Forces were worked back from stated damage"
    FOUGHT_ON = "nations fought on with their last Defense Forces"
    TODAYS = "a nation that never attacked has today’s Defense Forces"
    SPECIALS = "special attacks were made as soon as charged"
    LATE = "a turn that took longer than the trial allows is a forfeit"
    LEFT = "a surrender or forfeit came when it did"


class Unsettled(StrEnum):
    STUCK = "stuck, since nobody can deal damage"
    LONG = f"still going after {MOST_TURNS} turns"
    UNKNOWN = "not over, and nobody knows the Defense Forces of the nation on turn"


@dataclass(frozen=True)
class Ending:
    winners: tuple[str, ...]
    turns: int
    unsettled: Unsettled | None = None

    def __str__(self) -> str:
        result = f"won by {listed(self.winners)} in" if self.winners else "a peace after"
        return self.unsettled or f"{result} {counted(self.turns, 'turn')}"


@dataclass(frozen=True)
class Refought:
    was: Ending
    would_be: Ending
    assumed: tuple[Assumed, ...] = ()

    @property
    def ends_otherwise(self) -> bool:
        """A stuck war counts as a peace, since that is how it would end."""
        is_open = self.would_be.unsettled in (Unsettled.LONG, Unsettled.UNKNOWN)
        return is_open or self.was.winners != self.would_be.winners


class _Stopped(Exception):
    def __init__(self, why: Unsettled) -> None:
        self.why = why


def refight(old: past.PastWar, rules: HouseRules, todays_forces: Mapping[str, Decimal]) -> Refought:
    was = Ending(old.winners, sum(isinstance(move, past.Struck) for move in old.moves))
    if rules == old.record.house_rules:
        return Refought(was, was)
    war, unsettled = _War(old.record, rules, todays_forces), None
    try:
        for move in old.moves:
            war.repeat(move)
        war.fight_to_the_end()
    except _Stopped as stopped:
        unsettled = stopped.why
    would_be = Ending(tuple(war.state.winners), war.turns, unsettled)
    return Refought(was, would_be, tuple(each for each in Assumed if each in war.assumed))


class _War:
    def __init__(self, record: Record, rules: HouseRules, todays: Mapping[str, Decimal]) -> None:
        self.state: WarState = opening(record.nations, rules, MOMENT)
        self.rules, self.old_rules, self.todays = rules, record.house_rules, todays
        self.last: dict[str, past.Struck] = {}
        self.assumed: set[Assumed] = set()
        self.turns = 0

    def repeat(self, move: past.PastMove) -> None:
        if self.state.over:
            return
        match move:
            case past.Struck() if self._is_in(move.by):
                self._strike_again(move)
            case past.Left() if self._is_in(move.by):
                self.assumed.add(Assumed.LEFT)
                self._play(moves.Forfeit(by=move.by, at=MOMENT))
            case past.Corrected() if self._is_in(move.target):
                army = self.state.army(move.target)
                hp = min(max(army.hp + move.by_hp, 1), army.nation.max_hp)
                self._play(moves.SetHp(target=army.name, hp=hp, at=MOMENT))
            case past.MadePeace() if not move.was_imposed or stalemate(self.state):
                self._play(moves.Peace(at=MOMENT))

    def fight_to_the_end(self) -> None:
        while not self.state.over:
            if not any(self._can_harm(army.name) for army in self.state.still_in):
                raise _Stopped(Unsettled.STUCK)
            self._fight_on()

    def _strike_again(self, move: past.Struck) -> None:
        # A nation that was out in the real war may still be in, and takes its turn first.
        while self.state.turn != move.by:
            self._fight_on()
            if self.state.over or not self._is_in(move.by):
                return
        self.last[move.by] = move
        if move.took and move.took > self.rules.turn_limit:
            self.assumed.add(Assumed.LATE)
            self._play(moves.Forfeit(by=move.by, at=MOMENT))
            return
        if move.was_stated:
            self.assumed.add(Assumed.STATED)
        is_retimed = self.rules.special_wait != self.old_rules.special_wait
        if is_retimed and self.state.army(move.by).nation.advanced:
            self.assumed.add(Assumed.SPECIALS)
        self._attack(move.by, move.forces, move.special or is_retimed)

    def _fight_on(self) -> None:
        name = self.state.turn or ""
        if (forces := self._forces_of(name)) is None:
            raise _Stopped(Unsettled.UNKNOWN)
        self.assumed.add(Assumed.FOUGHT_ON if name in self.last else Assumed.TODAYS)
        self._attack(name, forces, special_if_charged=True)

    def _attack(self, name: str, forces: Decimal, special_if_charged: bool) -> None:
        """Attacks the nation's last target, or else the enemy with the fewest HP."""
        if self.turns >= MOST_TURNS:
            raise _Stopped(Unsettled.LONG)
        army, last = self.state.army(name), self.last.get(name)
        chosen = last.target if last else None
        target = min(self.state.enemies(army), key=lambda foe: (foe.name != chosen, foe.hp)).name
        special = special_if_charged and why_no_special(self.state, army) is None
        self._play(
            moves.Attack(by=name, at=MOMENT, defense_forces=forces, special=special, target=target)
        )
        self.turns += 1

    def _forces_of(self, name: str) -> Decimal | None:
        return self.last[name].forces if name in self.last else self.todays.get(name)

    def _can_harm(self, name: str) -> bool:
        nation, forces = self.state.army(name).nation, self._forces_of(name)
        return forces is None or not is_harmless(
            forces, nation.modifier, nation.advanced, self.rules
        )

    def _is_in(self, name: str) -> bool:
        return not self.state.army(name).out

    def _play(self, move: moves.Move) -> None:
        self.state, _ = apply(self.state, move)
