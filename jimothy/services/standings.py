"""The top of a region's ladder, for a dispatch: a picture that stays current, and a table."""

from collections.abc import Sequence
from typing import NamedTuple

from django.conf import settings
from django.urls import reverse

from board.markup import without_brackets
from board.time import now
from jimothy.models import Region
from jimothy.services import printing
from jimothy.services.printing import FADED, INK, MARGIN, RED, RULE, WIDTH, write

DESIGN = 1  # raise it when the design changes, so that stored pictures are rendered again
MOST = 20
TOP, LINE = 150, 40  # pixels
COLUMNS = {"Level": 500, "HP": 574, "Mod": 642, "W–L": 716}  # the middle of each


class Rung(NamedTuple):
    name: str
    figures: tuple[str, ...]  # one for each column


def top_of(region: Region) -> list[Rung]:
    rows = region.nations.ladder().values_list(
        "name", "level", "max_hp", "modifier", "wins", "losses"
    )
    return [
        Rung(name, (str(level), str(hp), f"+{modifier}", f"{wins}–{losses}"))
        for name, level, hp, modifier, wins, losses in rows[:MOST]
    ]


def fingerprint(region: Region, rungs: Sequence[Rung]) -> str:
    return printing.fingerprint(DESIGN, region.name, rungs)


def png(region: Region, rungs: Sequence[Rung]) -> bytes:
    return printing.kept(
        f"ladder:{region.pk}", fingerprint(region, rungs), lambda: _render(region, rungs)
    )


def _render(region: Region, rungs: Sequence[Rung]) -> bytes:
    image, pen = printing.framed_sheet(TOP + LINE * max(len(rungs), 1) + MARGIN)
    write(pen, (MARGIN, 72), f"The ladder of {region}", 44, WIDTH - 2 * MARGIN, INK)
    for heading, x in COLUMNS.items():
        write(pen, (x, TOP - 20), heading, 18, 70, FADED, "mm")
    pen.line((MARGIN, TOP, WIDTH - MARGIN, TOP), INK, 2)
    if not rungs:
        write(pen, (MARGIN, TOP + LINE // 2), "No nation yet.", 24, WIDTH, FADED)
    for place, rung in enumerate(rungs):
        y = TOP + LINE * place + LINE // 2
        write(pen, (MARGIN + 30, y), str(place + 1), 20, 30, FADED, "rm")
        write(pen, (MARGIN + 48, y), rung.name, 24, 360, INK)
        for (heading, x), figure in zip(COLUMNS.items(), rung.figures, strict=True):
            write(pen, (x, y), figure, 24, 68, RED if heading == "Level" else INK, "mm")
        pen.line((MARGIN, y + LINE // 2, WIDTH - MARGIN, y + LINE // 2), RULE)
    return printing.as_png(image)


def dispatch(region: Region, rungs: Sequence[Rung]) -> str:
    """The table is for readers who cannot see the picture, and says how old it is."""
    page = settings.SITE_URL + region.get_absolute_url()
    rows = [[f"[b]{heading}[/b]" for heading in ("No.", "Nation", *COLUMNS)]] + [
        [str(place), f"[nation]{without_brackets(rung.name)}[/nation]", *rung.figures]
        for place, rung in enumerate(rungs, start=1)
    ]
    table = "".join(f"[tr]{''.join(f'[td]{cell}[/td]' for cell in row)}[/tr]" for row in rows)
    return "\n".join(
        [
            f"[img]{settings.SITE_URL}{reverse('jimothy:ladder_png', args=[region.slug])}[/img]",
            f"[b]The ladder of {without_brackets(region.name)}[/b]",
            f"[table]{table}[/table]",
            f"[i]The picture stays current. The table is as of {now():%d %B %Y}. "
            f"[url={page}]The whole ladder[/url][/i]\n",
        ]
    )
