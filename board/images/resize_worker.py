"""Reads a picture from stdin and writes a small WebP to stdout. `resize.py` runs it.

It loads no Django. Its arguments are the longest side to keep, and a font for the text in an SVG.
"""

import re
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from math import ceil
from typing import Any

import pillow_heif
import resvg_py
from lxml import etree
from PIL import ExifTags, Image, ImageFont, ImageOps

MOST_MEGAPIXELS = 51  # a 50-megapixel camera saves 8192 × 6144
# Their decoders hold several copies of the whole picture.
FEWER_MEGAPIXELS = {"WEBP": 17, "AVIF": 17, "progressive": 40}
FORMATS = ["JPEG", "PNG", "GIF", "WEBP", "AVIF"]
TOO_MANY_PIXELS = 3  # an exit status
ROWS_AT_ONCE = 16
MOST_MEMORY = 360 * 1024 * 1024
INSIDE_THE_FILE = re.compile(r"\s*(#|data:image/(png|jpe?g|gif|webp)[;,])")

Size = tuple[int, int]


def small_picture(data: bytes, longest: int, font: str) -> Image.Image:
    if re.match(rb"(\xef\xbb\xbf)?\s*<", data):
        data = _render_svg(data, longest, font)
    if data[4:8] == b"ftyp" and data[8:12] not in (b"avif", b"avis"):
        return _from_heic(data, longest)
    image = Image.open(BytesIO(data), formats=FORMATS)
    kind = "progressive" if image.info.get("progressive") else image.format or ""
    _check_size(image.size, FEWER_MEGAPIXELS.get(kind, MOST_MEGAPIXELS))
    image.draft(None, (longest, longest))
    small = _reduced(
        image.size, lambda top, bottom: image.crop((0, top, image.width, bottom)), longest
    )
    # Only the orientation is taken, since odd values in other tags break Pillow.
    with suppress(KeyError, TypeError, ValueError, SyntaxError, struct.error):
        small.getexif()[ExifTags.Base.Orientation] = int(image.getexif()[ExifTags.Base.Orientation])
    return ImageOps.exif_transpose(small)


def _from_heic(data: bytes, longest: int) -> Image.Image:
    """Reads libheif's buffer in place, since a copy of 48 megapixels would double the memory."""
    photo: Any = pillow_heif.open_heif(BytesIO(data))
    _check_size(photo.size, MOST_MEGAPIXELS)
    pixels, mode, stride = photo.data, photo.mode, photo.stride

    def strip(top: int, bottom: int) -> Image.Image:
        part = pixels[top * stride : bottom * stride]
        return Image.frombytes(mode, (photo.size[0], bottom - top), part, "raw", mode, stride)

    return _reduced(photo.size, strip, longest)


def _reduced(size: Size, strip: Callable[[int, int], Image.Image], longest: int) -> Image.Image:
    """Shrinks the image in strips, so that it is never converted at full size."""
    (width, height), factor = size, max(1, max(size) // longest)
    small = Image.new("RGBA", (ceil(width / factor), ceil(height / factor)))
    for top in range(0, height, ROWS_AT_ONCE * factor):
        part = strip(top, min(top + ROWS_AT_ONCE * factor, height))
        if part.mode.startswith("I"):  # 16 bits of grey, which converting would clip to white
            part = part.convert("I").point(lambda value: value / 257)
        small.paste(part.convert("RGBA").reduce(factor), (0, top // factor))
    small.thumbnail((longest, longest))
    return small


def _check_size(size: Size, megapixels: int) -> None:
    if size[0] * size[1] > megapixels * 1_000_000:
        sys.exit(TOO_MANY_PIXELS)


def _render_svg(svg: bytes, longest: int, font: str) -> bytes:
    """resvg would open any file that the drawing names, so those names are cut out first."""
    root = etree.fromstring(svg, etree.XMLParser(resolve_entities="internal", huge_tree=True))
    for element in root.iter("*"):
        for name, value in element.items():
            if name.endswith("href") and not INSIDE_THE_FILE.match(value):
                del element.attrib[name]
    text = etree.tostring(root, encoding="unicode")
    return resvg_py.svg_to_bytes(
        text,
        width=longest,
        height=longest,
        dpi=96,
        skip_system_fonts=True,
        font_files=[font],
        serif_family=ImageFont.truetype(font).getname()[0],
    )


def main() -> None:
    if sys.platform == "linux":
        import resource  # noqa: PLC0415 (Windows has none)

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    Image.MAX_IMAGE_PIXELS = None  # ours is lower
    pillow_heif.options.DECODE_THREADS = 1
    picture = small_picture(sys.stdin.buffer.read(), int(sys.argv[1]), sys.argv[2])
    picture.save(sys.stdout.buffer, "WEBP", quality=82)


if __name__ == "__main__":
    main()
