"""Marks a post as unclear when its reading does not fit the state of the war."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from jimothy.rmb.reader import normalize
from jimothy.rules.readings import Certainty, Kind, Reading, Said
from jimothy.rules.state import WarState


def weigh(
    post: Said,
    state: WarState,
    names: Mapping[str, str],
    last_damage: Mapping[str, int],
    offering_peace: Collection[str],
) -> Reading:
    reading, army = post.reading, state.army(names[post.nation])
    is_an_attack = reading.kind == Kind.ATTACK
    if state.over or army.out:  # the post cannot affect the war, and only an attack is a mistake
        is_sure = is_an_attack and reading.certainty > Certainty.POSSIBLE
        return reading if is_sure else Reading(Kind.TALK)
    if reading.kind in (Kind.SURRENDER, Kind.PEACE) and not state.started:
        return _unclear(reading, "No attack has started the war yet.")
    if reading.kind == Kind.TALK and offering_peace:
        return _unclear(reading, "It may answer the offer of peace, or take it back.")
    if not is_an_attack or reading.certainty == Certainty.CERTAIN:
        return reading
    taken = {last_damage.get(enemy.name) for enemy in state.enemies(army)}
    if reading.damage in taken and reading.damage != last_damage.get(army.name):
        return _unclear(reading, "It may only repeat the damage that its nation has just taken.")
    fits = state.started and (state.turn, reading.hp) == (army.name, army.hp)
    if reading.certainty == Certainty.POSSIBLE and not fits:
        return _unclear(reading, "It may be talk about an attack.")
    return reading


def aimed(post: Said, state: WarState, names: Mapping[str, str]) -> Said:
    """Where there are several enemies, an attack that names no one of them is unclear."""
    reading, enemies = post.reading, {e.name for e in state.enemies(state.army(names[post.nation]))}
    if reading.kind != Kind.ATTACK or reading.target or len(enemies) < 2 or state.over:
        return post
    named = normalize.named_among(post.text, [each for each in names if names[each] in enemies])
    if len(named) == 1:
        return replace(post, reading=replace(reading, target=named[0]))
    doubt = "It does not say which one of its enemies it attacks."
    return replace(post, reading=_unclear(reading, doubt))


def _unclear(reading: Reading, doubt: str) -> Reading:
    return replace(reading, kind=Kind.UNCLEAR, doubt=doubt)
