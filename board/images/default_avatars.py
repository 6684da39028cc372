"""Default flags and portraits, generated from a name."""

import hashlib
from functools import lru_cache
from random import Random
from typing import Any

from django.conf import settings
from resvg_py import svg_to_bytes

from accounts import addresses
from board.images import animal_portraits

METALS = ("#f3ead3", "#e3b63f")
COLOURS = ("#a8261c", "#274f86", "#11665a", "#211c16", "#5d3277", "#b4561b", "#2b7f9e", "#7a1f3d")
# A flag is 60 by 40. Each division comes with the middle of its charge.
DIVISIONS = (
    ("M20 0h20v40H20z", 30),
    ("M0 12h60v16H0z", 30),
    ("M14 0h14v13h32v14H28v13H14V27H0V13h14z", 21),
    ("M0 0l34 20L0 40z", 12),
    ("M0 0h9l51 33v7h-9L0 7zM60 0v7L9 40H0v-7L51 0z", 30),
    ("M0 40V29L44 0h16v11L16 40z", 30),
    ("M30 3l26 17-26 17L4 20z", 30),
    ("M0 0h22v40H0z", 11),
    ("M17 20a13 13 0 1 0 26 0a13 13 0 1 0-26 0", 30),
    ("M0 11q7.5-6 15 0t15 0 15 0 15 0v18q-7.5 6-15 0t-15 0-15 0-15 0z", 30),
)
CHARGES = (
    "M0-6l1.5 4.2 4.3.1-3.4 2.7 1.2 4.2L0 2.7l-3.6 2.5 1.2-4.2-3.4-2.7 4.3-.1z",
    "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
    "M0-6l4.5 6L0 6l-4.5-6z",
    "M3-5a5.8 5.8 0 1 0 0 10 6 6 0 0 1 0-10z",
    "M-6 4v-8l3.5 3L0-5l2.5 4L6-4v8z",
    "M-4 5v-10h2v2h1v-2h2v2h1v-2h2V5H1V2h-2v3z",
    "M0-6l6 10H-6z",
)
NAME_SEEDS = 2**32


def seed_of(who: Any) -> int:
    """From a sheet's or a seat's name, and its `portrait_code` if it has one."""
    of_name = int.from_bytes(hashlib.sha256(who.name.casefold().encode()).digest()[:4])
    return of_name + NAME_SEEDS * int(getattr(who, "portrait_code", 0))


def flag(seed: int) -> str:
    random = Random(seed)
    (field, other), metal = random.sample(COLOURS, 2), random.choice(METALS)
    division, middle = random.choice(DIVISIONS)
    half = random.choice(("", "", "M0 20h60v20H0z", "M30 0h30v40H30z"))
    charge = f'<g transform="translate({middle} 20)">{_shape(random.choice(CHARGES), other)}</g>'
    shapes = _shape("M0 0h60v40H0z", field), _shape(half, other), _shape(division, metal), charge
    return _svg(60, *shapes)


def portrait(seed: int) -> str:
    return _svg(40, animal_portraits.draw(*divmod(seed, NAME_SEEDS)))


def book(seed: int) -> str:
    """The narrator's avatar. It ignores the seed."""
    pages = _shape("M8 13q6-2 11 1v15q-5-3-11-1zM32 13q-6-2-11 1v15q5-3 11-1z", METALS[0])
    return _svg(40, _shape("M0 0h40v40H0z", COLOURS[2]), pages)


KINDS = {"flag": flag, "portrait": portrait, "book": book}


def _shape(path: str, colour: str) -> str:
    return f'<path d="{path}" fill="{colour}"/>' if path else ""


def _svg(width: int, *shapes: str) -> str:
    size = f'viewBox="0 0 {width} 40" width="{6 * width}" height="240"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{"".join(shapes)}</svg>'


@lru_cache(maxsize=256)
def png(kind: str, seed: int) -> bytes:
    return bytes(svg_to_bytes(KINDS[kind](seed), skip_system_fonts=True))


def for_previews(kind: str, who: Any) -> str:
    """The avatar's absolute URL. It is never an SVG, which chat apps do not show."""
    return settings.SITE_URL + _url("avatar_png", kind, seed_of(who), who.picture_id)


def of(kind: str, who: Any) -> str:
    """The avatar's URL. It does not contain the name, which a moderator may later remove."""
    return _url("avatar", kind, seed_of(who), who.picture_id)


@lru_cache(maxsize=1024)
def _url(route: str, kind: str, seed: int, picture_id: int | None) -> str:
    return addresses.url("picture", picture_id) if picture_id else addresses.url(route, kind, seed)
