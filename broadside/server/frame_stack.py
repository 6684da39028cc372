"""Spares deep calls, such as a template's, from a slow case in CPython.

CPython keeps frames in blocks of 16 kB, and frees a block as soon as it is left. A loop that calls
across the edge of one maps and unmaps memory on every call, hundreds of times for some pages.
"""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def in_one_block(function: Callable[[], T]) -> T:
    return function()


# A frame of 256 kB gets a block of 512 kB, and the frames that it calls fit in the other half.
in_one_block.__code__ = in_one_block.__code__.replace(co_stacksize=2**15)
