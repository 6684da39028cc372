"""`broadside audit`: check a war from its message board's posts, with no database or network."""

import argparse
import json
from pathlib import Path

from board.referee import Refusal
from jimothy.importing import rosters, text_files
from jimothy.nationstates import names
from jimothy.rmb.reader import audit, split_paste
from jimothy.rules.house_rules import HouseRules
from jimothy.rules.readings import LineUp
from jimothy.rules.state import Nation

MISTAKEN, UNREADABLE = 1, 2


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="broadside audit", description="Check a Jimothy war, and print a line of JSON."
    )
    parser.add_argument("file", type=Path, metavar="FILE", help="the posts, as text or XML")
    parser.add_argument("--roster", type=Path, required=True, help="the nations at war")
    given = parser.parse_args(arguments)
    try:
        line_up = _line_up(_text_of(given.roster))
        messages = split_paste.split(_text_of(given.file), line_up)
        checked = audit.of_a_paste(messages, line_up, HouseRules())
        why_empty = audit.why_no_war(messages, checked)
        if not checked.steps:
            raise Refusal(why_empty)
    except Refusal as refusal:
        print(json.dumps({"error": str(refusal)}))
        return UNREADABLE
    print(json.dumps(checked.as_json() | ({"note": why_empty} if why_empty else {})))
    return MISTAKEN if checked.mistakes else 0


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return text_files.read(file, path)
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from error


def _line_up(text: str) -> LineUp:
    """Reads a roster, and puts each nation on a side of its own."""
    roster = rosters.read(text)
    if roster.faults or len(roster.rows) < 2:
        raise Refusal(" ".join(roster.faults) or "The roster must name two or more nations.")
    return {
        names.to_id(row.name): Nation(
            name=row.name, side=side, advanced=row.advanced, **vars(row.block)
        )
        for side, row in enumerate(roster.rows, start=1)
    }
