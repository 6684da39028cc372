"""The governor's accent colour, made readable on each theme's backgrounds."""

import colorsys
from functools import lru_cache

from PIL import ImageColor

# As in site.css: the backgrounds that are nearest to each theme's text.
LIGHT_BACKGROUND, DARK_BACKGROUND = "#ebe3cf", "#2d2820"
INK = "#211c16"
LEAST_CONTRAST = 4.6  # WCAG AA asks for 4.5
STEPS = 100


@lru_cache(maxsize=16)
def on_light(colour: str) -> str:
    return _readable(colour, LIGHT_BACKGROUND, towards=0)


@lru_cache(maxsize=16)
def on_dark(colour: str) -> str:
    return _readable(colour, DARK_BACKGROUND, towards=1)


def contrast(one: str, other: str) -> float:
    """The contrast ratio, as WCAG defines it."""
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _readable(colour: str, background: str, towards: int) -> str:
    """Keeps the hue, and moves the lightness only as far as it must."""
    hue, start, saturation = colorsys.rgb_to_hls(*_channels(colour))
    lightnesses = (start + (towards - start) * step / STEPS for step in range(STEPS + 1))
    shades = (_as_hex(colorsys.hls_to_rgb(hue, each, saturation)) for each in lightnesses)
    return next(each for each in shades if contrast(each, background) >= LEAST_CONTRAST)


def _channels(colour: str) -> list[float]:
    return [each / 255 for each in ImageColor.getrgb(colour)[:3]]


def _as_hex(channels: tuple[float, ...]) -> str:
    return "#" + bytes(round(each * 255) for each in channels).hex()


def _luminance(colour: str) -> float:
    red, green, blue = (
        each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4
        for each in _channels(colour)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
