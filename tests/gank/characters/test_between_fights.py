import pytest

from tests.factories import answer, fresh, make_character, open_encounter
from tests.gank.steps import act, assert_ledger_adds_up, post_move, press, stats, win, win_and_read
from tests.moves import make_move


def spend(player, character, purchase, score="body"):
    page = player.get(f"{character.get_absolute_url()}spend/")
    return page.confirm("Buy it", purchase=purchase, score=score)


def claim(player, character, circumstance="Ate the moon"):
    page = player.get(character).follow("Claim a point for a feat")
    return page.submit("Ask the moderators", circumstance=circumstance, scores=["mind", "soul"])


def rematch(brine, sable, grenadia):
    encounter = open_encounter(brine, sable, lasting=True)
    make_move(grenadia, encounter, "Accept the invitation")
    return encounter


def test_rule_3_a_purchase_lowers_one_score(tusk, brine):
    spend(tusk, brine, "+integrity")
    page = spend(tusk, brine, "+skill-point", "mind")
    assert stats(page) == "Integrity 8 of 8. Mind 9, Body 13, Soul 0. Skill Points 1 of 1."
    assert "Soul has 0" in spend(tusk, brine, "swimming", "soul").error


def test_rule_3_points_are_spent_only_at_rest(tusk, brine, encounter):
    assert "only at rest" in spend(tusk, brine, "swimming").error


def test_rule_4_natural_attributes_are_not_for_sale_later(tusk, brine):
    assert "valid choice" in spend(tusk, brine, "wings").error
    assert "Swimming" in spend(tusk, brine, "swimming")
    assert "Swimming" not in tusk.get(brine).follow("Trade scores for abilities")


def test_rule_4_agility_brings_dodge_and_pays_for_evasion(tusk, brine):
    assert "Dodge" in spend(tusk, brine, "agility")
    assert "1 more Agility" in spend(tusk, brine, "evasion").error
    spend(tusk, brine, "agility")
    page = spend(tusk, brine, "evasion")
    assert ("Body 16" in stats(page), "Dodge" in page) == (True, False)
    assert_ledger_adds_up(brine)


def test_rule_5_a_victory_earns_a_point_in_a_score_that_was_used(
    tusk, grenadia, brine, sable, encounter
):
    win(encounter, tusk, grenadia)
    place = f"/gank/feats/{brine.feats.get().pk}/place/"
    assert "that the feat used" in tusk.post(place, {"score": "soul"}).error
    assert "Body 19" in stats(tusk.get(brine).confirm("Put it in Body"))
    assert "not there" in tusk.post(place, {"score": "body"}).error
    press(tusk.get(brine), "Rest")
    spend(tusk, brine, "+integrity")
    assert (fresh(brine).ranking, sable.feats.count()) == (1, 0)
    assert_ledger_adds_up(brine)
    assert_ledger_adds_up(sable)


def test_rule_5_no_point_without_a_clash(grenadia, brine, encounter):
    assert "it was in no clash" in act(grenadia, encounter, "Yield")
    assert not brine.feats.exists()


def test_rule_5_no_point_against_oneself(tusk, brine):
    encounter = open_encounter(brine, make_character(tusk, "Twin"), lasting=True)
    assert "one account played both sides" in win_and_read(encounter, tusk, tusk)
    assert not brine.feats.exists()


def test_rule_5_one_point_a_week_from_one_opponent(wait, tusk, grenadia, brine, sable, encounter):
    win(encounter, tusk, grenadia)
    wait(days=6)
    assert "same opponent" in win_and_read(rematch(brine, sable, grenadia), tusk, grenadia)
    wait(days=1, seconds=1)
    win(rematch(brine, sable, grenadia), tusk, grenadia)
    assert brine.feats.count() == 2


def test_rule_5_training_takes_a_week_one_course_at_a_time(wait, tusk, brine):
    def train():
        return tusk.get(brine).follow("Train").submit("Start the course", score="soul")

    train()
    wait(days=6, hours=23)
    assert "already training" in train().error
    assert tusk.post(f"/gank/feats/{brine.feats.get().pk}/place/", {"score": "soul"}).error
    wait(hours=1)
    page = tusk.get(brine).confirm("Put it in Soul")
    assert ("Soul 1." in stats(page), "Redo the build" in page) == (True, False)
    assert not train().error


def test_rule_5_a_moderator_approves_one_feat_for_one_circumstance(tusk, officer, brine):
    assert "yet to decide" in claim(tusk, brine)
    assert "already has a feat" in claim(tusk, brine, "ate the MOON").error
    answer(officer, brine.feats.get(), "approve")
    assert "Mind 13" in stats(tusk.get(brine).confirm("Put it in Mind"))


def test_rule_5_no_moderator_approves_their_own_feat(officer):
    own = make_character(officer, "Pet")
    claim(officer, own)
    assert "your own" in answer(officer, own.feats.get(), "approve")
    assert own.feats.get().status == "asked"


def test_rule_6_rest_restores_once_in_twenty_hours(wait, tusk, grenadia, brine, sable, encounter):
    rest = f"{sable.get_absolute_url()}rest/"
    assert "in the middle of" in grenadia.post(rest).error
    post_move(tusk, encounter, "Grapple")
    make_move(grenadia, encounter, "Pass")
    win(encounter, tusk, grenadia)
    page = grenadia.get(sable)
    assert ("Integrity 5 of 7" in stats(page), "Grappled" in page) == (True, True)
    page = page.submit("Rest")
    assert ("Integrity 7 of 7" in stats(page), "Grappled" in page) == (True, False)
    win(rematch(brine, sable, grenadia), tusk, grenadia)
    wait(hours=19)
    assert "within 1 hour" in grenadia.post(rest).error
    wait(hours=1)
    assert not grenadia.post(rest).error


@pytest.fixture
def absolved(narrator, narrated, sable):
    make_move(narrator, narrated, "Deal damage", target="Sable", amount=99)
    make_move(narrator, narrated, "End it as a draw")
    return sable


def alter(player, character, **fields):
    page = player.get(f"{character.get_absolute_url()}alter/")
    return page.confirm("Write it", text="One ear short", **fields)


def test_rule_12_absolution_waits_for_its_alteration(grenadia, absolved):
    def challenge():
        page = grenadia.get("/gank/encounters/new/")
        return page.submit("Open the encounter", opponents="Brine", lasting=True)

    assert "Integrity -7 of 7" in stats(grenadia.get(absolved))
    assert "alteration" in grenadia.post(f"{absolved.get_absolute_url()}rest/").error
    assert "alteration" in challenge().error
    assert "−2 Mind Alteration" in alter(grenadia, absolved, ability="mind", amount=-2)
    assert "must rest" in challenge().error
    press(grenadia.get(absolved), "Rest")
    assert not challenge().error
    assert_ledger_adds_up(absolved)


def test_rule_12_a_helpful_alteration_needs_a_moderator(grenadia, officer, absolved):
    assert "+3 Soul" not in alter(grenadia, absolved, ability="soul", amount=3)
    answer(officer, absolved.alterations.get(), "refuse")
    assert "Until the alteration is written" in grenadia.get(absolved)
    alter(grenadia, absolved, ability="soul", amount=3)
    answer(officer, absolved.alterations.get(), "approve")
    assert "+3 Soul Alteration" in grenadia.get(absolved)


def test_rule_12_death_needs_the_owner(grenadia, narrator, absolved):
    assert "Only its owner" in alter(narrator, absolved, is_death=True).error
    assert "Died: One ear short" in alter(grenadia, absolved, is_death=True)
    assert "plays no more" in spend(grenadia, absolved, "swimming").error


def test_rule_12_the_narrator_may_write_the_alteration(narrator, absolved):
    assert "Altered: One ear short" in alter(narrator, absolved)


def test_a_new_sheet_shows_two_actions_and_folds_the_rest(tusk, brine):
    page = tusk.get(brine)
    assert page.texts("#likely > *") == ["Practise now", "Find an opponent"]
    assert {"Trade scores for abilities", "Open an encounter", "Retire"} < set(
        page.texts("#more a")
    )


def test_spending_says_first_what_there_is_and_what_it_lowers(tusk, brine):
    assert tusk.get(brine).follow("Trade scores for abilities").texts(".lede") == [
        "Brine has Mind 12, Body 18 and Soul 0 to spend. "
        "Paying lowers the one that you pay from, for good."
    ]
