"""Re-encodes a picture small, which also drops whatever else its file carried."""

from io import BytesIO
from typing import IO

from PIL import Image, ImageOps

from board.referee import Refusal

LARGEST_FILE = 5 * 1024 * 1024
MOST_PIXELS = 25_000_000
KEPT_SIZE = (400, 400)
TOO_MANY_PIXELS = "A picture is at most 25 megapixels."


def shrink(file: IO[bytes]) -> bytes:
    data = file.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise Refusal("A picture is at most 5 MB.")
    try:
        image = Image.open(BytesIO(data), formats=["PNG", "JPEG", "GIF", "WEBP"])
        if image.width * image.height > MOST_PIXELS:
            raise Refusal(TOO_MANY_PIXELS)
        small = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError as error:
        raise Refusal(TOO_MANY_PIXELS) from error
    except (OSError, ValueError, SyntaxError) as error:
        raise Refusal("That is not a PNG, JPEG, GIF or WebP picture that we can read.") from error
    small.thumbnail(KEPT_SIZE)
    encoded = BytesIO()
    small.save(encoded, "WEBP", quality=82)
    return encoded.getvalue()
