"""Parses a stat block in free text. A value that is missing or contradictory is None."""

import html
import re
from dataclasses import dataclass
from typing import TypeVar

LONGEST = 20_000
T = TypeVar("T")

LABELS = {
    "level": r"level|lvl|lv",
    "modifier": r"(?:(?:damage|dmg) ?)?(?:modifier|mod|bonus)",
    "max_hp": r"(?:max(?:imum)?\.? ?|total )?(?:hp|hit ?points?|health)(?: \(?max(?:imum)?\)?)?",
    "association": r"(?:(?:battle )?association|battle assoc\.?|ba)(?: member(?:ship)?| status)?",
    "advanced": r"(?:advanced|adv\.?) combat(?: user| status)?|advanced",
}
YES = r"yes|y|true|on|member|joined|enabled|active|in use|used|✓|✔|✅|1"
NO = r"no|n|false|off|not|non|none|nope|n/a|disabled|inactive|suspended|left|✗|✘|❌|0"
GAP = r"[ :=?.–—]*(?:- )?(?:is |of )?"
WHOLE = r"([0-9]{1,4})(?![0-9]|[.,][0-9]| ?[-–] ?[0-9])"
NUMBER_FIRST = rf"\+?([0-9]{{1,4}}) ?({LABELS['level']}|{LABELS['modifier']}|{LABELS['max_hp']})\b"
ALL_NUMBER_FIRST = re.compile(rf"^(?:{NUMBER_FIRST} ?){{2,3}}$", re.MULTILINE)
NEGATION = r"(?:\b(?:not|no|non|never|left|former|stopped|quit)|n['’]t)\b(?:[a-z ]|-(?! ))*$"
NO_MODIFIER = re.compile(rf"\b(?:{LABELS['modifier']}){GAP}(?:none|n/a)|\bno {LABELS['modifier']}")
ANY_LABEL = "|".join(LABELS.values())
NOT_THE_MAXIMUM = re.compile(r"current (?:hp|hit ?points?|health)[ :=]*[0-9]+(?![0-9]| ?/)")


@dataclass(frozen=True)
class Reading:
    level: int | None
    max_hp: int | None
    modifier: int | None
    association: bool | None
    advanced: bool | None


def read(text: str) -> Reading:
    text = NOT_THE_MAXIMUM.sub(";", _flattened(text[:LONGEST]))
    # In "35 HP 0 modifier", the 0 is not the HP.
    text = ALL_NUMBER_FIRST.sub(lambda line: re.sub(NUMBER_FIRST, r"\2 \1;", line[0]), text)
    numbers: dict[str, set[int]] = {}
    # A number that follows its label is taken out first, so the next label cannot claim it.
    for name, before in (("level", ""), ("modifier", r"\+?"), ("max_hp", r"(?:[0-9]+ ?/ ?)?")):
        pattern = re.compile(rf"\b(?:{LABELS[name]}){GAP}{before}{WHOLE}")
        numbers[name] = {int(found) for found in pattern.findall(text)}
        text = pattern.sub(";", text)
    for name, found in numbers.items():
        leading = rf"(?<![-−0-9.,]){WHOLE}(?:st|nd|rd|th)? ?(?:{LABELS[name]})\b"
        found.update(() if found else map(int, re.findall(leading, text)))
    if NO_MODIFIER.search(text):
        numbers["modifier"].add(0)
    return Reading(
        level=_only(numbers["level"]),
        max_hp=_only(numbers["max_hp"]),
        modifier=_only(numbers["modifier"]),
        association=_flag(LABELS["association"], text),
        advanced=_flag(LABELS["advanced"], text),
    )


def yes_or_no(word: str) -> bool | None:
    for pattern, answer in ((NO, False), (f"{YES}|x", True)):
        if re.fullmatch(pattern, word.strip().lower()):
            return answer
    return None


def _flag(label: str, text: str) -> bool | None:
    answers = set()
    for clause in re.split(r"[\n;,]|\.\s|\band\b|\bbut\b| [-–—] (?=uses?\b)", text):
        if not (found := re.search(rf"\b(?:{label})\b", clause)):
            continue
        before, after = clause[: found.start()], clause[found.end() :]
        if answer := re.match(rf"{GAP}(?:({NO})|{YES})(?![\w/])", after):
            answers.add(not answer[1])
        elif re.search(NEGATION, before):
            answers.add(False)
        elif after.strip(" .!") == "" and (
            found[0].endswith("member")
            or re.search(r"\b(?:member|uses?|using|in|on)\b[a-z ]*$", before)
        ):
            answers.add(True)
    return _only(answers)


def _only(values: set[T]) -> T | None:
    return next(iter(values)) if len(values) == 1 else None


def _flattened(text: str) -> str:
    """Lower case with no markup, and each table turned into "label: value" lines."""
    text = html.unescape(text).lower()
    text = re.sub(r"\s{0,20}\[/?t[dh](?:=[^\]\n]{0,40})?]\s{0,20}", "|", text)
    text = re.sub(r"\[/?(?:tr|table|hr|\*)(?:=[^\]\n]{0,40})?]", "\n", text)
    text = re.sub(r"\[/?[a-z-]{1,20}(?:=[^\]\n]{0,200})?]|[*_`]", "", text)
    rows = [
        [" ".join(cell.split()) for cell in re.split(r"[|\t]", line) if cell.strip(" -:")]
        for line in text.splitlines()
    ]
    rows = [row for row in rows if row]
    lines = []
    while rows:
        row = rows.pop(0)
        labels = sum(bool(re.fullmatch(f"(?:{ANY_LABEL})[:?]?", c)) for c in row)
        if labels * 2 > len(row) and rows and len(rows[0]) == len(row) and _is_values(rows[0]):
            lines += [f"{label}: {value}" for label, value in zip(row, rows.pop(0), strict=True)]
        else:
            lines.append(" ".join(row) if labels else "; ".join(row))
    return "\n".join(lines)


def _is_values(row: list[str]) -> bool:
    return not any(re.search(rf"\b(?:{ANY_LABEL})\b", cell) for cell in row)
