"""Reads a region's roster, as a spreadsheet saves or copies it."""

import csv
import io
import re
from dataclasses import dataclass, field
from decimal import Decimal

from board.records import LARGEST_NUMBER
from board.referee import listed
from jimothy.importing.stat_blocks import LABELS, yes_or_no
from jimothy.nationstates import figures, names
from jimothy.rules.stat_block import HIGHEST_LEVEL, StatBlock, fault, with_level

MOST_ROWS = 2000
HEADINGS_WITHIN = 20  # rows from the top
LONGEST = 500_000
COLUMNS = LABELS | {
    "name": r"(?:nation ?)?name|nations?",
    "level": rf"(?:current )?(?:{LABELS['level']})",
    "region": r"region",
    "wins": r"(?:wars? )?(?:wins?|won)|victories|w",
    "losses": r"(?:wars? )?(?:loss(?:es)?|lost)|defeats|l",
    "record": r"record|w(?:ins?)? ?[-–/] ?l(?:oss(?:es)?)?",
    "defense_forces": r"defen[cs]e(?: forces?)?(?: score)?|df",
}
BLANK = ("", "-", "–", "—")
ORDER = (
    *("name", "level", "max_hp", "modifier", "association", "advanced", "region"),
    *("wins", "losses", "defense_forces"),
)
MOST_WARS = 100_000


@dataclass(frozen=True)
class Row:
    number: int
    name: str
    block: StatBlock
    association: bool
    advanced: bool
    region: str
    wins: int
    losses: int
    defense_forces: Decimal | None


@dataclass
class Roster:
    rows: list[Row] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # headings that were not recognised


def read(text: str) -> Roster:
    """With no row of headings, the columns are taken to be in ORDER."""
    if len(text) > LONGEST:
        return Roster(faults=[f"A roster is at most {LONGEST:,} characters."])
    text = text.removeprefix("\ufeff")
    delimiter = max(
        ",;\t|", key=lambda mark: sum(mark in line for line in text.splitlines()) + (mark != ",")
    )
    file = io.StringIO(text, newline=None)
    try:
        table = list(csv.reader(file, delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        return Roster(faults=[f"That is not a table that we can read: {error}."])
    cells = [[" ".join(cell.replace("_", " ").split()) for cell in row] for row in table]
    margin = min((next(i for i, c in enumerate(row) if c) for row in cells if any(row)), default=0)
    cells = [row[margin:] for row in cells]
    try:
        start, columns = _headings(cells)
    except ValueError as error:
        return Roster(faults=[str(error)])
    filled = [(n, row) for n, row in enumerate(cells, start=1) if n > start and any(row)]
    if not 0 < len(filled) <= MOST_ROWS:
        return Roster(faults=[f"A roster has from 1 to {MOST_ROWS:,} nations."])
    headings = zip(cells[start - 1], columns, strict=False) if start else ()
    roster = Roster(unread=[heading for heading, column in headings if heading and not column])
    has_levels = "level" in columns
    first_seen: dict[str, int] = {}
    for number, values in filled:
        try:
            row = _row(number, dict(zip(columns, values, strict=False)), has_levels)
            if (first := first_seen.setdefault(names.to_id(row.name), number)) != number:
                raise ValueError(f"{row.name} is also in row {first}.")
            roster.rows.append(row)
        except ValueError as error:
            roster.faults.append(f"Row {number}: {error}")
    return roster


def _headings(table: list[list[str]]) -> tuple[int, tuple[str, ...]]:
    """The number of the heading row, which may follow a title, and its column keys."""
    if not any(any(row[1:]) for row in table):  # a list of names, for a region that starts afresh
        number, first = next(((n, row[0]) for n, row in enumerate(table, 1) if any(row)), (0, ""))
        has_heading = re.fullmatch(COLUMNS["name"], first.lower().strip(":?. "))
        return (number if has_heading else 0), ("name",)
    partial = None
    for number, row in enumerate(table[:HEADINGS_WITHIN], start=1):
        columns = tuple(
            next((key for key, label in COLUMNS.items() if re.fullmatch(label, heading)), "")
            for heading in (cell.lower().strip(":?. ") for cell in row)
        )
        if "name" in columns and "level" in columns:
            _check_unambiguous(row, columns)
            return number, columns
        if any(columns) and sum(map(bool, row)) > 1 and not re.search(r"\d", "".join(row)):
            partial = partial or (number, "Level" if "name" in columns else "Nation")
    if partial:
        raise ValueError(f"The headings in row {partial[0]} have no {partial[1]} column.")
    return 0, ORDER


def _check_unambiguous(headings: list[str], columns: tuple[str, ...]) -> None:
    for column in filter(None, columns):
        alike = [f"“{it}”" for it, its in zip(headings, columns, strict=True) if its == column]
        if len(alike) > 1:
            raise ValueError(
                f"The columns {listed(alike)} mean the same here. "
                "Keep the one that counts, and rename or remove the rest."
            )


def _row(number: int, cells: dict[str, str], has_levels: bool) -> Row:
    name, region = cells.get("name", ""), cells.get("region", "")
    if not name:
        raise ValueError("the nation's name is missing.")
    for kind, value in (("nation", name), ("region", region or "home")):
        if not names.is_valid(value):
            raise ValueError(f"“{value}” is not the name of a {kind} on NationStates.")
    level = _whole(cells, "level", HIGHEST_LEVEL) if has_levels else StatBlock().level
    if level is None:
        raise ValueError(f"{name} has no level.")
    block = with_level(level, _whole(cells, "max_hp"), _whole(cells, "modifier"))
    advanced = _flag(cells, "advanced")
    if reason := fault(block, advanced=advanced):
        raise ValueError(f"{name}: {reason}")
    forces = cells.get("defense_forces", "")
    figure = None if forces in BLANK else figures.defense_forces(forces)
    association = _flag(cells, "association")
    return Row(number, name, block, association, advanced, region, *_record(cells), figure)


def _record(cells: dict[str, str]) -> tuple[int, int]:
    """Wins and losses, from their own columns or else from one that has both."""
    if "wins" in cells or "losses" in cells or cells.get("record", "") in BLANK:
        return _whole(cells, "wins", MOST_WARS) or 0, _whole(cells, "losses", MOST_WARS) or 0
    if not (found := re.fullmatch(r"([0-9]{1,5}) ?[-–/] ?([0-9]{1,5})", cells["record"])):
        raise ValueError(f"“{cells['record']}” under record is not wins and losses, such as 5-2.")
    return int(found[1]), int(found[2])


def _whole(cells: dict[str, str], column: str, most: int = LARGEST_NUMBER) -> int | None:
    if (value := cells.get(column, "")) in BLANK:
        return None
    found = re.fullmatch(r"\+?([0-9]{1,7})(?:[.,]00?)?", value)
    if not found or int(found[1]) > most:
        raise ValueError(f"“{value}” under {column} is not a whole number from 0 to {most:,}.")
    return int(found[1])


def _flag(cells: dict[str, str], column: str) -> bool:
    if cells.get(column, "") in BLANK:
        return False
    answer = yes_or_no(cells[column])
    if answer is None:
        raise ValueError(f"“{cells[column]}” under {column} is neither yes nor no.")
    return answer
