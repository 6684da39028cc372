"""What `resize.py` and its subprocess share. It loads no Django."""

from typing import NamedTuple

MOST_FRAMES = 300
TOO_MANY_PIXELS, TOO_MANY_FRAMES = 3, 4  # the subprocess's exit statuses


class Box(NamedTuple):
    """The size that a picture is shrunk to fit."""

    width: int
    height: int
    may_move: bool = False


AVATAR = Box(400, 400)
