"""Plays an RMB war's posts by the rules, and records the mistake in each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from board.referee import Refusal
from jimothy.rmb.reader import doubts
from jimothy.rules import engine, moves
from jimothy.rules.legality import Foul
from jimothy.rules.readings import Kind, Said
from jimothy.rules.state import WarState

JUST_AFTER = timedelta(seconds=1)


@dataclass(frozen=True)
class Mistake:
    kind: str
    why: str
    expected: int | None = None


@dataclass(frozen=True)
class Judged:
    """A post and its effect. With no post, it is a forfeit on time."""

    post: Said | None
    state: WarState  # after it
    move: moves.Move | None = None
    outcome: engine.Outcome | None = None
    mistake: Mistake | None = None
    is_held: bool = False  # it cannot be judged until a person has read other posts
    to_read: Sequence[Said] = ()  # the posts that a forfeit waits for


@dataclass
class Judge:
    """The state of a war, with what its earlier posts left open. Nations are keyed by name."""

    state: WarState
    names: Mapping[str, str]  # by ID
    last_damage: dict[str, int] = field(default_factory=dict)
    offering_peace: set[str] = field(default_factory=set)
    timed_out: set[str] = field(default_factory=set)
    in_doubt: set[str] = field(default_factory=set)  # they may have attacked, in an unclear post
    unseen: list[Said] = field(default_factory=list)  # since the last attack
    is_held: bool = False

    def judge(self, posts: Sequence[Said], read_until: datetime | None) -> Iterator[Judged]:
        """No clock runs out after `read_until`."""
        for place, post in enumerate(posts):
            yield from self._forfeits(post.at, posts, place)
            judged = self._take(post)
            self.state = judged.state
            yield judged
        if read_until:
            yield from self._forfeits(read_until, posts, len(posts))

    def _forfeits(self, by: datetime, posts: Sequence[Said], place: int) -> Iterator[Judged]:
        while not self.is_held and (state := self.state).deadline and by > state.deadline:
            if to_read := [each for each in (*self.unseen, *posts[place:]) if not each.is_seen]:
                self.is_held = True
                yield Judged(None, state, is_held=True, to_read=to_read)
                return
            move = moves.Timeout(at=max(min(state.deadline + JUST_AFTER, by), state.moved_at or by))
            self.timed_out.add(state.turn or "")
            self.state, outcome = engine.apply(state, move)
            yield Judged(None, self.state, move, outcome)

    def _take(self, post: Said) -> Judged:
        name = self.names[post.nation]
        if not (self.is_held or post.is_settled):
            reading = doubts.weigh(
                post, self.state, self.names, self.last_damage, self.offering_peace
            )
            post = replace(post, reading=reading)
        post = doubts.aimed(post, self.state, self.names)
        kind = post.reading.kind
        self.unseen.append(post)
        if kind == Kind.UNCLEAR:
            self.in_doubt.add(name)
        if kind in (Kind.TALK, Kind.UNCLEAR):
            return Judged(post, self.state)
        self.is_held |= self._waits_for_an_unclear_post(name, post)
        return Judged(post, self.state, is_held=True) if self.is_held else self._play(name, post)

    def _waits_for_an_unclear_post(self, name: str, post: Said) -> bool:
        """An HP that fits shows that nobody has hit the attacker meanwhile."""
        if post.reading.kind != Kind.ATTACK:
            return bool(self.in_doubt)
        if name != self.state.turn:
            return self.state.turn in self.in_doubt
        may_have_been_hit = self.in_doubt - {name} and (
            name in self.in_doubt or not self.state.started
        )
        return bool(may_have_been_hit) and post.reading.hp != self.state.army(name).hp

    def _play(self, name: str, post: Said) -> Judged:
        if (move := self._move_in(name, post)) is None:
            return Judged(post, self.state)
        try:
            after, outcome = engine.apply(self.state, move)
        except Refusal as refusal:
            kind, why = refusal.kind if isinstance(refusal, Foul) else "turn", str(refusal)
            if name in self.timed_out:
                kind, why = "late", f"The time of {name} had run out."
            return Judged(post, self.state, mistake=Mistake(kind, f"{why} It is not played."))
        self.offering_peace.clear()
        if outcome.damage is not None:
            self.last_damage[name], self.in_doubt, self.unseen = outcome.damage, set(), []
        return Judged(post, after, move, outcome, self._wrong_hp(name, post, after, outcome))

    def _move_in(self, name: str, post: Said) -> moves.Move | None:
        """The post's move. An offer of peace is one only when every nation still in has offered."""
        reading, state = post.reading, self.state
        at = max(post.at, state.moved_at or post.at)  # a ruling here may be later than the post
        if reading.kind == Kind.SURRENDER:
            return moves.Surrender(by=name, at=at)
        if reading.kind == Kind.NO_PEACE:
            self.offering_peace.clear()
            return None
        if reading.kind == Kind.PEACE:
            self.offering_peace.add(name)
            are_agreed = self.offering_peace.issuperset(army.name for army in state.still_in)
            return moves.Peace(at=at) if are_agreed else None
        target = self.names.get(reading.target or "")
        return moves.Attack(
            by=name, at=at, damage=reading.damage, special=reading.special, target=target
        )

    def _wrong_hp(
        self, name: str, post: Said, after: WarState, outcome: engine.Outcome
    ) -> Mistake | None:
        """The enemy's HP may be given as it was before the attack or after it."""
        reading, hp = post.reading, self.state.army(name).hp
        if reading.hp not in (None, hp):
            why = f"{name} gave its HP as {reading.hp}, but has {hp}. The attack stands."
            return Mistake("hp", why, hp)
        if outcome.target and reading.target_hp is not None:
            left = after.army(outcome.target).hp
            if reading.target_hp not in (left, max(left, 0), self.state.army(outcome.target).hp):
                why = f"{name} gave the HP of {outcome.target} as {reading.target_hp}"
                return Mistake("target_hp", f"{why}, but it has {left}. The attack stands.", left)
        return None
