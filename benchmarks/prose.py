"""Invented posts, the same for every site that is measured."""

import random

WORDS = [
    "the",
    "a",
    "of",
    "and",
    "over",
    "under",
    "through",
    "against",
    "before",
    "after",
    "our",
    "their",
    "its",
    "every",
    "no",
    "harbour",
    "fleet",
    "banner",
    "cannon",
    "dawn",
    "fog",
    "marsh",
    "tower",
    "road",
    "bridge",
    "drum",
    "captain",
    "scout",
    "envoy",
    "gate",
    "field",
    "storm",
    "tide",
    "lantern",
    "powder",
    "wagon",
    "ridge",
    "valley",
    "sail",
    "anchor",
    "advances",
    "waits",
    "burns",
    "holds",
    "answers",
    "turns",
    "falls",
    "gathers",
    "watches",
    "crosses",
    "signals",
    "grey",
    "cold",
    "silent",
    "proud",
    "weary",
    "sudden",
    "distant",
    "northern",
    "last",
]
RARE_WORD = "quoin"


def prose(number: int) -> str:
    """About 80 words."""
    dice = random.Random(number)
    sentences = (" ".join(dice.choices(WORDS, k=dice.randint(8, 18))) for _ in range(6))
    return " ".join(f"{sentence.capitalize()}." for sentence in sentences)
