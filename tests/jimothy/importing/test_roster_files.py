import csv
import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from odf import opendocument, table, text
from openpyxl import Workbook

from jimothy.models import Nation

IMPORT = "Import them"
ROWS = [[], [None, "Nation", "Level", "Advanced"], [None, "Icemark", 4, True], [None, 1066, 2]]


def xlsx(rows=ROWS, change=lambda book: None):
    book, file = Workbook(), io.BytesIO()
    book.create_sheet("Empty")
    for row in rows:
        book.active.append(row)
    change(book)
    book.save(file)
    return file.getvalue()


def ods(rows=ROWS, repeated=1):
    book, sheet, file = opendocument.OpenDocumentSpreadsheet(), table.Table(name="A"), io.BytesIO()
    for row in rows:
        sheet.addElement(line := table.TableRow(numberrowsrepeated=repeated))
        for value in row or [None]:
            kind = (
                {"valuetype": "float", "value": value}
                if type(value) is int
                else {"valuetype": "string"}
            )
            line.addElement(cell := table.TableCell(**({} if value is None else kind)))
            if value is not None:
                cell.addElement(text.P(text=str(value)))
    sheet.addElement(rest := table.TableRow(numberrowsrepeated=1_048_000))  # as LibreOffice pads it
    rest.addElement(table.TableCell(numbercolumnsrepeated=1024))
    book.spreadsheet.addElement(sheet)
    book.save(file)
    return file.getvalue()


def zipped(content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", content)
    return file.getvalue()


def upload(governor, content):
    return governor.get("/jimothy/roster/").submit("Preview", file=SimpleUploadedFile("r", content))


@pytest.mark.parametrize("saved", [xlsx, ods])
def test_a_workbook_moves_in(governor, saved):
    upload(governor, saved()).submit(IMPORT)
    nations = Nation.objects.values_list("name", "level", "advanced")
    assert list(nations) == [("1066", 2, False), ("Icemark", 4, True)]


def with_a_damaged_sheet(book):
    name = b"xl/worksheets/sheet1.xml"
    start = book.index(name) + len(name)
    return book[:start] + b"\xff" * 8 + book[start + 8 :]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (lambda: xlsx(change=lambda book: book["Empty"].append(["Old", 3])), "several sheets"),
        (lambda: xlsx(change=lambda book: book.active.cell(900_000, 16_000, 1)), "row 900,000"),
        (lambda: ods(repeated=100_000), "ends by row 2,020"),
        (lambda: zipped(b" " * 11 * 2**20), "10 MB once unpacked"),
        (lambda: zipped(b"A letter"), "not an .xlsx or .ods"),
        (lambda: xlsx()[:500], "damaged"),
        (lambda: with_a_damaged_sheet(xlsx()), "damaged"),
        (lambda: "Alpha,3".encode("utf-16")[:-1], "not text"),
        (lambda: b"Nation,Name,Level\nAlpha,Joe,3", "“Nation” and “Name” mean the same"),
        (lambda: b"Nation,Level,Bonus,Mod\nAlpha,3,2,0", "“Bonus” and “Mod” mean the same"),
        (lambda: b"Nation,HP\nAlpha,30", "row 1 have no Level column"),
        (lambda: b"Country,Level\nAlpha,3", "row 1 have no Nation column"),
        (lambda: b"Alpha,3\n,4", "Row 2: the nation's name is missing"),
    ],
)
def test_a_sheet_that_is_unclear_or_too_large_changes_nothing(governor, saved, cause):
    page = upload(governor, saved())
    assert (cause in page.error, IMPORT in page) == (True, False), page.error


def test_an_empty_first_column_is_only_a_margin(governor):
    assert upload(governor, b",Alpha,3\n,Beta,4").texts("#rows td:first-child") == ["Alpha", "Beta"]


def test_claim_links_are_copied_or_downloaded_together(governor, officer, tusk):
    page = upload(governor, b"Alpha,3\n-A1,4").submit(IMPORT)
    rows = list(csv.reader(io.StringIO(page.follow("Download them").html)))
    assert [name for name, _ in rows] == ["Nation", "'-A1", "Alpha"]
    assert f"Alpha: {rows[2][1]}" in page.texts("#copy-links")[0]
    assert "Claim Alpha" in tusk.get(rows[2][1])
    assert officer.get("/jimothy/roster/links.csv").status == 403
