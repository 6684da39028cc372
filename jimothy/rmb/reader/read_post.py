"""Classifies a post from its text alone. It prefers "unclear" to a wrong reading."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from jimothy.rmb.reader import phrases
from jimothy.rmb.reader.normalize import addressed, plain
from jimothy.rules.readings import Certainty, Kind, Reading

NEAR = 80  # characters before a figure that can bear on it
MOST_LIKELY = 4
MAY_GIVE_UP = "It may be a surrender, or about peace."


@dataclass
class Figures:
    """The numbers found in a post. Each damage and HP figure is mapped to its certainty."""

    damage: dict[int, Certainty] = field(default_factory=dict)
    hp: dict[int, Certainty] = field(default_factory=dict)
    target_hp: set[int] = field(default_factory=set)
    has_others: bool = False
    is_of_another_blow: bool = False


def read(text: str, poster: str = "", others: Iterable[str] = ()) -> Reading:
    """`poster` and `others` are the IDs of the nations at war, where they are known."""
    words = phrases.SUM.sub(_total, plain(text, poster, others))
    if phrases.OUR_RULING.search(words):
        return Reading(Kind.TALK)
    if not phrases.MAY_BE_AN_ATTACK.search(words):
        return _without_figures(words)
    figures, special = _figures(words), _is_special(words)
    if doubt := _doubt(words, figures, special):
        return Reading(Kind.UNCLEAR, doubt=doubt)
    [(damage, certainty)] = figures.damage.items()
    if phrases.AS_IN_AN_ATTACK.search(words) and certainty == Certainty.LIKELY:
        certainty = Certainty.CERTAIN
    if figures.has_others:
        certainty = Certainty.POSSIBLE
    return Reading(
        Kind.ATTACK,
        damage,
        min(figures.hp, default=None),
        bool(special),
        target_hp=min(figures.target_hp, default=None),
        certainty=min([certainty, *figures.hp.values()]),
    )


def likely(text: str, poster: str = "", others: Iterable[str] = ()) -> list[Reading]:
    """The attacks that it might be, for a person to pick from."""
    words = phrases.SUM.sub(_total, plain(text, poster, others))
    figures, special = _figures(words), _is_special(words)
    hp = min(figures.hp) if len(figures.hp) == 1 else None
    numbers = [int(each) for each in re.findall(r"\b\d{1,3}\b", words)]
    if hp in numbers:
        numbers.remove(hp)
    return [
        Reading(Kind.ATTACK, amount, hp, each)
        for amount in list(dict.fromkeys([*figures.damage, *numbers]))[:MOST_LIKELY]
        for each in ((False, True) if special is None else (special,))
    ]


def is_shaped_as_an_attack(text: str) -> bool:
    """Whether an unclear post by a nation in no war looks like an attack. Most are talk."""
    words = plain(text)
    has_a_blow = addressed(text) or re.search(r"damage|(?<!\w)-\d", words)
    return bool(has_a_blow and "hp" in words and len(re.findall(r"\d+", words)) > 1)


def _without_figures(words: str) -> Reading:
    if not phrases.MAY_GIVE_UP.search(words):
        return Reading(Kind.TALK)
    if not phrases.ANOTHER_BLOW.search(words) and not re.search(r'"|\b(?:not|never)\b', words):
        if phrases.SURRENDERS.search(words):
            return Reading(Kind.SURRENDER)
        if phrases.MAKES_PEACE.search(words):
            return Reading(Kind.PEACE)
    return Reading(Kind.UNCLEAR, doubt=MAY_GIVE_UP)


def _figures(words: str) -> Figures:
    figures = Figures()
    for sentence in phrases.SENTENCE.findall(words):
        has_damage = False
        for found in phrases.FIGURES.finditer(sentence):
            way = found.lastgroup or ""
            number, before = int(found[way]), sentence[max(found.start() - NEAR, 0) : found.start()]
            if way.startswith("damage"):
                has_damage, figures.damage[number] = True, _how_surely_dealt(way, before)
            elif way.startswith("theirs"):
                figures.target_hp.add(number)
            elif way.startswith("hp") and not phrases.NOT_OURS.search(before):
                # An attack gives its damage first, and a stat block its HP.
                is_ours = way == "hp_bare" or phrases.OURS.search(before)
                is_sure = is_ours and (figures.damage or way == "hp_labelled")
                figures.hp[number] = Certainty.CERTAIN if is_sure else Certainty.POSSIBLE
            elif way == "loose" and figures.damage and not figures.hp and "hp" not in words:
                figures.hp[number] = Certainty.POSSIBLE
            elif not way.startswith(("taken", "counted")):
                figures.has_others = True
        figures.is_of_another_blow |= has_damage and bool(phrases.ANOTHER_BLOW.search(sentence))
    return figures


def _how_surely_dealt(way: str, before: str) -> Certainty:
    if way in ("damage_bare", "damage_after"):
        return Certainty.POSSIBLE
    is_plain = way == "damage_labelled" or phrases.DEALING.search(before)
    return Certainty.CERTAIN if is_plain else Certainty.LIKELY


def _doubt(words: str, figures: Figures, special: bool | None) -> str:
    is_formal = figures.hp and phrases.AS_IN_AN_ATTACK.search(words)
    is_chatty = phrases.CHATTY.search(words) and not is_formal
    rest = phrases.FIGURES.sub(lambda it: "" if "theirs" in str(it.lastgroup) else it[0], words)
    is_all_that_it_says = phrases.ENDS_WITH_ITS_DAMAGE.search(rest) and "hp" not in rest
    doubts = {
        "It gives no one figure for its damage.": len(figures.damage) != 1,
        "It gives no one figure for its own HP.": len(figures.hp) > 1 or 0 in figures.hp,
        "It gives damage but no HP, and may be talk.": not (figures.hp or is_all_that_it_says),
        "It has another figure, which may be its damage.": figures.has_others and not is_formal,
        "It may or may not be the special attack.": special is None,
        "It may be talk about an attack.": (
            is_chatty or figures.is_of_another_blow or phrases.ABOUT_AN_ATTACK.search(words)
        ),
    }
    return next((doubt for doubt, holds in doubts.items() if holds), "")


def _total(found: re.Match[str]) -> str:
    """Replaces a correct sum with its total."""
    return found[4] if int(found[1]) + int(found[2] + found[3]) == int(found[4]) else found[0]


def _is_special(words: str) -> bool | None:
    """Whether this is the special attack. None if the post mentions one ambiguously."""
    said: set[bool | None] = {False}
    for sentence in filter(phrases.SPECIAL.search, phrases.SENTENCE.findall(words)):
        if not phrases.SPECIAL_NOT_USED.search(sentence):
            is_used = phrases.SPECIAL_USED.search(sentence.strip())
            said.add(True if is_used and not phrases.ANOTHER_SPECIAL.search(sentence) else None)
    return None if None in said else True in said
