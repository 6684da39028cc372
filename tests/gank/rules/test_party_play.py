"""Rulings 21 to 28."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from board.referee import Refusal
from gank.rules import engine, moves
from gank.rules.forecast import played_out
from gank.rules.legality import why_not
from gank.rules.options import legal_moves
from gank.rules.record import FIGHT, MOVE, RECORD, replay
from gank.rules.stunts import Consequence, Stunt, as_moves

DODGE = {"name": "Dodge", "ability": "body", "amount": 10}
LISTED = [
    {"name": "Mend", "restores": 3, "skill_cost": 1},
    {"name": "Potion", "restores": 2, "uses_up": "potion"},
    {"name": "Cheer", "helps": 7},
    {"name": "Guard", "guards": True},
    {"name": "Sweep", "with": "body", "against": "body", "damage": True, "targets": 2}
    | {"skill_cost": 1},
]


def sheet(name, side, **changes):
    plain = {"mind": 10, "body": 10, "soul": 10, "natural_integrity": 4, "skill_points": 1}
    return {"name": name, "side": side, **plain, "listed_moves": LISTED, **changes}


def record(*played, order="sides", **changes):
    """A and B against X and Y. By Priority they go X, A, Y, B."""
    usual = {"A": (1, 13), "B": (1, 11), "X": (2, 14), "Y": (2, 12)}
    characters = [
        sheet(name, side, **{"mind": mind} | changes.get(name, {}))
        for name, (side, mind) in usual.items()
    ]
    return {"game": "gank", "turn_order": order, "characters": characters, "moves": played}


def after(*played, **options):
    return replay(record(*played, **options))


def do(kind, by, **keys):
    return {"type": kind, "by": by, **keys}


def attack(by, target):
    return do("attack", by, target=target, against="body", **{"with": "body"})


def use(by, move, target, **keys):
    return do("listed", by, move=move, target=target, **keys)


def integrity(result):
    return [each["integrity"] for each in result["characters"].values()]


STRONG = {"body": 15}
THEY_PASS = do("pass", "X"), do("pass", "Y")


def test_rule_21_a_side_acts_in_any_order():
    assert (after()["may_act"], after(order="priority")["may_act"]) == (["X", "Y"], ["X"])
    assert after(do("pass", "Y"))["may_act"] == ["X"]
    result = after(*THEY_PASS, do("pass", "B"))
    assert (result["turn"], result["order"]) == ("A", ["X", "Y", "A", "B"])
    assert after(*THEY_PASS, do("pass", "B"), do("pass", "A"))["rotation"] == 2
    with pytest.raises(Exception, match="the turn of X, not of Y"):
        after(do("pass", "Y"), do("pass", "Y"))


def test_rule_21_a_time_out_passes_for_all_who_have_not_acted():
    late = [{"type": "timeout"}]
    assert after(*late)["may_act"] == ["A", "B"]
    one_is_late = [do("pass", "X"), *late, do("pass", "A"), do("pass", "B")]
    assert after(*one_is_late * 3)["order"] == ["X", "A", "B"]


def test_rule_22_every_defender_is_asked_at_once():
    able = {"X": STRONG, "Y": STRONG, "A": {"reactions": [DODGE]}, "B": {"reactions": [DODGE]}}
    attacks = attack("X", "A"), attack("Y", "B")
    result = after(*attacks, do("allow", "B"), **able)
    assert (result["waiting_for"], integrity(result)) == ("A", [4, 3, 4, 4])
    result = after(*attacks, do("allow", "B"), do("react", "A", reaction="Dodge"), **able)
    assert (result["may_act"], integrity(result)) == (["A", "B"], [4, 3, 4, 4])


def test_rule_22_a_defender_answers_once_for_all_the_clashes_on_it():
    able = {"X": STRONG, "Y": {"body": 25}, "A": {"reactions": [DODGE]}}
    attacks = attack("X", "A"), attack("Y", "A")
    assert integrity(after(*attacks, do("allow", "A"), **able))[0] == 1
    result = after(*attacks, do("react", "A", reaction="Dodge", actor="Y"), **able)
    assert [each["clash_over"] for each in result["clashes"]] == [5, 5]


def test_rule_25_healing_stops_at_natural_integrity_and_an_item_is_used_once():
    hurt = {"Y": {"integrity": 2}}
    assert integrity(after(use("X", "Mend", "Y"), **hurt))[3] == 4
    rotation = do("pass", "Y"), do("pass", "A"), do("pass", "B")
    with pytest.raises(Exception, match="used up"):
        after(use("X", "Potion", "X"), *rotation, use("X", "Potion", "Y"))
    with pytest.raises(Exception, match="an ally"):
        after(use("X", "Mend", "A"))
    with pytest.raises(Exception, match="must cost"):
        after(X={"listed_moves": [{"name": "Free", "restores": 1}]})


def test_rule_25_aim_assist_and_help_count_for_one_clash():
    first = do("assist", "X", target="Y"), do("assist", "Y"), do("pass", "A"), do("pass", "B")
    second = use("X", "Cheer", "Y"), attack("Y", "A"), do("pass", "A"), do("pass", "B")
    result = after(*first, *second, attack("Y", "A"))
    assert [each["clash_over"] for each in result["clashes"]] == [42, 0]


def test_rule_25_a_guard_takes_one_attack_and_a_sweep_strikes_several():
    sweep = use("A", "Sweep", "X", more_targets=["Y"])
    assert integrity(after(*THEY_PASS, sweep, A=STRONG)) == [4, 4, 3, 3]
    guarded = use("X", "Guard", "Y"), do("pass", "Y"), attack("A", "Y"), attack("B", "Y")
    assert integrity(after(*guarded, A=STRONG, B=STRONG)) == [4, 4, 3, 3]


def test_rule_26_one_who_flees_is_out_and_does_not_win():
    flee = do("flee", "X", **{"with": "mind"})
    assert after(flee, A={"priority": 1, "mind": 14})["order"] == ["X", "Y", "B", "A"]
    result = after(flee, {"type": "victory", "side": 2})
    assert (result["over"], result["winners"]) == (True, ["Y"])


@pytest.mark.parametrize(("body", "types"), [(15, ["clash", "allow", "yield"]), (10, ["clash"])])
def test_rule_24_a_stunt_is_ordinary_moves(body, types):
    fight = RECORD.load(record(X={"body": body}, A={"reactions": [DODGE]})).opening
    talk = Stunt(
        actor="X", target="A", scores=("body", "body"), consequence=Consequence(kind="leave")
    )
    assert [each.type for each in as_moves(fight, talk)] == types


SHEETS = st.fixed_dictionaries(
    dict.fromkeys(("mind", "body", "soul"), st.integers(0, 35))
    | {"second_move": st.booleans(), "reactions": st.sampled_from([[], [DODGE]])}
)


@st.composite
def records(draw):
    """Random legal play by anybody, with its last position."""
    start = record(
        order=draw(st.sampled_from(["sides", "priority"])), **{n: draw(SHEETS) for n in "ABXY"}
    )
    fight, played = RECORD.load(start).opening, []
    while not fight.over and len(played) < 25:
        name = draw(st.sampled_from([*fight.asked, *fight.ready]))
        options = [it for it in legal_moves(fight, name) if it.type not in ("yield", "clash")]
        sweep = moves.Listed(by=name, move="Sweep", target="A", more_targets=("B",))
        options += [it for it in (sweep, moves.Timeout()) if not why_not(fight, it)]
        played.append(options[draw(st.integers(0, len(options) - 1))])
        fight = engine.apply(fight, played[-1])[0]
        assert FIGHT.load(json.loads(json.dumps(FIGHT.dump(fight)))) == fight
    return start | {"moves": [MOVE.dump(each) for each in played]}, fight


@given(records())
def test_any_play_replays_and_can_be_fought_to_an_end(drawn):
    played, fight = drawn
    result = replay(json.loads(json.dumps(played)))
    assert (result["may_act"], integrity(result)) == (
        list(fight.may_act),
        [each.integrity for each in fight.fighters],
    )
    assert played_out(fight, depth=1).over


def test_a_narrator_cannot_name_an_empty_side():
    with pytest.raises(Refusal, match="Nobody is on side 3"):
        engine.apply(RECORD.load(record()).opening, moves.Victory(side=3))
