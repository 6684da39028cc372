"""Says whether a post is an attack. A wrong reading is far worse than an unclear one."""

import re
from collections import defaultdict
from collections.abc import Iterable
from enum import Enum, auto

from jimothy.message_board import phrases
from jimothy.message_board.plain import plain
from jimothy.rules.readings import Kind, Reading

NEAR = 80  # characters on each side of a figure that can bear on it
MOST_LIKELY = 4


class Role(Enum):
    """What a figure is to its poster."""

    DEALT = auto()
    PLAINLY_DEALT = auto()  # enough to make an attack with no HP beside it
    SUPPOSED = auto()
    UNSURE = auto()
    OWN_HP = auto()
    LIKELY_OWN_HP = auto()  # as in "the realm has 9 HP"
    SOME_HP = auto()
    OTHER = auto()


Figures = dict[Role, set[int]]


def read(text: str, poster: str = "", others: Iterable[str] = ()) -> Reading:
    """`poster` and `others` are the IDs of the nations at war, where they are known."""
    words = phrases.SUM.sub(_total, plain(text, poster, others))
    words = phrases.WORKING.sub(_unless_working, words)
    figures = _figures(words)
    dealt, hp = figures[Role.DEALT], figures[Role.OWN_HP]
    might_attack = dealt or figures[Role.UNSURE] or phrases.CUT_SHORT.search(words)
    has_lost = min(hp, default=1) <= 0 and not dealt
    if not might_attack or has_lost or (not hp and phrases.ABOUT_AN_ATTACK.search(words)):
        return Reading(Kind.TALK)
    special = _is_special(words)
    if doubt := _doubt(words, figures, special):
        return Reading(Kind.UNCLEAR, doubt=doubt)
    return Reading(Kind.ATTACK, min(dealt), min(hp, default=None), bool(special))


def likely(text: str, poster: str = "", others: Iterable[str] = ()) -> list[Reading]:
    """The attacks that it might be, for a person to pick from."""
    words = plain(text, poster, others)
    figures = _figures(phrases.SUM.sub(_total, words))
    hp = min(figures[Role.OWN_HP]) if len(figures[Role.OWN_HP]) == 1 else None
    amounts = sorted(figures[Role.DEALT] | figures[Role.SUPPOSED])
    if figures[Role.UNSURE] or not amounts:
        numbers = (int(each) for each in re.findall(r"\b\d{1,3}\b", words))
        amounts = [each for each in dict.fromkeys([*amounts, *numbers]) if each != hp]
    special = _is_special(words)
    return [
        Reading(Kind.ATTACK, amount, hp, each)
        for amount in amounts[:MOST_LIKELY]
        for each in ((False, True) if special is None else (special,))
    ]


def _figures(words: str) -> Figures:
    figures: Figures = defaultdict(set)
    end = 0
    for found in phrases.FIGURES.finditer(words):
        if way := found.lastgroup:
            number = int(found[way]) if found[way].lstrip("-").isdecimal() else 0
            role, end = _role(found, way, end), found.end()
            is_an_answer = phrases.ANSWERS.search(words, found.start() - NEAR, found.start())
            if role == Role.PLAINLY_DEALT and is_an_answer:
                figures[Role.DEALT].clear()  # those were the enemy's
            figures[role].add(number)
    figures[Role.DEALT] |= figures[Role.PLAINLY_DEALT]
    is_past = re.search(rf"{phrases.DEALT} \d", words)
    is_sure = not (figures[Role.OWN_HP] or figures[Role.SOME_HP] or is_past)
    is_sure &= bool(figures[Role.PLAINLY_DEALT]) or not phrases.CHATTY.search(words)
    figures[Role.OWN_HP if is_sure else Role.SOME_HP] |= figures[Role.LIKELY_OWN_HP]
    return figures


def _doubt(words: str, figures: Figures, special: bool | None) -> str:
    hp, is_chatty = figures[Role.OWN_HP], phrases.CHATTY.search(words)
    unread = phrases.FIGURES.sub("\0", words)
    may_hold_hp = "" if hp else unread.partition("\0")[2]
    has_unread_hp = figures[Role.SOME_HP] or phrases.TRACE_OF_HP.search(unread)
    is_a_blow = figures[Role.PLAINLY_DEALT] or (
        phrases.ENDS_IN_DAMAGE.search(words) and not phrases.EXCLAIMS.search(words)
    )
    doubts = {
        "It gives no one figure for its damage.": (
            len(figures[Role.DEALT]) != 1 or figures[Role.UNSURE]
        ),
        "It gives no one figure for its own HP.": len(hp) > 1 or (not hp and has_unread_hp),
        "It has a number that may be a second thought.": (
            any(not it["explained"] for it in phrases.LOOSE_NUMBER.finditer(may_hold_hp))
            or phrases.SECOND_THOUGHTS.search(unread)
        ),
        "It may or may not be the special attack.": special is None,
        "It may be talk about an attack.": (
            phrases.ABOUT_AN_ATTACK.search(words)
            or (phrases.IN_PASSING.search(words) and not (hp and figures[Role.PLAINLY_DEALT]))
            or min(hp, default=1) <= 0
            or (hp and is_chatty and not phrases.HP_AS_IN_AN_ATTACK.search(words))
        ),
        "It gives damage but no HP, and may be talk.": not hp
        and (is_chatty or phrases.A_LITTLE_CHATTY.search(words) or not is_a_blow),
    }
    return next((doubt for doubt, holds in doubts.items() if holds), "")


def _total(found: re.Match[str]) -> str:
    """A sum gives way to its total. One that does not add up gives both, and so is unclear."""
    if found["after"]:
        return found["after"] + " hp" * ("hp" in found[0])
    terms = found["terms"] or found["addends"]
    added = sum(int(each) for each in re.findall(r"\d{1,4}", terms))
    total = found["total"] or str(added)
    if not re.search(r"[-x*×/÷.,]", re.sub("[a-z]{2,}", "", terms)) and added != int(total):
        return f"{added} or {total}"
    unit = next((f" {each}" for each in ("hp", "damage") if each in terms.split()), "")
    return total if found.string.startswith(unit, found.end()) else total + unit


def _unless_working(found: re.Match[str]) -> str:
    """Brackets after a figure mostly show how it was reached."""
    return found[0] if re.search("hp|special", found[0]) else ""


def _around(text: str, start: int, end: int, since: int = 0) -> tuple[str, str, bool]:
    """Its sentence's words before and after it, and whether they ask a question."""
    before = phrases.BREAK.split(text[max(start - NEAR, since) : start])[-1]
    rest = text[end : end + NEAR]
    after = phrases.BREAK.split(rest)[0]
    return before, after, rest[len(after) :].startswith("?") and not re.search("[,(;]", after)


def _role(found: re.Match[str], way: str, since: int) -> Role:
    start = found.start() if way.endswith(("labelled", "nearby")) else found.start(way)
    before, after, is_asked = _around(found.string, start, found.end(), since)
    if way.startswith("hp"):
        return _whose_hp(way, before, after)
    if (
        way in ("taken", "felt")
        or phrases.TAKEN_BEFORE.search(before)
        or phrases.TAKEN_AFTER.search(after)
    ):
        return Role.OTHER
    if way.startswith("unsure") or (is_asked and since) or phrases.QUALIFIED_AFTER.search(after):
        return Role.UNSURE
    sentence = _around(found.string, start, start)[0]
    if is_asked or phrases.SUPPOSED.search(sentence) or phrases.SUPPOSED_AFTER.search(after):
        return Role.SUPPOSED
    is_plain = way != "damage_bare" and phrases.DEALING.search(before)
    return Role.PLAINLY_DEALT if is_plain or found[0].startswith("damage:") else Role.DEALT


def _whose_hp(way: str, before: str, after: str) -> Role:
    if way.startswith("hp_bare"):
        return Role.OWN_HP
    if phrases.THEIRS_BEFORE.search(before) or phrases.THEIRS_AFTER.search(after):
        return Role.OTHER
    ours = phrases.OURS.search(before)
    is_ours = ours and not re.search(r"\b(?:you|someone)", ours[0])
    if is_ours or phrases.ALONE.search(before):
        return Role.OWN_HP
    return Role.SOME_HP if phrases.MAYBE_THEIRS.search(before) else Role.LIKELY_OWN_HP


def _is_special(words: str) -> bool | None:
    """None if the word is there, and nothing near it says whether this is the one."""
    said = set()
    for found in phrases.SPECIAL.finditer(words):
        is_used = _is_used(*_around(words, *found.span()))
        said.add(
            None if is_used and phrases.AS_AN_ADJECTIVE.match(words, found.start()) else is_used
        )
    return True if True in said else None if None in said else False


def _is_used(before: str, after: str, is_asked: bool) -> bool | None:
    if phrases.HELD_BACK_BEFORE.search(before) or phrases.HELD_BACK_AFTER.search(after):
        return False
    is_another = phrases.ANOTHER_TIME_BEFORE.search(before) or phrases.ANOTHER_TIME_AFTER.search(
        after
    )
    if is_asked or is_another:
        return None
    if phrases.USED_AFTER.search(after):
        return True
    is_a_heading = phrases.HEADING_BEFORE.search(before) and phrases.HEADING_AFTER.search(after)
    is_used = is_a_heading or phrases.USED_BEFORE.search(before)
    return True if is_used and not phrases.STANDING_BY.search(after) else None
