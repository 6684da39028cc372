import json
from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from board.referee import Refusal
from gank.rules.engine import apply
from gank.rules.legality import why_not
from gank.rules.options import legal_moves
from gank.rules.record import FIGHT, MOVE
from tests.gank.rules.cast import DODGE, attack, do, enter, fight_of, narrated

SCORES = ("mind", "body", "soul")
HELD = {
    "name": "Held",
    "allows": "simple",
    "turns": 2,
    "escape": "body",
    "scores": [{"name": "Grip", "amount": 12}],
}
LISTED = [
    {"name": "Hide", "enters": {"name": "Hidden", "turns": 2}},
    {"name": "Pounce", "with": "body", "against": "body", "damage": True, "requires": "Hidden"},
    {"name": "Hold", "with": "body", "against": "mind", "skill_cost": 1, "inflicts": HELD},
]
SHEETS = st.fixed_dictionaries(
    {score: st.integers(0, 35) for score in SCORES}
    | {
        "natural_integrity": st.integers(1, 4),
        "skill_points": st.integers(0, 2),
        "second_move": st.booleans(),
        "reactions": st.sampled_from([[], [DODGE | {"amount": 20, "skill_cost": 1}], [DODGE]]),
        "listed_moves": st.just(LISTED),
    }
)


def everything_imaginable(by):
    targets = "ABCZ"
    moves = [
        attack(by, target, kind, **{"with": ours, "against": theirs})
        for kind, target, ours, theirs in product(("attack", "clash"), targets, SCORES, SCORES)
    ]
    moves += [
        do("listed", by, move=move, target=target)
        for move, target in product(("Hide", "Pounce", "Hold", "Fly"), (*targets, None))
    ]
    moves += [do("escape", by, name=name) for name in ("Held", "Hidden", "Out", "Wet")]
    moves += [do("assist", by, target=target) for target in (*targets, None)]
    moves += [do("flee", by, **{"with": score}) for score in SCORES]
    moves += [do("react", by, reaction=name) for name in ("Dodge", "Parry")]
    moves += [do(kind, by) for kind in ("move", "simple", "pass", "allow", "yield", "end", "draw")]
    return [MOVE.load(move) for move in moves]


UNIVERSE = {name: everything_imaginable(name) for name in "ABC"}
UNASKED = [
    MOVE.load(move)
    for name in "ABC"
    for move in (
        {"type": "timeout"},
        narrated("damage", name, amount=3),
        narrated("heal", name, amount=9),
        enter(name, "Out", allows="none", turns=1),
        enter(name, **HELD),
    )
]


@st.composite
def histories(draw):
    fight = fight_of(
        *draw(st.lists(SHEETS, min_size=3, max_size=3)), free_pairing=draw(st.booleans())
    )
    history = [fight]
    while not fight.over and len(history) < 15:
        options = legal_moves(fight, fight.to_act) + [m for m in UNASKED if not why_not(fight, m)]
        fight, _ = apply(fight, options[draw(st.integers(0, len(options) - 1))])
        history.append(fight)
    return history


def is_accepted(fight, move):
    try:
        apply(fight, move)
    except Refusal:
        return False
    return True


@settings(max_examples=20)
@given(histories())
def test_exactly_the_offered_moves_are_accepted(history):
    for fight, name in product(history, "ABC"):
        accepted = {move for move in UNIVERSE[name] if is_accepted(fight, move)}
        assert accepted == set(legal_moves(fight, name))


@given(histories())
def test_a_fight_survives_json(history):
    for fight in history:
        assert FIGHT.load(json.loads(json.dumps(FIGHT.dump(fight)))) == fight


@given(histories())
def test_numbers_stay_in_bounds_and_the_turn_with_someone_still_in(history):
    for fight in history:
        assert fight.over or fight.to_act in fight.order
        for fighter in fight.fighters:
            assert abs(fighter.integrity) <= fighter.character.natural_integrity
            assert fighter.skill_points >= 0
