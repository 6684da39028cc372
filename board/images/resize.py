"""Resizes and re-encodes an uploaded picture, which also strips its metadata.

Pictures are decoded one at a time in a subprocess, so that no file can exhaust the site's memory or
hang it.
"""

import json
import os
import subprocess
import sys
import threading
from typing import IO

from django.contrib.staticfiles import finders

from board.images.limits import AVATAR, MOST_FRAMES, TOO_MANY_FRAMES, TOO_MANY_PIXELS, Box
from board.referee import Refusal

LARGEST_MB = 30
LARGEST_FILE = LARGEST_MB * 1024 * 1024
LONGEST_DECODING, HURRIED_DECODING = 20, 8  # seconds
KINDS = "JPEG, PNG, HEIC, GIF, WebP, AVIF, BMP or SVG"
REFUSALS = {
    TOO_MANY_PIXELS: "A picture is at most 51 megapixels: 40 as a progressive JPEG, "
    "17 as WebP or AVIF.",
    TOO_MANY_FRAMES: f"An animation has at most {MOST_FRAMES} frames, of 300 megapixels in all.",
}
# What Python needs to start. The rest of the environment holds the site's secrets.
PASSED_ON = ("HOME", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPATH", "SYSTEMROOT")

_decoding = threading.Lock()


class Busy(Refusal):
    """Another picture is being decoded. The caller may try again later."""


def shrink(file: IO[bytes], box: Box = AVATAR, *, in_a_hurry: bool = False) -> bytes:
    """Returns a WebP. With `in_a_hurry` it raises Busy and does not wait, for background work."""
    font = str(finders.find("fonts/young-serif-card.ttf"))
    command = [sys.executable, "-P", "-m", "board.images.resize_worker", json.dumps(box), font]
    environment = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
    if not _decoding.acquire(blocking=not in_a_hurry):
        raise Busy("Another picture is being read.")
    try:
        data = file.read(LARGEST_FILE + 1)
        if len(data) > LARGEST_FILE:
            raise Refusal(f"A picture is at most {LARGEST_MB} MB.")
        seconds = HURRIED_DECODING if in_a_hurry else LONGEST_DECODING
        done = subprocess.run(
            command, input=data, capture_output=True, timeout=seconds, env=environment
        )
    except subprocess.TimeoutExpired as error:
        raise Refusal("That picture takes too long to draw. Save it as a PNG.") from error
    finally:
        _decoding.release()
    if done.returncode:
        unreadable = f"That is not a {KINDS} picture that we can read."
        raise Refusal(REFUSALS.get(done.returncode, unreadable))
    return done.stdout
