from datetime import UTC, datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from board.records import NotARecord
from board.referee import Refusal
from broadside.replay import replay
from jimothy.rules import engine, moves
from jimothy.rules.house_rules import HouseRules
from jimothy.rules.legality import why_no_special
from jimothy.rules.readings import Kind, Reading
from jimothy.rules.state import opening
from tests.jimothy.rmb.pastes import check, nation, timed
from tests.jimothy.rmb.steps import hit
from tests.seeds import LONG

OPENING = "Ash: Bows deal 6 damage. Current HP: 20\n\n"
ADVANCED = nation("Ash", 1, level=3, advanced=True), nation("Birch", 2, level=3)


def mistakes(result):
    return [(each["post"], each["kind"]) for each in result["mistakes"]]


def hp(result):
    return [each["hp"] for each in result["nations"].values()]


def test_a_war_like_the_example_in_the_original_rules():
    text = """Example
    Ash: Our otters deal 10 damage using slings. Current HP: 20

    Birch: I deal 9 damage with a kite. Current HP: 10

    Ash: Our otters throw shells at you and deal 11 damage. Current HP: 11
    (Note: ash has more Defense Forces by now)

    Birch: Seems that you win. :("""
    result = check(text)
    assert (result["winners"], result["unclear"], result["mistakes"]) == (["Ash"], [], [])
    assert result["nations"]["Birch"] == {"hp": -1, "level_change": -1}


def test_a_wrong_hp_is_pointed_out_and_the_attack_stands():
    result = check(f"{OPENING}Birch: {hit(9, 15)}\n\nAsh: {hit(6, 11)}")
    assert result["mistakes"] == [{"post": 2, "kind": "hp", "expected": 14}]
    assert hp(result) == [11, 8]


@pytest.mark.parametrize(
    ("post", "kind"),
    [
        (f"Ash: {hit(6, 20)}", "turn"),
        (f"Birch: {hit(41, 14)}", "damage"),
        (f"Birch: {hit(9, 14, ' with my special attack')}", "special"),
    ],
)
def test_a_mistaken_attack_is_listed_and_not_played(post, kind):
    result = check(OPENING + post)
    assert (mistakes(result), len(result["attacks"]), hp(result)) == ([(2, kind)], 2, [20, 14])


@pytest.mark.parametrize(
    ("attacker", "rules", "least", "most"),
    [
        (nation("Ash", 1, level=5, modifier=2), HouseRules(), 2, 42),
        (nation("Ash", 1, level=5, modifier=2), HouseRules(cap_applies_to="total"), 2, 40),
        (nation("Ash", 1, level=5, modifier=2, advanced=True), HouseRules(), 2, 15),
    ],
)
def test_damage_lies_between_the_modifier_and_the_most_allowed(attacker, rules, least, most):
    def is_played(damage):
        text = f"Ash: {hit(damage, attacker.max_hp)}"
        return not check(text, attacker, nation("Birch", 2), rules=rules)["mistakes"]

    assert [is_played(n) for n in (least - 1, least, most, most + 1)] == [False, True, True, False]


def test_a_special_attack_waits_its_two_turns():
    special = " with my special attack"
    posts = [
        hit(3, 30),
        hit(1, 27),
        hit(9, 29, special),
        hit(3, 29),
        hit(1, 24),
        hit(27, 28, special),
    ]
    text = "\n\n".join(
        f"{name}: {post}"
        for name, post in zip(["Ash", "Birch", "Ash", "Ash", "Birch", "Ash"], posts, strict=True)
    )
    result = check(text, *ADVANCED)
    assert (mistakes(result), result["winners"]) == ([(3, "special")], ["Ash"])


def test_an_attack_after_the_end_is_a_mistake():
    assert mistakes(check(f"Ash: {hit(20, 20)}\n\nBirch: {hit(30, 20)}")) == [(2, "over")]


def test_the_clock_runs_on_the_posts_own_times():
    first = (0, "ash", hit(6, 20))
    assert check(timed(first, (72, "birch", hit(9, 14))))["turn"] == "Ash"
    late = check(timed(first, (72.01, "birch", hit(9, 14))))
    assert (mistakes(late), late["winners"]) == ([(2, "late")], ["Ash"])


def test_a_forfeit_waits_until_the_rmb_is_read_past_the_deadline():
    first = (0, "ash", hit(6, 20))
    assert check(timed(first, (71, "cedar", "Hello")))["winners"] == []
    assert check(timed(first, (73, "cedar", "Hello")))["winners"] == ["Ash"]


def test_an_unclear_post_stops_a_forfeit_and_holds_the_rest_until_it_is_settled():
    posts = (0, "ash", hit(6, 20)), (1, "birch", hit("5 or 6", 14)), (2, "ash", hit(6, 15))
    text = timed(*posts, (74, "cedar", "Hello"))
    held = check(text)
    assert (held["unclear"], held["held"], held["mistakes"], held["winners"]) == ([2], [3], [], [])
    assert hp(check(text, settled={2: Reading(Kind.ATTACK, 5)})) == [15, 8]
    assert mistakes(check(text, settled={2: Reading(Kind.TALK)})) == [(3, "turn")]


@pytest.mark.parametrize("deleted", [2, 9])
def test_a_suppressed_post_is_read_and_a_deleted_one_is_not(deleted):
    result = check(timed((0, "ash", hit(6, 20), 1), (1, "birch", hit(9, 14), deleted)))
    assert [each["post"] for each in result["attacks"]] == [1]


def test_a_first_attack_on_no_one_enemy_holds_the_rest_and_makes_no_mistakes_of_them():
    three = nation("Ash", 1), nation("Birch", 2), nation("Elm", 2)
    result = check(f"{OPENING}Birch: {hit(5, 14)}", *three)
    assert (result["unclear"], result["held"], result["mistakes"]) == ([1], [2], [])


def test_with_three_nations_an_attack_must_name_one_enemy():
    three = nation("Ash", 1), nation("Birch", 2), nation("Cedar", 3)
    text = f"Cedar: {hit(6, 20, ' to birch')}\n\nAsh: {hit(4, 20, ' to [nation]Cedar[/nation]')}"
    result = check(f"{text}\n\nBirch: {hit(5, 14)}", *three)
    assert result["nations"].keys() == {"Cedar", "Ash", "Birch"}
    assert (hp(result), result["unclear"]) == ([16, 20, 14], [3])


@pytest.mark.parametrize(
    "text",
    [
        "ASH :Bows, 6 damage.\r\n\r\nCurrent HP: 20\r\n\r\nElm: Oh!\r\n\r\n birch: 9 dmg, 14 hp",
        "Ash: Bows deal 6 damage. Current HP: 20\nElm: 3 damage. HP: 1\nBirch: 9 dmg, 14 hp",
        "[b]Ash:[/b] Bows.\n\nDamage: 6\n\nHP: 20\n\n"
        "Elm: [quote=ash]\n\nBirch: hm[/quote]\n\nBirch: 9 dmg, 14 hp",
        "The Realm of Ash\n2 days ago\nBows deal 6 damage. Current HP: 20\nLikeQuote\n"
        "The Duchy of Elm\n1 day 3 hours ago\n3 damage. HP: 1\n"
        "The Isles of Birch 4 minutes ago\n9 dmg, 14 hp",
    ],
)
def test_a_paste_is_read_as_people_really_copy_it(text):
    attacks = [(each["post"], each["damage"], each["hp"]) for each in check(text)["attacks"]]
    assert attacks == [(1, 6, 20), (3, 9, 14)]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("x" * 200_001, "The most is 200,000"),
        ("Ash: hi\n" * 1001, "The most is 1,000"),
        (timed((0, "ash", hit(6, 20)))[:-12], "cut short"),
    ],
    ids=["long", "many", "cut short"],
)
def test_a_paste_past_a_limit_is_refused(text, why):
    with pytest.raises(Refusal, match=why):
        check(text)


def test_a_surrender_after_an_attack_of_ones_own_is_a_loss():
    result = check(timed((0, "ash", hit(6, 20)), (1, "ash", "I surrender"), (99, "elm", "Hm")))
    assert (result["surrenders"], result["winners"]) == ([2], ["Birch"])


def test_peace_takes_every_nation_and_lapses_with_an_attack():
    offer, yes = "Ash: I offer peace.", "Birch: We accept peace."
    assert check(f"{OPENING}{offer}\n\n{yes}")["turn"] is None
    assert check(f"{OPENING}{offer}\n\nBirch: {hit(9, 14)}\n\n{yes}")["turn"] == "Ash"
    assert check(f"{OPENING}{offer}\n\nBirch: Fine by me")["unclear"] == [3]


def test_a_forfeit_waits_for_a_person_to_read_what_was_posted_since():
    text = timed((0, "ash", hit(6, 20)), (1, "ash", "My army goes home"), (99, "elm", "Hm"))
    assert (check(text)["winners"], check(text)["forfeit_waits_for"]) == ([], [2])
    assert check(text, settled={2: Reading(Kind.TALK)})["winners"] == ["Ash"]
    assert check(text, settled={2: Reading(Kind.SURRENDER)})["winners"] == ["Birch"]


def test_the_state_of_the_war_is_evidence():
    def unclear(post):
        return check(f"{OPENING}Birch: {post}")["unclear"]

    assert (unclear("Geese! 6 damage. 14 HP"), unclear("Geese! 7 damage. 14 HP")) == ([2], [])
    assert (unclear("We hit for 7. 11 HP"), unclear("We hit for 7. 14 HP")) == ([2], [])


def test_a_stat_block_before_the_war_does_not_go_first():
    result = check(f"Birch: Good luck! I have 20 HP and deal 7 damage\n\nAsh: {hit(20, 20)}")
    assert (result["unclear"], result["winners"]) == ([1], ["Ash"])


def test_two_unclear_attacks_are_not_skipped():
    text = f"{OPENING}Birch: -8 to you\n\nAsh: -6 to you\n\nBirch: {hit(8, 8)}"
    assert (check(text)["unclear"], check(text)["held"]) == ([2, 3], [4])


@pytest.mark.parametrize(("stated", "found"), [(14, []), (20, []), (12, [(1, "target_hp")])])
def test_the_other_sides_hp_is_checked_too(stated, found):
    text = f"Ash: We deal 6 damage, which leaves you on {stated} HP. Current HP: 20"
    assert mistakes(check(text)) == found


PAGE = "The Realm of Ash\n2 days ago\n{}\nThe Isles of Birch\n1 day ago\n{}"
BOWS, PIKES = "Bows deal 6 damage.\nCurrent HP: 20", hit(9, 14)


@pytest.mark.parametrize(
    "text",
    [
        f"The Republic of Ash: {BOWS}\n\nThe Most Serene and Holy Isles of Birch: {PIKES}",
        f"Ash\u00a0: {BOWS}\n\nThe\u00a0Isles of\u00a0Birch: {PIKES}",
        PAGE.format(BOWS, f"Ash wrote:{BOWS}\n{PIKES}"),
        PAGE.format(BOWS, f"Ash wrote:\n{BOWS}\n{PIKES}"),
        PAGE.format(f"We set out 2 days ago.\n{BOWS}", f"We woke 3 hours ago\n{PIKES}"),
        PAGE.format(BOWS, PIKES) + "\nThe Duchy of Elm\n1 hour ago\nThe score:\nAsh: 11",
        f"The Realm of Ash\n{BOWS}\nThe Isles of Birch\n{PIKES}",
    ],
)
def test_names_quotations_and_times_in_a_paste_are_not_misread(text):
    result = check(text)
    attacks = [(each["by"], each["damage"], each["hp"]) for each in result["attacks"]]
    assert (attacks, result["unclear"]) == ([("Ash", 6, 20), ("Birch", 9, 14)], [])


def test_a_quotation_of_a_post_that_was_not_pasted_is_asked_about():
    result = check(PAGE.format(BOWS, "Elm wrote:Pikes!\nDamage: 9\nHP: 14\nHa."))
    assert (len(result["attacks"]), result["unclear"]) == (1, [2])


def test_a_misspelt_name_is_asked_about_and_any_other_is_listed():
    result = check(f"{OPENING}Brich: {PIKES}\n\nElm: {PIKES}")
    assert (result["unclear"], result["not_matched"]) == ([2], {"elm": 1})


def test_a_record_takes_damage_in_place_of_defense_forces():
    nations = [vars(nation(name, side)) for side, name in enumerate("AB")]
    record = {"format": 1, "game": "jimothy", "nations": nations}
    attack = {"type": "attack", "by": "A", "at": "2026-01-01T00:00Z"}
    assert replay(record | {"moves": [attack | {"damage": 7}]})["damage"] == [7]
    for figures in ({}, {"damage": 7, "defense_forces": "7000"}):
        with pytest.raises(NotARecord, match="either"):
            replay(record | {"moves": [attack | figures]})


STYLES = [
    "Our {n} boats deal {damage} damage{special}. Current HP: {hp}",
    "[quote=elm;1]I deal 3 damage. Current HP: 1[/quote]Pikes{special}!\n"
    "[b]Damage:[/b] {damage}\nHP: {hp}",
    "frogs{special} do {damage} dmg. {hp} hp left",
    "I take {n} damage and answer{special}, dealing {damage} points of damage. My HP is {hp}.",
]
CHATTER = [
    "Elm: I deal 4 damage. Current HP: 7",
    "Ash: Nice flag!",
    "Birch: [quote=ash;2]8 damage. Current HP: 3[/quote] Ouch.",
]


@st.composite
def wars(draw):
    """A random war played by the engine. Each attack is paired with the state before it."""
    levels = st.tuples(st.integers(0, 7), st.booleans(), st.booleans())
    nations = tuple(
        nation(name, side, level, 2 * (mod and level > 4), advanced and level > 2)
        for side, name in enumerate(draw(st.permutations(["Ash", "Birch"])))
        for level, mod, advanced in [draw(levels)]
    )
    state, attacks = opening(nations, HouseRules()), []
    while not state.over:
        special = not why_no_special(state, state.army(state.turn)) and draw(st.booleans())
        forces = Decimal(draw(st.integers(2000, 20_000)))
        move = moves.Attack(
            by=state.turn,
            at=datetime(2026, 1, 1, tzinfo=UTC),
            defense_forces=forces,
            special=special,
        )
        before, (state, outcome) = state, engine.apply(state, move)
        said = {
            "by": move.by,
            "damage": outcome.damage,
            "hp": before.army(move.by).hp,
            "special": special,
        }
        attacks.append((before, said))
    return nations, attacks, state


def written(draw, attacks):
    """The paste, and the number of each attack's post."""
    posts, numbers = [], []
    for said in attacks:
        posts += draw(st.lists(st.sampled_from(CHATTER), max_size=2))
        figures = said | {
            "special": " with my special attack" * said["special"],
            "n": draw(st.integers(2, 30)),
        }
        posts.append(f"{said['by']}: {draw(st.sampled_from(STYLES)).format(**figures)}")
        numbers.append(len(posts))
    return "\n\n".join(posts), numbers


@settings(max_examples=150 if LONG else 60)
@given(wars(), st.data())
def test_a_random_war_among_chatter_gets_the_rules_own_result(war, data):
    nations, attacks, end = war
    text, numbers = written(data.draw, [said for _, said in attacks])
    result = check(text, *reversed(nations))
    assert result["attacks"] == [
        said | {"post": n} for (_, said), n in zip(attacks, numbers, strict=True)
    ]
    assert (result["mistakes"], result["winners"]) == ([], end.winners)
    assert hp(result) == [army.hp for army in end.armies]


@settings(max_examples=150 if LONG else 60)
@given(wars(), st.sampled_from(["hp", "turn", "damage", "special", "over"]), st.data())
def test_one_planted_mistake_is_found_and_no_other(war, kind, data):
    nations, attacks, end = war
    place = data.draw(st.integers(0, len(attacks) - 1))
    (before, said), posts = attacks[place], [said for _, said in attacks]
    if kind == "hp":
        posts[place] = said | {"hp": said["hp"] + 1}
    elif kind in ("turn", "over"):
        place = len(posts) if kind == "over" else place + 1
        kind = "over" if place == len(posts) else "turn"
        posts.insert(place, said)
    elif kind == "special" and why_no_special(before, before.army(said["by"])):
        posts.insert(place, said | {"special": True})
    else:
        kind = "damage"
        posts.insert(place, said | {"damage": 43})
    text, numbers = written(data.draw, posts)
    result = check(text, *nations)
    assert (mistakes(result), result["winners"]) == ([(numbers[place], kind)], end.winners)


def test_a_surrender_waits_for_an_unclear_attack():
    result = check(f"{OPENING}Birch: Airstrike! -20 HP. I'm at 14\n\nBirch: I surrender")
    assert (result["held"], result["winners"]) == ([3], [])


def test_an_offer_of_peace_can_be_taken_back():
    text = f"{OPENING}Ash: I offer peace\n\nAsh: Never mind\n\nBirch: I accept peace"
    assert (check(text)["unclear"], check(text)["held"]) == ([3], [4])
    assert check(text, settled={3: Reading(Kind.NO_PEACE)})["turn"] == "Birch"


@pytest.mark.parametrize(
    "text",
    [
        PAGE.format(BOWS, PIKES) + f"\nThe Realm of Ghost of Ash\n1 hour ago\n{hit(14, 11)}",
        f"{OPENING}Birch: {PIKES}\n\nAsh: Hm\n\nOur Lady of Snow: {hit(14, 11)}",
    ],
)
def test_what_may_be_a_bystanders_post_is_asked_about(text):
    assert (check(text)["unclear"], check(text)["winners"]) == ([3], [])


@pytest.mark.parametrize("heading", ["Isles of Birch\nan hour ago", "Isles (in exile) of Birch"])
def test_an_odd_heading_still_starts_a_post(heading):
    text = f"The Realm of Ash\n2 days ago\n{BOWS}\nThe {heading}\nI surrender"
    assert check(text)["winners"] == ["Ash"]
