"""What a person may say that a post is, each as one button."""

import re
from dataclasses import replace
from typing import NamedTuple

from jimothy.message_board.reader import likely
from jimothy.rules.readings import Kind, LineUp, Reading, Said

CODE = re.compile(r"attack,(\d{1,4}),(-?\d{1,4})?,(special)?,([a-z0-9_-]{1,40})?")


class Option(NamedTuple):
    code: str
    label: str


def options(post: Said, line_up: LineUp) -> list[Option]:
    """All but what it is read as now. Where it has several enemies, an attack names one."""
    enemies = [each for each, it in line_up.items() if it.side != line_up[post.nation].side]
    attacks = [
        replace(reading, target=enemy if len(enemies) > 1 else None)
        for reading in likely(post.text, post.nation, line_up)
        for enemy in enemies
    ]
    others = [Reading(Kind.TALK), *[Reading(Kind.SURRENDER)] * (post.reading.kind != Kind.ATTACK)]
    readings = (each for each in [*attacks, *others] if each != post.reading)
    return [Option(code_of(each), in_words(each, line_up)) for each in readings]


def code_of(reading: Reading) -> str:
    if reading.kind != Kind.ATTACK:
        return reading.kind
    hp, special = "" if reading.hp is None else reading.hp, "special" * reading.special
    return f"attack,{reading.damage},{hp},{special},{reading.target or ''}"


def from_code(code: str) -> Reading | None:
    if found := CODE.fullmatch(code):
        damage, hp, special, target = found.groups()
        return Reading(Kind.ATTACK, int(damage), int(hp) if hp else None, bool(special), target)
    return Reading(Kind(code)) if code in (Kind.TALK, Kind.SURRENDER) else None


def in_words(reading: Reading, line_up: LineUp) -> str:
    if reading.kind != Kind.ATTACK:
        return {Kind.TALK: "Only talk", Kind.SURRENDER: "A surrender"}.get(reading.kind, "Unclear")
    enemy = line_up.get(reading.target or "")
    target = f" on {enemy.name}" if enemy else ""
    return f"{'Special attack' if reading.special else 'Attack'}{target} for {reading.damage}"
