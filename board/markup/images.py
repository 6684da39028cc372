"""The [img] tag. Only our own pictures are shown, since another host would see who reads."""

import re
from html import escape

from django.conf import settings

from board.markup import links
from board.markup.parser import plain

SMALL_SIDE = 720
TALL = 1600  # a narrow picture that is taller, such as a comic strip, is limited only in width
# The size is in the address, so a page keeps room for a picture before it loads.
# An "a" after it marks an animation, whose small copy is a still.
KEY = r"([0-9a-f]{16}-([1-9][0-9]{0,3})x([1-9][0-9]{0,4})a?)"
MOVING_SOURCE = re.compile("<source [^>]*>")
OWN = re.compile(rf"/pictures/{KEY}(?:/small)?\.webp")
SHOWN = re.compile(r'<img src="/pictures/([0-9a-fx-]+)/')


def small_size(width: int, height: int) -> tuple[int, int]:
    """The size at which a post shows a picture."""
    is_a_strip = height > max(TALL, 2.5 * width)
    scale = min(1, SMALL_SIDE / (width if is_a_strip else max(width, height)))
    return max(1, round(width * scale)), max(1, round(height * scale))


def picture(inner: str, alt: str) -> str:
    address = plain(inner)
    if not (own := OWN.fullmatch(address.removeprefix(settings.SITE_URL))):
        label = f"(picture: {escape(alt, quote=False)})" if alt else "(picture)"
        elsewhere = links.address_in(address)
        return links.anchor(elsewhere, label) if elsewhere else inner
    key, (width, height) = own[1], small_size(int(own[2]), int(own[3]))
    size = f'width="{width}" height="{height}"'
    words = escape(alt or "A picture")
    image = f'<img src="/pictures/{key}/small.webp" alt="{words}" {size} loading="lazy">'
    if key.endswith("a"):
        moving = f'srcset="/pictures/{key}.webp" media="(prefers-reduced-motion: no-preference)"'
        image = f"<picture><source {moving}>{image}</picture>"
    return links.anchor(f"/pictures/{key}.webp", image)
