"""Names as NationStates treats them: case does not matter, and a space is an underscore."""

import re

ID = re.compile(r"[a-z0-9_-]{1,40}")


def to_id(name: str) -> str:
    return "_".join(name.lower().split())


def from_id(nation_id: str) -> str:
    return nation_id.replace("_", " ").title()


def is_valid(name: str) -> bool:
    return name.isascii() and ID.fullmatch(to_id(name)) is not None
