"""Colours, sizes and alignments, each rounded to a class that reads well in both themes."""

from bisect import bisect
from colorsys import rgb_to_hls
from functools import lru_cache

from PIL import ImageColor

# Each hue, and the degree of the colour wheel at which it ends.
HUES = ("red", "orange", "yellow", "green", "teal", "blue", "purple", "pink", "red")
HUE_ENDS = (15, 42, 70, 160, 195, 255, 305, 345)
SIZES = ("small", "", "large", "huge")
PERCENT_ENDS = (90, 111, 175)
STEP_ENDS = (3, 4, 6)  # older forums count sizes from 1 to 7
ALIGNMENTS = {"left": "left", "center": "centre", "centre": "centre", "right": "right"}

CLASSES = {
    "span": {f"ink-{name}" for name in (*HUES, "grey")}
    | {f"size-{name}" for name in SIZES if name},
    "div": {f"align-{name}" for name in ALIGNMENTS.values()},
}


def colour(inner: str, option: str) -> str:
    name = _nearest_colour(option[:30].lower())
    return f'<span class="ink-{name}">{inner}</span>' if name else inner


def size(inner: str, option: str) -> str:
    if not (digits := option.removesuffix("%")).isdecimal():
        return inner
    number = int(digits[:4])
    name = SIZES[bisect(STEP_ENDS if number <= 7 else PERCENT_ENDS, number)]
    return f'<span class="size-{name}">{inner}</span>' if name else inner


def alignment(inner: str, option: str) -> str:
    name = ALIGNMENTS.get(option.lower())
    return f'<div class="align-{name}">{inner}</div>' if name else f"<div>{inner}</div>"


@lru_cache
def _nearest_colour(text: str) -> str:
    """The nearest colour's name, or "" for black and white, which would vanish in one theme."""
    try:
        if text in ImageColor.colormap:
            red, green, blue, *_ = ImageColor.getrgb(text)
        else:
            digits = text.removeprefix("#")
            if len(digits) == 3:
                digits = "".join(each * 2 for each in digits)
            red, green, blue = bytes.fromhex(digits)
    except ValueError:
        return ""
    hue, lightness, saturation = rgb_to_hls(red / 255, green / 255, blue / 255)
    if not 0.12 < lightness < 0.92:
        return ""
    return "grey" if saturation < 0.15 else HUES[bisect(HUE_ENDS, hue * 360)]
