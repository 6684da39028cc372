"""Plays a board's posts by the rules, and says what was wrong with each."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from board.referee import Refusal
from jimothy.message_board import plain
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
    """A post and what it did, or with no post, a forfeit by the clock."""

    post: Said | None
    state: WarState  # after it
    move: moves.Move | None = None
    outcome: engine.Outcome | None = None
    mistake: Mistake | None = None
    is_held: bool = False  # nothing can be said of it until an earlier post is settled


def judge(
    state: WarState,
    names: Mapping[str, str],
    posts: Iterable[Said],
    read_until: datetime | None = None,
    *,
    timed_out: Iterable[str] = (),
    is_in_doubt: bool = False,
) -> Iterator[Judged]:
    """`names` has each nation's name by its ID. No clock runs out after `read_until`.

    An unclear post by the nation on turn may be its attack. So it stops that nation's clock, and
    holds up any attack by another, unless a clear attack of its own comes first.
    """
    is_held = False
    late: set[str | None] = set(timed_out)
    for post in posts:
        while not is_in_doubt and (forfeit := _forfeit(state, post.at)):
            late.add(state.turn)
            state = forfeit.state
            yield forfeit
        name = names[post.nation]
        was_an_attack, post = post.reading.kind == Kind.ATTACK, _aimed(state, names, post)
        if post.reading.kind in (Kind.TALK, Kind.UNCLEAR):
            may_be_its_turn = name == state.turn and (state.started or was_an_attack)
            is_in_doubt |= post.reading.kind == Kind.UNCLEAR and may_be_its_turn
            yield Judged(post, state)
            continue
        is_late = bool(state.deadline and post.at > state.deadline)
        is_held |= is_in_doubt and (name != state.turn or is_late)
        judged = Judged(post, state, is_held=True) if is_held else _play(state, names, post, late)
        state, is_in_doubt = judged.state, is_in_doubt and not judged.move
        yield judged
    while read_until and not is_in_doubt and (forfeit := _forfeit(state, read_until)):
        state = forfeit.state
        yield forfeit


def _forfeit(state: WarState, by: datetime) -> Judged | None:
    if state.deadline is None or by <= state.deadline:
        return None
    at = max(min(state.deadline + JUST_AFTER, by), state.moved_at or by)
    after, outcome = engine.apply(state, move := moves.Timeout(at=at))
    return Judged(None, after, move, outcome)


def _aimed(state: WarState, names: Mapping[str, str], post: Said) -> Said:
    """Where there are several enemies, an attack that names no one of them is unclear."""
    reading, enemies = post.reading, {e.name for e in state.enemies(state.army(names[post.nation]))}
    if reading.kind != Kind.ATTACK or reading.target or len(enemies) < 2 or state.over:
        return post
    named = plain.named_among(post.text, [each for each in names if names[each] in enemies])
    if len(named) == 1:
        return replace(post, reading=replace(reading, target=named[0]))
    doubt = "It does not say which one of its enemies it attacks."
    return replace(post, reading=replace(reading, kind=Kind.UNCLEAR, doubt=doubt))


def _play(
    state: WarState, names: Mapping[str, str], post: Said, timed_out: set[str | None]
) -> Judged:
    reading, army = post.reading, state.army(names[post.nation])
    at = max(post.at, state.moved_at or post.at)  # a ruling here may have come before we read it
    move: moves.Move = moves.Surrender(by=army.name, at=at)
    if reading.kind == Kind.ATTACK:
        target = names.get(reading.target or "")
        move = moves.Attack(
            by=army.name, at=at, damage=reading.damage, special=reading.special, target=target
        )
    try:
        after, outcome = engine.apply(state, move)
    except Refusal as refusal:
        kind, why = refusal.kind if isinstance(refusal, Foul) else "turn", str(refusal)
        if army.name in timed_out:
            kind, why = "late", f"The time of {army.name} had run out."
        return Judged(post, state, mistake=Mistake(kind, f"{why} It is not played."))
    if reading.hp in (None, army.hp):
        return Judged(post, after, move, outcome)
    why = f"{army.name} gave its HP as {reading.hp}, but has {army.hp}. The attack stands."
    return Judged(post, after, move, outcome, Mistake("hp", why, army.hp))
