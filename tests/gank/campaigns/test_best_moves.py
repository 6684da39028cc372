import pytest

from tests.gank.campaigns.steps import in_the_cast, in_the_party, open_scene, start_fight
from tests.moves import make_move


@pytest.fixture(autouse=True)
def _numbers_are_shown(campaign):
    campaign.hides_numbers = False
    campaign.save()


def best(page):
    return page.texts(".best label")


def test_the_move_that_hurts_most_comes_first_and_is_picked(campaign, narrator, tusk):
    bear = in_the_party(
        campaign, narrator, tusk, "Bear", integrity=1, skill_points=4, attributes={"haymaker": 1}
    )
    wall = in_the_cast(campaign, narrator, "Wall", mind=10, body=12, soul=10)
    fight = start_fight(narrator, open_scene(campaign, narrator, bear, wall))
    if "Pass" in narrator.get(fight).moves:
        make_move(narrator, fight, "Pass")
    page = tusk.get(fight)
    assert best(page)[:2] == ["Haymaker 1 damage", "Attack"]
    assert "Wall takes 1 damage" in page.preview


def test_the_target_offered_first_is_one_that_can_be_hurt(campaign, narrator, tusk, brine):
    slow = {"mind": 0, "soul": 0}
    wall = in_the_cast(campaign, narrator, "Wall", mind=50, body=50, soul=50)
    rat = in_the_cast(campaign, narrator, "Rat", body=1, natural_integrity=1, **slow)
    fight = start_fight(narrator, open_scene(campaign, narrator, brine, wall, rat))
    while "Attack" not in tusk.get(fight).moves:
        make_move(narrator, fight, "Pass")
    page = tusk.play(fight, "Attack", "A swipe.")
    assert page.texts(".slip summary .lead")[-1].startswith("Rat takes 2 damage. Rat reaches Abs")


def test_becoming_exhausted_is_told_in_the_thread_and_the_chronicle(
    campaign, scene, narrator, tusk, thug
):
    fight = start_fight(narrator, scene, thug)
    make_move(narrator, fight, "Deal damage", target="Thug", amount=3)
    told = "3 damage to Thug. Thug is Exhausted"
    assert told in tusk.get(fight).texts(".slip summary b")
    assert told in tusk.get(campaign).follow("Read the chronicle")


def test_a_move_picked_from_a_menu_has_its_fields_outside_it(scene, narrator, thug):
    fight = start_fight(narrator, scene, thug)
    page = narrator.get(fight)
    assert "Narrator’s tools" in page.texts(".menus > details > summary")
    page = page.submit("Preview", choice="damage")
    assert len(page.select("[name=damage-amount]")) == len(page.select("#picked input.typed")) == 1
    assert "2 damage to Brine" in page.play("Deal damage", target="Brine", amount=2).slips[-1]
