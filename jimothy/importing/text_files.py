"""Reads the text of a roster or a pasted war from a file."""

from typing import IO

import ftfy

from board.referee import Refusal
from jimothy.importing.rosters import LONGEST

LARGEST = 4 * LONGEST + 4  # bytes: enough to be past either limit, in any encoding


def read(file: IO[bytes], name: object) -> str:
    try:
        return str(ftfy.guess_bytes(file.read(LARGEST))[0])
    except UnicodeError as error:
        raise Refusal(f"{name} is not text.") from error
