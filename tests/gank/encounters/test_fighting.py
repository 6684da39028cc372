import pytest

from board import scheduler
from tests.factories import fresh, make_character, open_encounter
from tests.gank.steps import (
    act,
    assert_record_matches,
    awaited,
    opened,
    order,
    post_move,
    press,
    result,
    row,
    stats,
)
from tests.moves import make_move

CAT = {"species": "cat"}


def test_rule_7_a_free_form_clash_is_like_against_like(tusk, encounter):
    assert tusk.get(encounter).play("Attack", scores="body:mind").status == 409


def test_rule_7_free_pairing_allows_any_two_scores(tusk, spar):
    page = act(tusk, spar(free_pairing=True), "Attack", scores="body:mind")
    assert "Body 14 against Mind 10" in page.slips[-1]


def test_rule_8_a_clash_can_fail_or_tie(tusk, grenadia, spar):
    encounter = spar({"body": 10, "soul": 9})
    assert "under by 1, no damage" in act(tusk, encounter, "Attack", scores="soul:soul").slips[-1]
    assert "a tie" in act(grenadia, encounter, "Clash without damage", scores="body:body").slips[-1]


def test_rule_9_an_attack_does_what_its_preview_says(tusk, sable, encounter):
    assert "over by 13, 2 damage" in tusk.get(encounter).preview_of("Attack")
    assert "5 / 7" in row(act(tusk, encounter, "Attack"), "Sable")
    assert "Integrity 5 of 7" in stats(tusk.get(sable))


def test_rule_10_the_actor_picks_its_optional_modifiers(tusk, spar):
    page = tusk.get(spar({"species": "wolf"}))
    assert "Mind 11 + 5 Intimidate" in page.preview_of("Attack", scores="mind:mind")
    assert "Mind 11 against" in page.play("Attack", scores="mind:mind", using=False).slips[-1]


def test_rule_4_a_special_move_costs_skill_points(tusk, grenadia, spar):
    encounter = spar(
        {"body_type": "gaunt", "integrity": 3, "attributes": {"haymaker": 1, "ward": 1}}
    )
    assert "+ 10 Haymaker" in act(tusk, encounter, "Haymaker").slips[-1]
    make_move(grenadia, encounter, "Pass")
    assert "Haymaker" not in tusk.get(encounter).moves


def test_a_second_move_action_makes_a_sneak_attack_from_cover(tusk, spar):
    tricks = {"evasion": 1, "enhanced-agility": 1, "sneak-attack": 1}
    encounter = spar(CAT | {"body_type": "spright", "attributes": tricks})
    assert "Sneak Attack" not in tusk.get(encounter).moves
    assert "Take Cover" not in act(tusk, encounter, "Take Cover").moves
    page = act(tusk, encounter, "Sneak Attack")
    assert "Body 10 − 10 Off-Balance: over by 14, 2 damage" in page.slips[-1]
    assert (awaited(page), "Concealed" in row(page, "Ours")) == (["Theirs"], False)


def test_rule_13_a_grapple_is_escaped_by_beating_its_grip(tusk, grenadia, spar):
    encounter = spar(theirs={"body": 13, "soul": 7})
    assert "Grip 12" in row(act(tusk, encounter, "Grapple"), "Theirs")
    assert "Grappled" not in row(act(grenadia, encounter, "Escape being Grappled"), "Theirs")


def test_rule_15_the_page_shows_order_rotation_and_seconds(tusk, grenadia, encounter):
    post_move(tusk, encounter, "Move Action")
    page = act(grenadia, encounter, "Simple Action")
    assert order(page) == ["Brine", "Sable"]
    assert "Rotation 2, 2 seconds" in page


def test_rule_16_only_the_fighter_on_turn_has_move_actions(grenadia, encounter):
    now = [move for move in grenadia.get(encounter).moves if not move.startswith("Next turn")]
    assert now == ["Simple Action", "Offer a draw", "Yield", "Give your opponent 24 more hours"]


def test_rule_17_one_extra_simple_action_a_rotation(grenadia, encounter):
    page = act(grenadia, encounter, "Simple Action")
    assert (awaited(page), "Simple Action" in page.moves) == (["Brine"], False)


def test_rule_17_a_dodge_costs_the_next_move_action(tusk, grenadia, spar):
    encounter = spar(theirs=CAT)
    assert awaited(act(tusk, encounter, "Attack")) == ["Theirs"]
    page = act(grenadia, encounter, "Dodge")
    assert "7 / 7" in row(page, "Theirs")
    assert ("Attack" in page.moves, "Pass" in page.moves) == (False, True)


def test_rule_18_the_defender_may_allow_it(tusk, grenadia, spar):
    encounter = spar(theirs=CAT)
    make_move(tusk, encounter, "Attack")
    page = act(grenadia, encounter, "Allow it")
    assert ("6 / 7" in row(page, "Theirs"), "Attack" in page.moves) == (True, True)


@pytest.mark.parametrize(("answer", "left"), [("best", "7 / 7"), ("never", "6 / 7")])
def test_rule_18_a_standing_answer_keeps_play_moving(tusk, grenadia, spar, answer, left):
    encounter = spar(theirs=CAT)
    press(
        grenadia.get(grenadia.user.characters.get()).follow("Edit info"),
        "Save",
        standing_answer=answer,
    )
    page = act(tusk, encounter, "Attack")
    assert left in row(page, "Theirs")
    assert "standing answer" in page.slips[-1]


def test_rule_18_silence_allows_the_clash(wait, tusk, spar):
    encounter = spar(theirs=CAT)
    make_move(tusk, encounter, "Attack")
    wait(hours=72, seconds=1)
    scheduler.tick()
    page = tusk.get(encounter)
    assert "6 / 7" in row(page, "Theirs")
    assert_record_matches(page, encounter)


def exhaust(encounter, attacker, target):
    for _ in range(4):
        make_move(attacker, encounter, "Attack")
        make_move(target, encounter, "Pass")


def test_rule_19_a_victory_is_claimed_over_the_exhausted(tusk, grenadia, encounter):
    assert "Claim the victory" not in tusk.get(encounter).moves
    exhaust(encounter, tusk, grenadia)
    assert "Exhausted" in row(tusk.get(encounter), "Sable")
    assert "Victory for Brine" in act(tusk, encounter, "Claim the victory")


SIMPLE = ("Simple Action", "Pass", "Pass from now on")


def test_rule_11_the_exhausted_have_simple_actions_down_to_absolution(tusk, grenadia, encounter):
    exhaust(encounter, tusk, grenadia)
    for _ in range(2):
        make_move(tusk, encounter, "Attack")
        assert grenadia.get(encounter).moves == [*SIMPLE, "Offer a draw", "Yield"]
        post_move(grenadia, encounter, "Simple Action")
    page = act(tusk, encounter, "Attack")
    assert "Absolution" in row(page, "Sable")
    assert "Victory for Brine" in page


def test_rule_19_a_draw_is_agreed_before_the_next_move(tusk, grenadia, encounter):
    post_move(tusk, encounter, "Offer a draw")
    make_move(tusk, encounter, "Pass")
    assert "Take back the offer of a draw" in act(grenadia, encounter, "Offer a draw").moves
    assert "The fight is drawn" in act(tusk, encounter, "Agree to a draw")


def test_rule_19_the_page_says_when_nobody_can_hurt_anybody(tusk, spar, encounter):
    assert "nobody can hurt" in tusk.get(spar({"mind": 10, "body": 10, "soul": 10}))
    assert "nobody can hurt" not in tusk.get(encounter)


def test_rule_20_three_turns_that_run_out_yield(wait, tusk, grenadia, encounter):
    for _ in range(2):
        wait(hours=72, seconds=1)
        scheduler.tick()
        make_move(grenadia, encounter, "Pass")
    wait(hours=72, seconds=1)
    scheduler.tick()
    assert result(tusk, encounter)["winners"] == ["Sable"]
    assert_record_matches(tusk.get(encounter), encounter)


def test_rule_20_a_late_move_is_refused_before_the_clock_looks(wait, tusk, encounter):
    page = tusk.get(encounter)
    wait(hours=72, seconds=1)
    assert page.play("Attack").status == 409
    assert result(tusk, encounter)["clashes"] == []


def test_rule_20_an_encounter_may_have_no_turn_limit(tusk, grenadia, brine, sable):
    encounter = opened(tusk, opponents="Sable", turn_hours="")
    assert "No turn limit" in act(grenadia, encounter, "Accept the invitation")
    assert fresh(encounter).deadline is None


def test_a_three_way_tie_keeps_its_order_through_a_rename(tusk, grenadia, outsider, visitor):
    cast = [make_character(*pair) for pair in ((tusk, "Mid"), (grenadia, "Abe"), (outsider, "Zed"))]
    encounter = open_encounter(*cast, free_for_all=True, lasting=True)
    for each in (outsider, grenadia):
        make_move(each, encounter, "Accept the invitation")
    assert "Aaron" in outsider.get(cast[2]).follow("Edit info").submit("Save", name="Aaron")
    for each in (tusk, outsider, grenadia):
        make_move(each, encounter, "Pass")
        assert order(each.get(encounter)) == order(visitor.get(encounter)) == ["Mid", "Zed", "Abe"]
