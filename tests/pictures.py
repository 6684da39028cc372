"""Pictures as cameras and browsers save them. Run it with a folder to write the largest there."""

import sys
from io import BytesIO
from pathlib import Path

import pillow_heif
from PIL import Image


def saved(image, kind, **options):
    file = BytesIO()
    if kind == "HEIC":
        pillow_heif.from_pillow(image).save(file, enc_params={"preset": "ultrafast"}, **options)
    else:
        image.save(file, kind, **options)
    return file.getvalue()


def flat(size, kind, mode="RGB", **options):
    return saved(Image.new("RGB", size, "#0000ff").convert(mode), kind, **options)


def animation(size=(60, 40), frames=3, **options):
    """Its first frame is blank, and the others are blue with a red dot that moves."""
    drawn = [Image.new("RGB", size, "#0000ff") for _ in range(frames - 1)]
    for at, frame in enumerate(drawn):
        frame.paste("#ff0000", (at % 20, 0, at % 20 + 9, 9))
    blank = Image.new("RGB", size, "white")
    return saved(blank, "GIF", save_all=True, append_images=drawn, duration=70, **options)


def largest():
    photo, square = (8192, 6144), (4096, 4096)
    yield "JPEG", flat(photo, "JPEG")
    yield "progressive JPEG", flat((7300, 5470), "JPEG", progressive=True, subsampling=0)
    yield "HEIC", flat(photo, "HEIC", tile_size=512)
    yield "PNG", flat(photo, "PNG", "RGBA", compress_level=1)
    yield "WebP", flat(square, "WEBP", "RGBA", method=0)
    yield "AVIF", flat(square, "AVIF", speed=10)


if __name__ == "__main__":
    for name, data in largest():
        Path(sys.argv[1], name).write_bytes(data)
