"""Drawing and caching helpers for the PNG images that other sites embed."""

import hashlib
from collections.abc import Callable
from functools import lru_cache
from io import BytesIO

from django.contrib.staticfiles import finders
from django.core.cache import cache
from PIL import Image, ImageDraw, ImageFont

from accounts import site_settings
from board import identity, site_cache
from board.locks import unless_busy

WIDTH, MARGIN = 800, 48
PAPER, INK, FADED, RULE, RED = "#fffbf0", "#211c16", "#5f5647", "#cbbfa5", "#a8261c"
KEPT_FOR = 90 * 24 * 3600


def accent() -> str:
    return identity.accent(otherwise=RED)


def fingerprint(*shown: object) -> str:
    return hashlib.sha256(repr((shown, accent(), _credit())).encode()).hexdigest()[:24]


def _credit() -> str:
    name = site_settings.current().own_name
    return name if has_every_letter(name) else ""


def kept(key: str, wanted: str, render: Callable[[], bytes]) -> bytes:
    """Returns the cached image, and renders it again if `wanted`, its fingerprint, has changed."""
    return site_cache.cached(key, lambda: _stored(key, wanted, render), version=wanted)


def _stored(key: str, wanted: str, render: Callable[[], bytes]) -> bytes:
    stored: tuple[str, bytes] | None = cache.get(key)
    if stored is None or stored[0] != wanted:
        stored = (wanted, render())
        with unless_busy():
            cache.set(key, stored, KEPT_FOR)
    return stored[1]


def framed_sheet(height: int) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("RGB", (WIDTH, height), PAPER)
    pen = ImageDraw.Draw(image)
    for inset, weight in ((8, 4), (17, 1)):
        pen.rectangle((inset, inset, WIDTH - 1 - inset, height - 1 - inset), None, INK, weight)
    write(pen, (WIDTH // 2, height - 28), _credit(), 14, WIDTH - 2 * MARGIN, FADED, "mm")
    return image, pen


def as_png(image: Image.Image) -> bytes:
    buffer = BytesIO()
    image.save(buffer, "PNG", optimize=True)
    return buffer.getvalue()


def write(
    pen: ImageDraw.ImageDraw,
    at: tuple[int, int],
    text: str,
    size: int,
    room: int,
    colour: str,
    anchor: str = "lm",
) -> None:
    """Draws text at `size`, or smaller if that is needed to fit the width `room`."""
    while size > 6 and _font(size).getlength(text) > room:
        size -= 1
    pen.text(at, text, colour, _font(size), anchor)


def has_every_letter(text: str) -> bool:
    """The font is Latin only, and shows any other letter as a gap."""
    return all(_font(19).getmask(letter).getbbox() for letter in set(text) if letter.isalpha())


@lru_cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(str(finders.find("fonts/young-serif-card.ttf")), size)
