"""Turns an .xlsx or .ods file into the rows that pasting its sheet would give."""

import csv
import io
import re
import zlib
from collections.abc import Iterator
from zipfile import BadZipFile, ZipFile

from lxml import etree
from python_calamine import CalamineError, CalamineWorkbook

from board.referee import Refusal, listed
from jimothy.importing.rosters import HEADINGS_WITHIN, MOST_ROWS

MOST_UNPACKED_MB = 10
LAST_ROW, LAST_COLUMN = MOST_ROWS + HEADINGS_WITHIN, 100
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
UNREADABLE = (
    BadZipFile,
    zlib.error,
    EOFError,
    CalamineError,
    etree.XMLSyntaxError,
    ValueError,
    RuntimeError,
)
PARSER = etree.XMLParser(resolve_entities=False)


def as_text(content: bytes) -> str:
    try:
        _check_size(ZipFile(io.BytesIO(content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = {name: book.get_sheet_by_name(name) for name in book.sheet_names}
    except UNREADABLE as error:
        raise Refusal("That file is damaged, or is not an .xlsx or .ods workbook.") from error
    filled = {name: sheet for name, sheet in sheets.items() if sheet.height}
    if len(filled) > 1:
        raise Refusal(
            f"That workbook has rows in several sheets: {listed(filled)}. "
            "Paste the one that is the roster, or save it alone."
        )
    text = io.StringIO()
    for sheet in filled.values():
        rows = sheet.to_python(skip_empty_area=False)
        csv.writer(text, "excel-tab").writerows(map(_as_shown, row) for row in rows)
    return text.getvalue()


def _as_shown(cell: object) -> object:
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def _check_size(archive: ZipFile) -> None:
    """Calamine allocates every cell up to the last, so one distant cell could take gigabytes."""
    if sum(each.file_size for each in archive.infolist()) > MOST_UNPACKED_MB * 2**20:
        raise Refusal(f"A workbook is at most {MOST_UNPACKED_MB} MB once unpacked.")
    for name in archive.namelist():
        if name.endswith(".xml") and (name == "content.xml" or "worksheets/" in name):
            root = etree.fromstring(archive.read(name), PARSER)
            for row, column in _in_ods(root) if name == "content.xml" else _in_xlsx(root):
                if row > LAST_ROW or column > LAST_COLUMN:
                    raise Refusal(
                        f"That sheet has something in row {row:,}, column {column:,}. "
                        f"A roster ends by row {LAST_ROW:,} and column {LAST_COLUMN}."
                    )


def _in_xlsx(root: etree._Element) -> Iterator[tuple[int, int]]:
    for cell in root.iter("{*}c"):
        if len(cell) and (found := re.fullmatch(r"([A-Z]+)(\d+)", cell.get("r", ""))):
            yield int(found[2]), sum(26**i * (ord(c) - 64) for i, c in enumerate(found[1][::-1]))


def _in_ods(root: etree._Element) -> Iterator[tuple[int, int]]:
    for table in root.iter(f"{TABLE}table"):
        row = 0
        for line in table.iter(f"{TABLE}table-row"):
            row, column = row + int(line.get(f"{TABLE}number-rows-repeated", 1)), 0
            for cell in line:
                column += int(cell.get(f"{TABLE}number-columns-repeated", 1))
                if len(cell):
                    yield row, column
