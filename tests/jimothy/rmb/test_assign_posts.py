"""Which war a followed post belongs to."""

import pytest

from jimothy.models import Nation, RmbWar, War
from tests.factories import declare
from tests.jimothy import arrange
from tests.jimothy.rmb.steps import GRENADIA, OPENING, TUSK, hit, queue
from tests.jimothy.steps import attacks, hit_points, standing

pytestmark = pytest.mark.usefixtures("stored_tasks_are_checked")


def test_two_wars_with_no_names_given_are_asked_about_and_lose_no_post(api, later, officer):
    posts = [(TUSK, hit(6, 20)), ("ash", hit(7, 30)), ("elm", "Fight!"), ("birch", hit(2, 18))]
    posts += [(GRENADIA, hit(9, 14)), ("ash", hit(7, 28)), (TUSK, "Ow"), (TUSK, hit(6, 11))]
    for post in posts:
        api.post(*post)
    later()
    assert not RmbWar.objects.exists()
    for poster, answer in (("Birch", "Ash for 2"), ("Grenadia", "Tusk Reach for 9")):
        officer.get("/admin/").follow(f"{poster}: It attacks").submit(f"Attack on {answer}")
    assert queue(officer) == ["Ash v. Birch", "Tusk Reach v. Grenadia"]
    pages = [officer.get(each).submit("Confirm the war") for each in RmbWar.objects.all()]
    assert [hit_points(page) for page in pages] == [
        {"Ash": 28, "Birch": 11},
        {"Tusk Reach": 11, "Grenadia": 8},
    ]
    assert Nation.objects.get(slug="ash").level == 3


def test_one_nation_in_two_wars_is_placed_by_name_or_else_asked_about(
    api, later, mirrored, officer
):
    api.post("ash", OPENING)
    later()
    officer.get("/admin/").follow("Ash v. Grenadia").submit("Confirm the war")
    api.post(GRENADIA, hit(3, 14))
    later(hours=80)
    assert [each.status for each in War.objects.all()] == ["running", "running"]
    page = officer.get("/admin/").follow("more than one of its nation’s wars")
    page.submit("It is this attack", target="Ash")
    assert hit_points(officer.get(War.objects.latest("pk"))) == {"Ash": 17, "Grenadia": 14}
    later()
    assert standing(officer, mirrored) == "Victory for Tusk Reach, provisionally"


def test_an_attack_on_nobody_goes_to_the_officers_who_name_its_target(api, later, officer):
    api.post(TUSK, hit(6, 20))
    later()
    officer.get("/admin/").follow("does not say whom").submit(
        "It is this attack", target="grenadia"
    )
    assert queue(officer) == ["Tusk Reach v. Grenadia"]


def test_a_declaration_names_the_target_and_an_officer_can_correct_the_levels(api, later, officer):
    api.post(TUSK, "We declare war on [nation]Far Isle[/nation]!")
    api.post(TUSK, hit(6, 20))
    later()
    page = officer.get("/admin/").follow("Tusk Reach v. Far Isle").follow("Correct the nations")
    page = page.submit("Save", **{"level-far_isle": "4"}).submit("Confirm the war")
    assert hit_points(page) == {"Tusk Reach": 20, "Far Isle": 29}


def test_copies_of_a_war_that_is_fought_here_propose_nothing(
    api, later, tusk, grenadia, tusk_reach, grenadia_nation, officer
):
    war = declare(tusk_reach, grenadia_nation)
    arrange.accept(grenadia, war)
    page = attacks(tusk, war, 6000).follow("Copy for the regional message board")
    api.post(TUSK, page.select("#copy-turn")[0].text)
    api.post(GRENADIA, f"[nation]Tusk Reach[/nation]! {hit(9, 14)}")
    later()
    assert queue(officer) == []


def test_an_attack_that_tags_only_a_third_nation_and_gives_no_hp_is_asked_about(
    api, later, mirrored, officer
):
    api.post(GRENADIA, "We bomb [nation]Ash[/nation] and deal 9 damage.")
    later()
    assert hit_points(officer.get(mirrored))["Tusk Reach"] == 20
    officer.get("/admin/").follow("outside this war").submit("It is this attack", target="Ash")
    assert queue(officer) == ["Grenadia v. Ash"]


def test_a_reply_finds_its_war_by_a_bare_name_or_by_the_hp_it_has_lost(api, later, officer):
    for post in [("ash", f"Birch, beware! {hit(5, 20)}"), ("birch", hit(5, 15))]:
        api.post(*post)
    for post in [("elm", hit(6, 20)), ("oak", hit(5, 14))]:
        api.post(*post)
    later()
    assert queue(officer) == ["Ash v. Birch", "Elm v. Oak"]


def test_correcting_two_crossed_wars_loses_no_post(api, later, officer):
    posts = [
        ("ash", f"[nation]Oak[/nation]! {hit(5, 20)}"),
        ("elm", f"[nation]Birch[/nation]! {hit(7, 20)}"),
    ]
    for post in [*posts, ("birch", hit(2, 15)), ("oak", hit(3, 13))]:
        api.post(*post)
    later()
    wars = list(RmbWar.objects.all())
    for war, enemy in zip(wars, ("Birch", "Oak"), strict=True):
        officer.get(war).follow("Correct the nations").submit("Save", other_side=enemy)
    assert [hit_points(officer.get(war).submit("Confirm the war")) for war in wars] == [
        {"Ash": 18, "Birch": 15},
        {"Elm": 17, "Oak": 13},
    ]
    assert queue(officer) == []


def test_an_unclear_opening_is_asked_about_even_just_after_a_war(api, later, mirrored, officer):
    api.post(GRENADIA, "I surrender")
    api.post(TUSK, "[nation]Ash[/nation] Airstrike! -10 HP. I'm at 25")
    later()
    officer.get("/admin/").follow("first attack").submit(
        "It is this attack", damage="10", target="Ash"
    )
    assert "Tusk Reach v. Ash" in queue(officer)


def test_an_attack_on_nobody_can_be_settled_as_talk(api, later, officer):
    api.post(TUSK, hit(6, 20))
    later()
    officer.get("/admin/").follow("does not say whom").submit("Only talk")
    assert (queue(officer), RmbWar.objects.exists()) == ([], False)
