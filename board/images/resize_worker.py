"""Reads a picture from stdin and writes a small WebP to stdout. `resize.py` runs it.

It loads no Django. Its arguments are a `Box` as JSON, and a font for the text in an SVG. The
libraries for HEIC and SVG are imported when needed, which leaves 15 MB more for other pictures.
"""

import json
import re
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from itertools import islice
from math import ceil, sqrt
from typing import Any

from PIL import ExifTags, Image, ImageOps, ImageSequence

from board.images.limits import MOST_FRAMES, TOO_MANY_FRAMES, TOO_MANY_PIXELS, Box

MOST_MEGAPIXELS = 51  # a 50-megapixel camera saves 8192 × 6144
# Their decoders hold several copies of the whole picture.
FEWER_MEGAPIXELS = {"WEBP": 17, "AVIF": 17, "progressive": 40}
FORMATS = ["JPEG", "PNG", "GIF", "WEBP", "AVIF", "BMP"]
MAY_MOVE = ("GIF", "PNG", "WEBP")  # a JPEG's further frames are a camera's previews
MEGAPIXELS_KEPT = 17
FRAME_MEGAPIXELS_READ, FRAME_MEGAPIXELS_KEPT = 300, 24  # of all an animation's frames together
ANIMATION_SIDE, DRAWING_SIDE = 720, 1600
ROWS_AT_ONCE = 16
MOST_MEMORY = 360 * 1024 * 1024
INSIDE_THE_FILE = re.compile(r"\s*(#|data:image/(png|jpe?g|gif|webp)[;,])")

Size = tuple[int, int]


def frames_of(data: bytes, box: Box, font: str) -> list[Image.Image]:
    """The picture within the box: one frame, or an animation's if the box allows motion."""
    if re.match(rb"(\xef\xbb\xbf)?\s*<", data):
        data = _render_svg(data, min(box.width, DRAWING_SIDE), font)
    if data[4:8] == b"ftyp" and data[8:12] not in (b"avif", b"avis"):
        return [_from_heic(data, box)]
    image = Image.open(BytesIO(data), formats=FORMATS)
    kind = "progressive" if image.info.get("progressive") else image.format or ""
    _check_size(image.size, FEWER_MEGAPIXELS.get(kind, MOST_MEGAPIXELS))
    if image.format in MAY_MOVE and getattr(image, "is_animated", False):
        return _from_animation(image, box)
    factor = _factor(image.size, box)
    image.draft(None, (image.width // factor or 1, image.height // factor or 1))
    small = _reduced(image.size, _strips_of(image), box)
    # Only the orientation is taken, since odd values in other tags break Pillow.
    with suppress(KeyError, TypeError, ValueError, SyntaxError, struct.error):
        small.getexif()[ExifTags.Base.Orientation] = int(image.getexif()[ExifTags.Base.Orientation])
    ImageOps.exif_transpose(small, in_place=True)
    return [small]


def _from_animation(image: Any, box: Box) -> list[Image.Image]:
    """Without motion it gives the most detailed frame, since the first is often blank."""
    readable = min(MOST_FRAMES, FRAME_MEGAPIXELS_READ * 10**6 // (image.width * image.height))
    if box.may_move and image.n_frames > readable:
        sys.exit(TOO_MANY_FRAMES)
    side = ANIMATION_SIDE if box.may_move else max(box.width, box.height)
    pixels = FRAME_MEGAPIXELS_KEPT * 10**6 // (image.n_frames if box.may_move else 1)
    size = _fitted(image.size, Box(min(side, box.width), min(side, box.height)), pixels)

    def shrunk(frame: Image.Image) -> Image.Image:
        small = _fit(_reduced(frame.size, _strips_of(frame), Box(*size)), Box(*size))
        small.info["duration"] = frame.info.get("duration") or 100  # as browsers play a 0
        small.info["loop"] = image.info.get("loop", 1)
        return small

    frames = map(shrunk, islice(ImageSequence.Iterator(image), readable))
    return list(frames) if box.may_move else [max(frames, key=Image.Image.entropy)]


def _strips_of(image: Image.Image) -> Callable[[int, int], Image.Image]:
    return lambda top, bottom: image.crop((0, top, image.width, bottom))


def _factor(size: Size, box: Box) -> int:
    """By how much it can be shrunk and still fill the box, or must be to fit in memory."""
    width, height = size
    for_memory = ceil(sqrt(width * height / (MEGAPIXELS_KEPT * 10**6)))
    return max(for_memory, width // box.width, height // box.height)


def _fitted(size: Size, box: Box, pixels: int) -> Size:
    width, height = size
    scale = min(1, box.width / width, box.height / height, sqrt(pixels / (width * height)))
    return max(1, round(width * scale)), max(1, round(height * scale))


def _fit(image: Image.Image, box: Box) -> Image.Image:
    image.thumbnail((box.width, box.height))
    return image


def _from_heic(data: bytes, box: Box) -> Image.Image:
    """Reads libheif's buffer in place, since a copy of 48 megapixels would double the memory."""
    import pillow_heif  # noqa: PLC0415

    pillow_heif.options.DECODE_THREADS = 1
    photo: Any = pillow_heif.open_heif(BytesIO(data))
    _check_size(photo.size, MOST_MEGAPIXELS)
    pixels, mode, stride = photo.data, photo.mode, photo.stride

    def strip(top: int, bottom: int) -> Image.Image:
        part = pixels[top * stride : bottom * stride]
        return Image.frombytes(mode, (photo.size[0], bottom - top), part, "raw", mode, stride)

    return _reduced(photo.size, strip, box)


def _reduced(size: Size, strip: Callable[[int, int], Image.Image], box: Box) -> Image.Image:
    """Shrinks by a whole factor, in strips, so that it is never converted at full size."""
    (width, height), factor = size, _factor(size, box)
    small = Image.new("RGBA", (ceil(width / factor), ceil(height / factor)))
    for top in range(0, height, ROWS_AT_ONCE * factor):
        part = strip(top, min(top + ROWS_AT_ONCE * factor, height))
        if part.mode.startswith("I"):  # 16 bits of grey, which converting would clip to white
            part = part.convert("I").point(lambda value: value / 257)
        small.paste(part.convert("RGBA").reduce(factor), (0, top // factor))
    return small


def _check_size(size: Size, megapixels: int) -> None:
    if size[0] * size[1] > megapixels * 1_000_000:
        sys.exit(TOO_MANY_PIXELS)


def _render_svg(svg: bytes, longest: int, font: str) -> bytes:
    """resvg would open any file that the drawing names, so those names are cut out first."""
    import resvg_py  # noqa: PLC0415
    from lxml import etree  # noqa: PLC0415
    from PIL import ImageFont  # noqa: PLC0415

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
    box = Box(*json.loads(sys.argv[1]))
    first, *others = frames = frames_of(sys.stdin.buffer.read(), box, sys.argv[2])
    if others:
        motion = {
            "duration": [each.info["duration"] for each in frames],
            "loop": first.info["loop"],
        }
        first.save(sys.stdout.buffer, "WEBP", save_all=True, append_images=others, **motion)
    else:  # the source is freed by now, which leaves room to resize and encode a large one
        _fit(first, box).save(sys.stdout.buffer, "WEBP", quality=82)


if __name__ == "__main__":
    main()
