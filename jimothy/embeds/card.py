"""Renders a stat block as an image, the only embed that stays current on NationStates."""

import textwrap
from io import BytesIO

from PIL import Image, ImageDraw, ImageOps

from board.embeds import cards
from board.embeds.cards import FADED, INK, MARGIN, PAPER, RULE, write
from board.images import default_avatars
from jimothy.embeds import stat_block
from jimothy.models import Nation

DESIGN = 2  # raise it when the design changes, so that stored cards are rendered again
WIDTH, HEIGHT = cards.WIDTH, 420
FLAG = (156, 104)


def fingerprint(nation: Nation) -> str:
    return cards.fingerprint(DESIGN, stat_block.facts(nation), nation.picture_id)


def png(nation: Nation) -> bytes:
    return cards.kept(f"card:{nation.pk}", fingerprint(nation), lambda: render(nation))


def render(nation: Nation) -> bytes:
    image, pen = cards.framed_sheet(HEIGHT)
    _flag(image, nation)
    left = MARGIN + FLAG[0] + 28
    room = WIDTH - MARGIN - left
    origin = f"Of {nation.region}" + (" · verified" if nation.verified else "")
    write(pen, (left, 56), origin, 21, room, cards.accent())
    write(pen, (left, 97), nation.name, 54, room, INK)
    title = nation.full_name if cards.has_every_letter(nation.full_name) else ""
    for row, line in enumerate(textwrap.wrap(title, 62)[:2]):
        write(pen, (left, 142 + 21 * row), line, 19, room, FADED)
    _figures(pen, nation)
    return cards.as_png(image)


def _flag(image: Image.Image, nation: Nation) -> None:
    centre = (MARGIN + FLAG[0] // 2, MARGIN + FLAG[1] // 2)
    if picture := nation.fetched_flag or nation.uploaded_flag:
        data = bytes(picture.data)
    else:
        data = default_avatars.png("flag", default_avatars.seed_of(nation))
    flag = ImageOps.contain(Image.open(BytesIO(data)).convert("RGBA"), FLAG)
    image.paste(flag, (centre[0] - flag.width // 2, centre[1] - flag.height // 2), flag)


def _figures(pen: ImageDraw.ImageDraw, nation: Nation) -> None:
    top, bottom, column = 186, 316, (WIDTH - 2 * MARGIN) // 4
    figures = {
        "Level": str(nation.level),
        "Maximum HP": str(nation.max_hp),
        "Damage modifier": f"+{nation.modifier}",
        "Won – lost": f"{nation.wins}–{nation.losses}",
    }
    for y in (top, bottom):
        pen.line((MARGIN, y, WIDTH - MARGIN, y), INK, 2)
    for place, (label, value) in enumerate(figures.items()):
        x = MARGIN + column * place
        if place:
            pen.line((x, top + 14, x, bottom - 14), RULE)
        write(pen, (x + column // 2, top + 50), value, 66, column - 20, cards.accent(), "mm")
        write(pen, (x + column // 2, bottom - 24), label, 18, column - 12, FADED, "mm")
    badges = {"Battle Association": nation.in_association, "Advanced combat": nation.advanced}
    for place, (label, on) in enumerate(badges.items()):
        x, width = MARGIN + (2 * column + 8) * place, 2 * column - 8
        colour = cards.accent() if on else None
        pen.rectangle((x, 336, x + width, 378), colour, colour or FADED)
        words = f"{label}: {'yes' if on else 'no'}"
        write(pen, (x + width // 2, 357), words, 21, width, PAPER if on else FADED, "mm")
