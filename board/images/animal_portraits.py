"""A portrait of an animal, drawn from a character's species and colours.

`code_for` packs those into a number, which is stored and used in the picture's address. So only add
to the end of ANIMALS and COLOURS.
"""

import re
from functools import lru_cache
from random import Random
from typing import NamedTuple

BASE = 64  # more than there are animals, or colours
INK, WHITE, GOLD, PINK = "#211c16", "#f3ead3", "#e3b63f", "#e3a39b"
BACKS = ("#e9c46a", "#a9cfc5", "#e8a798", "#b6c6e3", "#cdb9de", "#d6d0a8")
COATS = ("#a8261c", "#274f86", "#11665a", "#5d3277", "#b4561b", "#2b7f9e", "#7a1f3d")
COLLARS = (
    "M11 31.5l9.2-1.5v9z",
    "M10 32q4-2 10.2-2v6q-6.5 0-10.2-4z",
    "M20.2 36l-5-2.5v5z",
    "M11 31.5l3-1 4 9.5h-3z",
    "M5.5 36q1.5-3 5.5-4.5l1.5 3z",
)
COLOURS = {
    "black ebony jet sable": "#3a3633",
    "white ivory snow snowy albino": "#f6f2e8",
    "grey gray slate ash ashen smoke smoky charcoal": "#7b818a",
    "silver": "#bcc2c9",
    "brown chestnut chocolate umber": "#7d5433",
    "tan tawny sand sandy fawn buff beige": "#c9a06a",
    "cream": "#efe0bb",
    "red crimson scarlet": "#b33a25",
    "orange ginger amber": "#dd8530",
    "russet rust rusty copper auburn bronze": "#ad5a28",
    "gold golden yellow blond blonde": "#e0b53f",
    "green olive emerald moss": "#5c8a4c",
    "blue navy azure indigo": "#4472ab",
    "teal turquoise cyan": "#3a9690",
    "purple violet lilac lavender": "#8463a8",
    "pink rose": "#e3a0ae",
}

# Shapes are the left half of a picture 40 square, which is then mirrored. FUR and MARKS stand for
# the character's first two colours.
FUR, MARKS = "fur", "marks"
Shape = tuple[str, str]


def oval(x: float, y: float, across: float, down: float) -> str:
    arc = f"a{across} {down} 0 1 0"
    return f"M{x - across:g} {y}{arc} {2 * across:g} 0{arc}{-2 * across:g} 0"


def eye(x: float, y: float, iris: str = WHITE) -> tuple[Shape, ...]:
    return (oval(x, y, 1.9, 1.9), iris), (oval(x + 0.2, y, 1.15, 1.35), INK)


class Animal(NamedTuple):
    names: str
    fur: str
    marks: str
    shapes: tuple[Shape, ...]


BIRDS = "bird crow duck eagle goose gull hawk heron magpie owl parrot puffin raven sparrow"
ANIMALS = (
    Animal("", "#a08a6c", "#e6d9bd", (
        (oval(10.5, 12, 3.5, 4.5), FUR), (oval(20, 21, 11, 11), FUR), (oval(20, 26, 5.5, 4), MARKS),
        *eye(15, 19.5), (oval(20, 24.5, 1.6, 1.1), INK),
    )),
    Animal("bear panda", "#7d5433", "#d9b98a", (
        (oval(10, 10, 4.5, 4.5), FUR), (oval(10, 10, 2.2, 2.2), MARKS), (oval(20, 21, 13, 12), FUR),
        (oval(20, 26, 6, 5.5), MARKS), *eye(14, 18.5), (oval(20, 23.8, 2.8, 1.9), INK),
        ("M19.6 25h.6v3.5q-1.5 1-3.4.4l.2-.7q1.5.3 2.6-.3z", INK),
    )),
    Animal(BIRDS, "#4472ab", "#efe0bb", (
        ("M20.2 2q-3 2-3 6l-4-3q0 3 2 6h5.2z", FUR), (oval(20, 21, 11.5, 12.5), FUR),
        (oval(14.8, 19.5, 4.6, 5), MARKS), *eye(14.8, 19), ("M20.2 19.5q-3 1-4 4l4 8z", GOLD),
    )),
    Animal("mockingbird", "#8b9199", "#f6f2e8", (
        (oval(20, 20, 10.5, 12), FUR), ("M10 23q5 2 10.2-1v10.2q-8 0-10.2-9.2z", MARKS),
        ("M9.6 17l9 1v3l-9-2z", INK), *eye(14.8, 18.8, GOLD), ("M20.2 19l-3 3.5 3 8z", INK),
    )),
    Animal("cat kitten lynx lion lioness panther leopard", "#7b818a", "#f6f2e8", (
        ("M8 18L8.5 4l9 7z", FUR), ("M10.2 14l.2-6.3 4.6 3.7z", PINK),
        (oval(20, 21, 12.5, 11), FUR), (oval(17.6, 26.6, 3.4, 2.8), MARKS),
        *eye(14.3, 19.5, GOLD), ("M18 23.5h2.2v3z", PINK),
        ("M14.5 25.6L4 24v.5l10.5 1.6zM14.5 27.2L5 29v.5l9.5-1.8z", INK),
    )),
    Animal("dog hound puppy", "#c9a06a", "#7d5433", (
        (oval(20, 20, 10, 12), FUR), ("M14 8.5Q5 9 4.5 24q3 3.5 6-1z", MARKS),
        (oval(20, 27, 6, 5), WHITE), *eye(15.5, 18), (oval(20, 30.8, 1.8, 2.4), PINK),
        (oval(20, 24.5, 2.7, 1.9), INK), ("M19.6 26h.6v3q-2 1-4 0l.2-.7q1.7.6 3.2 0z", INK),
    )),
    Animal("fox vixen fennec", "#d9702a", "#f6f2e8", (
        ("M7 3l9.5 8h3.7v22L4 22l3.5-5z", FUR), ("M9 7.5l5 4.5-5 3z", INK),
        ("M4 22q11-2 16.2 9v2Q9 29 4 22z", MARKS), *eye(14.5, 19.5, GOLD),
        (oval(20, 31, 2, 1.6), INK),
    )),
    Animal("pangolin armadillo", "#a9793f", "#ecd3ae", (
        ("M20.2 3l-4 3-4-.5-1.5 4-4.5 1.5.5 4.5L3 19l3 4-1.5 5 5 1.5 10.7 3z", FUR),
        ("M20.2 10.5l-3-3.5.8-.4 2.2 2.6zM12 10l3 3 2.5-2 .5.7-3 2.5-3.6-3.6z"
         "M7 17l3.5 2 1.5-2.5.7.5-2 3.2-4.2-2.4z", INK),
        ("M20.2 17l-3-2.5Q11 17 12.5 23l6 11h1.7z", MARKS), *eye(15.8, 21),
        (oval(20, 33.5, 1.9, 1.4), INK),
    )),
    Animal("skunk badger", "#3a3633", "#f6f2e8", (
        (oval(10.5, 11.5, 3, 3), FUR), (oval(10.5, 11.5, 1.4, 1.4), PINK),
        ("M20.2 8Q7 9 7 23q5 8 13.2 9.5z", FUR),
        ("M20.2 4q-6 1-6 5.5 4 2 5 15h1z", MARKS), *eye(14.5, 20), (oval(20, 27, 2, 1.5), PINK),
    )),
    Animal("tiger tigress", "#e08a2e", "#3a3633", (
        (oval(10, 10, 3.8, 3.8), MARKS), (oval(10.3, 10.3, 2, 2), WHITE),
        ("M20.2 16Q8 14 5 25q6 8 15.2 8z", WHITE), (oval(20, 19.5, 12.5, 11), FUR),
        ("M20.2 10.5l-5 .7 5 1.3zM20.2 14l-3.5.6 3.5 1zM7.6 18l4 2.5-4-.2z"
         "M8.3 23l5 .5-3.8 1.8z", MARKS),
        (oval(17.4, 27, 3.8, 3.2), WHITE), *eye(14.5, 18, GOLD), ("M17.3 23h2.9v3.3z", INK),
    )),
    Animal("weasel stoat ferret otter mink marten ermine", "#9a6636", "#f6f2e8", (
        (oval(10.5, 13, 3, 3.2), FUR), (oval(10.7, 13.2, 1.5, 1.7), MARKS),
        ("M14 24h6.2v16H17l-3-8z", FUR), ("M20.2 9Q9 9 9.5 20q3 8 10.7 9z", FUR),
        ("M11 23q5 1 9.2-1.5V38l-3.4-6-.8-4q-3-2-5-5z", MARKS), *eye(15, 18),
        (oval(20, 22.8, 1.8, 1.3), INK), ("M16 24.3L7 24v.5l9 .3z", INK),
    )),
    Animal("wolf coyote jackal", "#6d747e", "#ece6d8", (
        ("M8 3l8 7h4.2v25L12 28l-8-4 4-7z", FUR), ("M10 7l4 4-4 3z", INK),
        ("M8 24l9-1 3.2-5v17L14 28z", MARKS), *eye(14.5, 18.7, GOLD), ("M17 27h3.2v4z", INK),
    )),
    Animal("rat mouse", "#8d8580", "#e3a39b", (
        (oval(9, 11, 6, 6), FUR), (oval(9, 11, 4, 4), MARKS),
        ("M20.2 10Q9 11 10 20l8.5 11.5h1.7z", FUR), *eye(15.5, 19.5),
        (oval(20, 30.5, 2, 1.6), PINK), ("M16 27L6 26v.5l10 1zM16.5 28.5L8 31l.1.5 8.5-2.5z", INK),
    )),
    Animal("rhino rhinoceros", "#8a8f96", "#efe0bb", (
        ("M12 13Q6 11 7 4q7 1 8 7z", FUR), ("M20.2 8Q9 8 10 20q-2 14 10.2 14z", FUR),
        *eye(13.5, 19), ("M20.2 11q-1 10-4 15l4 1.5z", MARKS), (oval(15, 29, 1.2, 0.9), INK),
    )),
    Animal("rabbit hare", "#c9b79c", "#f6f2e8", (
        (oval(14.5, 9, 3.2, 9), FUR), (oval(14.5, 9, 1.4, 6.5), PINK),
        (oval(20, 23, 10.5, 10), FUR), (oval(17.8, 28, 3.2, 2.6), MARKS),
        *eye(15, 22), ("M18 25.3h2.2v2.5z", PINK),
    )),
)  # fmt: skip


@lru_cache(maxsize=1024)
def code_for(species: str, colours: str = "") -> int:
    """0 is the plain animal in its usual colours."""
    animals = _found(species, [each.names for each in ANIMALS])
    fur, marks, *_ = *dict.fromkeys(it + 1 for it in _found(colours, list(COLOURS))), 0, 0
    return (animals[-1] if animals else 0) + BASE * (fur + BASE * marks)


def _found(text: str, lists_of_names: list[str]) -> list[int]:
    """For each word of the text that is in one of the lists, that list's place."""
    places = {name: at for at, names in enumerate(lists_of_names) for name in names.split()}
    return [places[word] for word in re.findall("[a-z]+", text.lower()) if word in places]


def draw(code: int, seed: int) -> str:
    """The SVG's elements. The seed picks the background and the clothes."""
    animal, random = ANIMALS[code % BASE % len(ANIMALS)], Random(seed)
    colours = dict(enumerate(COLOURS.values(), 1))
    own = {
        FUR: colours.get(code // BASE % BASE, animal.fur),
        MARKS: colours.get(code // BASE**2, animal.marks),
    }
    coat, collar = random.sample(COATS, 2)
    collar = random.choice((collar, WHITE, GOLD))
    shapes = ("M4 40q2-10 16.2-10v10z", coat), (random.choice(COLLARS), collar), *animal.shapes
    halves = (
        f'<path d="{path}" fill="{own.get(colour, colour)}"{mirror}/>'
        for path, colour in shapes
        for mirror in ("", ' transform="matrix(-1 0 0 1 40 0)"')
    )
    return f'<path d="M0 0h40v40H0z" fill="{random.choice(BACKS)}"/>{"".join(halves)}'
