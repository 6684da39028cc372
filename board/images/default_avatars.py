"""Default flags and portraits, generated from a name."""

import hashlib
from functools import lru_cache
from random import Random

from django.conf import settings
from django.urls import reverse
from resvg_py import svg_to_bytes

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
# A portrait is 40 square.
SKINS = ("#f2d3b1", "#e0ac7e", "#b97c4f", "#8a5a3b", "#a9c4a0", "#c3c9d4")
BACKS = ("#e9c46a", "#a9cfc5", "#e8a798", "#b6c6e3", "#cdb9de", "#d6d0a8")
HAIR = ("#211c16", "#5a3318", "#a8431c", "#d9a531", "#ece6d8")
HAIR_BEHIND = ("", "M9 19q0-12 11-12t11 12l2 14H7z", "M15 7a5 5 0 1 0 10 0a5 5 0 1 0-10 0", "")
HEADGEAR = (
    "M11 18q0-10 9-10t9 10q-7-1-10-5-2 4-8 5z",  # this one and the next are hair
    "M11 17l1-8 3 2 2-5 3 4 4-4 1 5 3-1 1 7q-9-6-18 0z",
    "M4 15q7-2 9-8 7-3 14 0 2 6 9 8-16-2-32 0z",
    "M6 15l7-3 8-11 6 11 7 3z",
    "M11 16q0-8 9-8t9 8l5 5-6-2-1-3z",
    "M11 14V5l5 4 4-6 4 6 5-4v9z",
    "M20 4Q7 9 7 33l5-4q-3-15 8-17 11 2 8 17l5 4Q33 9 20 4z",
)
MARKS = (
    "",
    "",
    "M11 21q1 12 9 13 8-1 9-13-3 6-9 3-6 3-9-3z",
    "M20 23q-3-1-7 3 5 1 7-1 2 2 7 1-4-4-7-3z",
    "M12 15l17 3v1l-3-.5q0 4-3 3.5-3-1-2-4.4L12 16z",
)


def seed_of(name: str) -> int:
    return int.from_bytes(hashlib.sha256(name.casefold().encode()).digest()[:4])


def flag(seed: int) -> str:
    random = Random(seed)
    (field, other), metal = random.sample(COLOURS, 2), random.choice(METALS)
    division, middle = random.choice(DIVISIONS)
    half = random.choice(("", "", "M0 20h60v20H0z", "M30 0h30v40H30z"))
    charge = f'<g transform="translate({middle} 20)">{_shape(random.choice(CHARGES), other)}</g>'
    shapes = _shape("M0 0h60v40H0z", field), _shape(half, other), _shape(division, metal), charge
    return _svg(60, *shapes)


def portrait(seed: int) -> str:
    random = Random(seed)
    hair, (coat, hat), gear = (
        random.choice(HAIR),
        random.sample(COLOURS, 2),
        random.choice(HEADGEAR),
    )
    return _svg(
        40,
        _shape("M0 0h40v40H0z", random.choice(BACKS)),
        _shape(random.choice(HAIR_BEHIND), hair),
        _shape("M4 40q2-10 16-10t16 10z", coat),
        _shape("M11 19q0-10 9-10t9 10q0 12-9 12t-9-12z", random.choice(SKINS)),
        _shape("M15.5 18h2v3h-2zM22.5 18h2v3h-2zM17 25.5q3 1.5 6 0-3 3-6 0z", "#211c16"),
        _shape(random.choice(MARKS), hair),
        _shape(gear, hair if gear in HEADGEAR[:2] else hat),
    )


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


def for_previews(kind: str, name: str, picture_id: int | None) -> str:
    """The avatar's absolute URL. It is never an SVG, which chat apps do not show."""
    drawn = reverse("avatar_png", args=[kind, seed_of(name)])
    return settings.SITE_URL + (reverse("picture", args=[picture_id]) if picture_id else drawn)


@lru_cache(maxsize=1024)
def of(kind: str, name: str, picture_id: int | None) -> str:
    """The avatar's URL. It does not contain the name, which a moderator may later remove."""
    if picture_id:
        return reverse("picture", args=[picture_id])
    return reverse("avatar", args=[kind, seed_of(name)])
