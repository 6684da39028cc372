"""Normalises a post's text and spelling, so that the reader needs few patterns."""

import html
import re
from collections.abc import Iterable
from hashlib import sha256

from jimothy.nationstates import names

LEFT_OUT = re.compile(r"\[(/?)(?:quote|strike|s)(?:=[^\[\]]{0,80})?]", re.IGNORECASE)
QUOTED_LINE = re.compile(r"(?:^|(?<=\[pre]))[ \t]{0,8}(?:>|&gt;).*", re.MULTILINE)
ANY_TAG = re.compile(r"\[[^\[\]]{0,300}]")
NATION_TAG = re.compile(r"\[nation(?:=[^\[\]]{0,40})?]([^\[\]]{1,60})\[/nation]", re.IGNORECASE)
SHORT_TAG = re.compile(r"\[nation=([^\[\]]{1,40})](?![^\[\]]{1,60}\[/nation])", re.IGNORECASE)
QUOTED_NATION = re.compile(r"\[quote=([^\[\];]{1,40})[;\]]", re.IGNORECASE)
BLOCK_TAG = re.compile(r"\[/?(?:\*|list|box|spoiler|hr|tr|table|pre|align)(?:=[^\[\]]{0,80})?]")
OTHER_TAG = re.compile(r"\[/?(?:b|i|u|su[bp]|colou?r|size|url|region|font)(?:=[^\[\]]{0,300})?]")
POSTER, ENEMY, SOMEONE = "we", "you", "someone"

UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
UNITS += " fifteen sixteen seventeen eighteen nineteen"
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
VALUES = {word: n for n, word in enumerate(UNITS.split())}
VALUES |= {word: 20 + 10 * n for n, word in enumerate(TENS.split())}
COMPOUND = rf"({'|'.join(TENS.split())})[- ]?({'|'.join(UNITS.split()[1:10])})"
PRONOUN = r"one\b(?! (?:more )?(?:damage|dmg|hp|hit ?point|health|point))"  # as in "a good one"
NUMBER_WORD = re.compile(rf"\b(?!{PRONOUN})(?:{COMPOUND}|({'|'.join(VALUES)}))\b")
SPELLINGS = [
    (re.compile(pattern), spelling)
    for pattern, spelling in {
        r"https?://\S+|\[/?t[dh]]|_|(?<= )[:<x]3\b": " ",
        r"[\u2018\u2019`]": "'",
        r"[“”]": '"',
        r"[–—−]": "-",
        r"→|➡|[-=]{1,2}>": " > ",
        r"[*_~]{2,}|[\ufe0f\u200b]": "",
        r"(?<=\d)(?=[a-z]{2})(?!st|nd|rd|th)": " ",
        r"(?:(?<=hp)|(?<=dmg)|(?<=for))(?=\d)": " ",
        r"\b(\d{1,3}) \(\1\)": r"\1",
        r"\ba single point of\b": "1",
        r"\blife(?= ?[:=])": "hp",
        r"[^\S\n]+": " ",
        r"\bd(?=[ade]{0,2}[mg])(?=[a-z]{0,4}m)(?=[a-z]{0,5}g)[adegim]{2,6}(?<!ed)s?\b": "damage",
        r"\b(?:hit ?-?po?i?nts?|(?:health|life) po?i?nts?|he[al]{1,2}th|hps?|h\.p\.?)(?!\w)": "hp",
        r"\b(?:cur{1,3}[ae]?n?t|currnet|crr?ent|curr?\.?) ?(?:hp|h[a-z])\b": "current hp",
        r"[❤♥💚💙💜💛🖤]": " hp ",
        r"\bhp {1,2}(?=(?:\d{1,3} |current )?hp\b)": "",
        r"\bsp(?:[ceia]{2,4}l{1,2}|ec(?= at))s?\b": "special",
        r"\b(?:u|ya|ye)\b": "you",
        r"\b(?:ur|yer|yr)\b": "your",
        r" {2,}": " ",
    }.items()
]


def own_words(text: str) -> str:
    """The text without quotations or strikeouts. An unclosed quotation runs to the end."""
    kept, depth, start = [], 0, 0
    for tag in LEFT_OUT.finditer(text):
        if not depth:
            kept.append(text[start : tag.start()] + "\n" * ("quote" in tag[0].lower()))
        depth, start = max(depth + (-1 if tag[1] else 1), 0), tag.end()
    words = "".join([*kept, "" if depth else text[start:]])
    unquoted = QUOTED_LINE.sub("", words)
    is_a_printout = not re.search(r"\w", ANY_TAG.sub("", unquoted))  # every line starts with >
    return (words if is_a_printout else unquoted).strip()


def plain(text: str, poster: str = "", others: Iterable[str] = ()) -> str:
    """Replaces names with pronouns, since a name may contain digits or say whose HP is given."""
    pronouns = dict.fromkeys(others, ENEMY) | ({poster: POSTER} if poster else {})
    text = html.unescape(own_words(text)).lower()
    for tag in (SHORT_TAG, NATION_TAG):
        text = tag.sub(lambda it: pronouns.get(names.to_id(it[1]), SOMEONE), text)
    text = OTHER_TAG.sub("", BLOCK_TAG.sub("\n", text))
    for nation in sorted(filter(_is_safe_untagged, pronouns), key=len, reverse=True):
        text = _name_pattern(nation).sub(pronouns[nation], text)
    text = NUMBER_WORD.sub(lambda it: str(sum(VALUES[word] for word in it.groups() if word)), text)
    for pattern, spelling in SPELLINGS:
        text = pattern.sub(spelling, text)
    return text


def fingerprint(nation: str, text: str) -> str:
    """A hash that is the same whether or not the post was copied with its tags."""
    letters = re.sub(r"[^a-z0-9]", "", _untagged(text).lower())
    return sha256(f"{nation}:{letters}".encode()).hexdigest()[:32]


def excerpt(text: str, most: int, *, is_taken_down: bool) -> str:
    """Shortens a post by cutting its middle, since the figures are usually at the end."""
    if is_taken_down:
        return "(Taken down on NationStates.)"
    words = _untagged(text).strip()
    return words if len(words) <= most else f"{words[: most // 2]} … {words[-most // 2 :]}"


def _untagged(text: str) -> str:
    return ANY_TAG.sub("", SHORT_TAG.sub(r"\1", html.unescape(own_words(text))))


def addressed(text: str) -> list[str]:
    """The IDs of the nations that it tags, or else of those that it quotes."""
    words = own_words(text)
    found = NATION_TAG.findall(words) + SHORT_TAG.findall(words) or QUOTED_NATION.findall(text)[:1]
    return list(dict.fromkeys(names.to_id(name) for name in found if names.is_valid(name)))


def named_among(text: str, nations: Iterable[str]) -> list[str]:
    """The `nations` that the post names in its own words, or else those that it quotes."""
    words, found = own_words(text).lower(), []
    for nation in (nations := sorted(nations, key=len, reverse=True)):
        words, times = (
            _name_pattern(nation).subn(" ", words) if _is_safe_untagged(nation) else (words, 0)
        )
        found += [nation] * bool(times)
    return found or [nation for nation in addressed(text) if nation in nations]


def _is_safe_untagged(nation: str) -> bool:
    """False for a name such as 07 or Damage, which counts as a name only inside a tag."""
    return not re.fullmatch(r"[\d_-]+|.{1,2}|damage|dmg|special|current|health|you", nation)


def _name_pattern(nation: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){re.escape(nation).replace('_', '[ _]')}(?!\w)")
