"""Standings for another site: a picture that stays current, and BBCode that shows it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from board.embeds import cards
from board.embeds.cards import FADED, INK, MARGIN, RULE, WIDTH, write
from board.markup import without_brackets
from board.time import now

DESIGN = 1  # raise it when the design changes, so that stored pictures are rendered again
TOP, LINE, COLUMN = 150, 40, 72  # pixels


class Row(NamedTuple):
    place: str
    name: str
    figures: Sequence[object]  # one for each heading


@dataclass(frozen=True)
class Table:
    title: str
    headings: Sequence[str]  # the first is the figure that counts most
    rows: Sequence[Row]
    are_nations: bool = False  # NationStates has a tag for those

    @property
    def fingerprint(self) -> str:
        return cards.fingerprint(DESIGN, self)

    def png(self, key: str) -> bytes:
        return cards.kept(key, self.fingerprint, self._render)

    def _render(self) -> bytes:
        image, pen = cards.framed_sheet(TOP + LINE * max(len(self.rows), 1) + MARGIN)
        left = WIDTH - MARGIN - COLUMN * len(self.headings)
        middles = range(left + COLUMN // 2, WIDTH - MARGIN, COLUMN)
        write(pen, (MARGIN, 72), _legible(self.title), 44, WIDTH - 2 * MARGIN, INK)
        for heading, x in zip(self.headings, middles, strict=True):
            write(pen, (x, TOP - 20), heading, 18, COLUMN, FADED, "mm")
        pen.line((MARGIN, TOP, WIDTH - MARGIN, TOP), INK, 2)
        if not self.rows:
            write(pen, (MARGIN, TOP + LINE // 2), "Nobody yet.", 24, WIDTH, FADED)
        for number, row in enumerate(self.rows):
            y = TOP + LINE * number + LINE // 2
            write(pen, (MARGIN + 34, y), row.place, 20, 40, FADED, "rm")
            write(pen, (MARGIN + 48, y), _legible(row.name), 24, left - MARGIN - 56, INK)
            for x, figure in zip(middles, row.figures, strict=True):
                colour = cards.accent() if x == middles[0] else INK
                write(pen, (x, y), str(figure), 24, COLUMN - 4, colour, "mm")
            pen.line((MARGIN, y + LINE // 2, WIDTH - MARGIN, y + LINE // 2), RULE)
        return cards.as_png(image)

    def bbcode(self, picture: str, page: str) -> str:
        """The image, then a dated copy of the table for readers who cannot see images."""
        return "\n".join(
            [
                f"[img]{picture}[/img]",
                f"[b]{without_brackets(self.title)}[/b]",
                self.as_bbcode_table(),
                f"[i]The picture stays current. The table is as of {now():%d %B %Y}. "
                f"[url={page}]See it all[/url][/i]\n",
            ]
        )

    def as_bbcode_table(self) -> str:
        name = "[nation]{}[/nation]" if self.are_nations else "{}"
        rows: list[Sequence[object]] = [[f"[b]{it}[/b]" for it in ("No.", "Name", *self.headings)]]
        rows += [
            [it.place, name.format(without_brackets(it.name)), *it.figures] for it in self.rows
        ]
        table = "".join(f"[tr]{''.join(f'[td]{cell}[/td]' for cell in row)}[/tr]" for row in rows)
        return f"[table]{table}[/table]"


def _legible(text: str) -> str:
    """Replaces the letters that the Latin-only font lacks."""
    return "".join(each if cards.has_every_letter(each) else "?" for each in text)
