"""The [img] tag. Only our own pictures are shown, since another host would see who reads."""

import re
from html import escape

from django.conf import settings

from board.markup import links
from board.markup.parser import plain

SMALL_SIDE = 720
# The size is in the address, so a page keeps room for a picture before it loads.
KEY = r"([0-9a-f]{16}-([1-9][0-9]{0,3})x([1-9][0-9]{0,3}))"
OWN = re.compile(rf"/pictures/{KEY}(?:/small)?\.webp")
SHOWN = re.compile(r'<img src="/pictures/([0-9a-fx-]+)/')


def picture(inner: str, alt: str) -> str:
    address = plain(inner)
    if not (own := OWN.fullmatch(address.removeprefix(settings.SITE_URL))):
        label = f"(picture: {escape(alt, quote=False)})" if alt else "(picture)"
        elsewhere = links.address_in(address)
        return links.anchor(elsewhere, label) if elsewhere else inner
    key, width, height = own[1], int(own[2]), int(own[3])
    scale = min(1, SMALL_SIDE / max(width, height))
    size = f'width="{round(width * scale)}" height="{round(height * scale)}"'
    words = escape(alt or "A picture")
    image = f'<img src="/pictures/{key}/small.webp" alt="{words}" {size} loading="lazy">'
    return links.anchor(f"/pictures/{key}.webp", image)
