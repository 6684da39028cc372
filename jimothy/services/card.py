"""The stat block as a picture, which is the one form that stays current on NationStates."""

import hashlib
import textwrap
from functools import cache as remembered
from io import BytesIO

from django.contrib.staticfiles import finders
from django.core.cache import cache
from PIL import Image, ImageDraw, ImageFont, ImageOps
from resvg_py import svg_to_bytes

from board.locks import unless_busy
from board.web import faces
from jimothy.models import Nation
from jimothy.services import sharing

DESIGN = 2  # raise it when the design changes, so that stored cards are rendered again
WIDTH, HEIGHT = 800, 420
MARGIN = 48
FLAG = (156, 104)
PAPER, INK, FADED, RULE, RED = "#fffbf0", "#211c16", "#5f5647", "#cbbfa5", "#a8261c"
KEPT_FOR = 90 * 24 * 3600


def fingerprint(nation: Nation) -> str:
    shown = (DESIGN, sharing.facts(nation), nation.picture_id)
    return hashlib.sha256(repr(shown).encode()).hexdigest()[:24]


def png(nation: Nation) -> bytes:
    """Rendered once for each change, whichever process is asked."""
    key, wanted = f"card:{nation.pk}", fingerprint(nation)
    stored: tuple[str, bytes] | None = cache.get(key)
    if stored is None or stored[0] != wanted:
        stored = (wanted, render(nation))
        with unless_busy():
            cache.set(key, stored, KEPT_FOR)
    return stored[1]


def render(nation: Nation) -> bytes:
    image = Image.new("RGB", (WIDTH, HEIGHT), PAPER)
    pen = ImageDraw.Draw(image)
    for inset, weight in ((8, 4), (17, 1)):
        pen.rectangle((inset, inset, WIDTH - 1 - inset, HEIGHT - 1 - inset), None, INK, weight)
    _flag(image, nation)
    left = MARGIN + FLAG[0] + 28
    room = WIDTH - MARGIN - left
    origin = f"Of {nation.region}" + (" · verified" if nation.verified else "")
    _write(pen, (left, 56), origin, 21, room, RED)
    _write(pen, (left, 97), nation.name, 54, room, INK)
    title = nation.full_name if _has_every_letter(nation.full_name) else ""
    for row, line in enumerate(textwrap.wrap(title, 62)[:2]):
        _write(pen, (left, 142 + 21 * row), line, 19, room, FADED)
    _figures(pen, nation)
    buffer = BytesIO()
    image.save(buffer, "PNG", optimize=True)
    return buffer.getvalue()


def _flag(image: Image.Image, nation: Nation) -> None:
    centre = (MARGIN + FLAG[0] // 2, MARGIN + FLAG[1] // 2)
    if picture := nation.fetched_flag or nation.uploaded_flag:
        data = bytes(picture.data)
    else:
        data = svg_to_bytes(faces.flag(faces.seed_of(nation.name)), skip_system_fonts=True)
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
        _write(pen, (x + column // 2, top + 50), value, 66, column - 20, RED, "mm")
        _write(pen, (x + column // 2, bottom - 24), label, 18, column - 12, FADED, "mm")
    badges = {"Battle Association": nation.in_association, "Advanced combat": nation.advanced}
    for place, (label, on) in enumerate(badges.items()):
        x, width = MARGIN + (2 * column + 8) * place, 2 * column - 8
        pen.rectangle((x, 336, x + width, 378), RED if on else None, RED if on else FADED)
        words = f"{label}: {'yes' if on else 'no'}"
        _write(pen, (x + width // 2, 357), words, 21, width, PAPER if on else FADED, "mm")


def _write(
    pen: ImageDraw.ImageDraw,
    at: tuple[int, int],
    text: str,
    size: int,
    room: int,
    colour: str,
    anchor: str = "lm",
) -> None:
    """As large as `size`, or as large as fits."""
    while size > 6 and _font(size).getlength(text) > room:
        size -= 1
    pen.text(at, text, colour, _font(size), anchor)


def _has_every_letter(text: str) -> bool:
    """The font is Latin only, and shows any other letter as a gap."""
    return all(_font(19).getmask(letter).getbbox() for letter in set(text) if letter.isalpha())


@remembered
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(str(finders.find("fonts/young-serif-card.ttf")), size)
