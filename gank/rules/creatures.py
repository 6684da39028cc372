"""A narrator's creatures, from their size and weight."""

from gank.rules.character import Character

BODY_BY_SIZE = {
    "mouse": 1,
    "dog": 5,
    "wolf": 10,
    "lion or bear": 20,
    "rhino": 50,
    "elephant": 100,
    "whale": 500,
}
POUNDS_PER_INTEGRITY = 50
SHARPEST_MIND = 5


def creature(name: str, *, side: int, size: str, pounds: int, mind: int) -> Character:
    return Character(
        name=name,
        side=side,
        mind=mind,
        body=BODY_BY_SIZE[size],
        soul=0,
        natural_integrity=1 + pounds // POUNDS_PER_INTEGRITY,
    )
