import re
from pathlib import Path

CHECKOUT = Path(__file__).parent.parent
APPS = "accounts", "board", "broadside", "gank", "jimothy"
POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)([*+?]|\{[\d,]+})\+")


def test_no_group_is_repeated_possessively():
    """Before 3.11.5, as on Debian 12, Python matches `(?:a|b)++` wrongly. `(?>(?:a|b)+)` works."""
    assert POSSESSIVE_GROUP.search("(?:a|b)++")
    sources = (path for app in APPS for path in (CHECKOUT / app).rglob("*.py"))
    assert [path for path in sources if POSSESSIVE_GROUP.search(path.read_text())] == []
