"""The readings that a person can choose for a post, each offered as a button."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from jimothy.rmb.reader.read_post import likely
from jimothy.rules.readings import Kind, LineUp, Reading, Said

ID = r"([a-z0-9_-]{1,40})?"
ATTACK = re.compile(rf"attack,(\d{{1,4}}),(-?\d{{1,4}})?,(special)?,{ID}")
OTHER = re.compile(rf"(talk|surrender|peace|no_peace),?{ID}")
IN_WORDS = {
    Kind.TALK: "Only talk",
    Kind.SURRENDER: "A surrender",
    Kind.PEACE: "An offer of peace, or its acceptance",
    Kind.NO_PEACE: "It refuses peace, or takes its offer back",
    Kind.UNCLEAR: "Unclear",
}


class Option(NamedTuple):
    code: str
    label: str


def options(post: Said, line_up: LineUp) -> list[Option]:
    """Every plausible reading but the current one. With several enemies, attacks name one."""
    own, names = line_up[post.nation], {each: it.name for each, it in line_up.items()}
    enemies = [each for each, it in line_up.items() if it.side != own.side]
    attacks = [
        replace(reading, special=special, target=enemy if len(enemies) > 1 else None)
        for reading in likely(post.text, post.nation, line_up)
        for special in (reading.special, own.advanced and not reading.special)
        for enemy in enemies
    ]
    others = (Reading(kind) for kind in (Kind.TALK, Kind.SURRENDER, Kind.PEACE, Kind.NO_PEACE))
    readings = (each for each in dict.fromkeys([*attacks, *others]) if each != post.reading)
    return [Option(code_of(each), in_words(each, names)) for each in readings]


def options_in_no_war(post: Said, enemies: Mapping[str, str]) -> list[Option]:
    """`enemies` are the names, by ID, of the nations that it may be fighting."""
    moves = [*likely(post.text, post.nation, enemies), Reading(Kind.SURRENDER), Reading(Kind.PEACE)]
    readings = [replace(move, target=enemy) for enemy in enemies for move in moves]
    return [Option(code_of(it), in_words(it, enemies)) for it in [*readings, Reading(Kind.TALK)]]


def code_of(reading: Reading) -> str:
    if reading.kind != Kind.ATTACK:
        return ",".join(filter(None, (reading.kind, reading.target)))
    hp, special = "" if reading.hp is None else reading.hp, "special" * reading.special
    return f"attack,{reading.damage},{hp},{special},{reading.target or ''}"


def from_code(code: str) -> Reading | None:
    if found := ATTACK.fullmatch(code):
        damage, hp, special, target = found.groups()
        return Reading(Kind.ATTACK, int(damage), int(hp) if hp else None, bool(special), target)
    return Reading(Kind(found[1]), target=found[2]) if (found := OTHER.fullmatch(code)) else None


def in_words(reading: Reading, names: Mapping[str, str]) -> str:
    enemy = names.get(reading.target or "")
    if reading.kind != Kind.ATTACK:
        return IN_WORDS[reading.kind] + (f", in the war with {enemy}" if enemy else "")
    target = f" on {enemy}" if enemy else ""
    return f"{'Special attack' if reading.special else 'Attack'}{target} for {reading.damage}"
