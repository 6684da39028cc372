from typing import NamedTuple


class Finding(NamedTuple):
    subject: str
    found: str
    advice: str = ""  # what to do. With none, all is well
