"""Draws the site's icons, from its logo or else from the first letter of its name."""

from functools import lru_cache
from io import BytesIO
from pathlib import Path

from django.contrib.staticfiles import finders
from PIL import Image, ImageDraw, ImageOps

from accounts.site_settings import SiteSettings
from board import colours
from board.embeds import cards
from board.identity import ICONS

# These are cut to a shape, or shown on black where they are clear, so they get a margin of paper.
MARGINS = {"maskable": 0.2, "apple": 0.08}
WIDEST_LOGO = 4  # times its height
FAVICON_SIZES = [(16, 16), (32, 32), (48, 48)]


def png(site: SiteSettings, name: str) -> bytes:
    return _png(_source(site), name)


def favicon(site: SiteSettings) -> bytes:
    file = BytesIO()
    Image.open(BytesIO(png(site, "192"))).save(file, "ICO", sizes=FAVICON_SIZES)
    return file.getvalue()


def _source(site: SiteSettings) -> bytes:
    if site.has_logo:
        return bytes(site.logo)
    if site.has_own_icon:
        return _initial(site.name, colours.on_light(site.accent or colours.INK))
    return Path(str(finders.find("icons/512.png"))).read_bytes()


@lru_cache(maxsize=2)
def _initial(name: str, colour: str) -> bytes:
    image = Image.new("RGB", (512, 512), colour)
    letter = next(filter(str.isalnum, name.removeprefix("The ")), "").upper()
    if cards.has_every_letter(letter):
        cards.write(ImageDraw.Draw(image), (256, 250), letter, 360, 440, cards.PAPER, "mm")
    return cards.as_png(image)


@lru_cache(maxsize=len(ICONS))
def _png(source: bytes, name: str) -> bytes:
    picture, side = Image.open(BytesIO(source)).convert("RGBA"), ICONS[name]
    if name == "logo":
        return cards.as_png(ImageOps.contain(picture, (side * WIDEST_LOGO, side)))
    inner = round(side * (1 - 2 * MARGINS.get(name, 0)))
    picture = ImageOps.contain(picture, (inner, inner))
    icon = Image.new("RGBA", (side, side), cards.PAPER if name in MARGINS else (0, 0, 0, 0))
    icon.alpha_composite(picture, ((side - picture.width) // 2, (side - picture.height) // 2))
    return cards.as_png(icon)
