import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from jimothy.laboratory import inputs
from jimothy.models import Nation, War
from tests.factories import NationFactory, rule
from tests.jimothy import arrange
from tests.jimothy.arrange import beats, set_level
from tests.jimothy.laboratory.steps import ADOPT, LABORATORY, tries
from tests.jimothy.steps import attacks


def in_brief(page, label):
    rows = (row for row in page.select("#in-brief tr") if row[0].text == label)
    return [cell.text for cell in next(rows)[1:]]


@pytest.fixture
def won(war, tusk, grenadia):
    for player, forces in ((tusk, 10_000), (grenadia, 19_000), (tusk, 10_000)):
        arrange.attack(player, war, forces)
    return war


def test_the_rulebook_and_the_admin_lead_to_it(visitor, officer):
    assert "Under today’s rules" in visitor.get("/rules/jimothy/").follow("the laboratory")
    assert "Under today’s rules" in officer.get("/admin/").follow("laboratory")


def test_a_site_with_no_nations_plays_over_the_world(visitor):
    page = tries(visitor, minimum_damage="1")
    assert "the world’s spread" in page
    assert "No war has ended yet" in page
    assert in_brief(page, "Nations that deal 0") == ["9%", "0%"]


def test_a_region_with_enough_nations_plays_over_its_own(visitor, governor):
    NationFactory.create_batch(8, owner=governor.user)
    NationFactory(owner=governor.user, defense_forces=None)
    page = tries(visitor, damage_divisor="2000")
    assert "the region’s 8 nations" in page
    assert in_brief(page, "A usual war") == ["3 turns", "7 turns"]
    assert in_brief(page, "First attacker wins") == ["100%", "100%"]
    page = page.follow("Use the world’s spread").submit("Run the trial")
    assert in_brief(page, "Damage divisor") == ["1,000", "2,000"]
    assert "the region’s 8 nations" in page.follow("Use the region’s own")


def test_a_large_region_is_sampled(visitor, governor, tusk_reach):
    shared = {"owner": governor.user, "region": tusk_reach.region}
    Nation.objects.bulk_create(
        Nation(name=n, slug=n, defense_forces=10 * n, **shared) for n in range(1199)
    )
    assert "150 of the region’s 1,200 nations" in visitor.get(LABORATORY)


def test_a_trial_only_reads(visitor, won):
    with CaptureQueriesContext(connection) as queries:
        tries(visitor, damage_cap="5")
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


def test_a_link_keeps_its_figures_when_the_rules_change(visitor, governor):
    (link,) = tries(visitor, damage_cap="25").texts("#copy-trial")
    arrange.house_rules(governor, special_wait=4)
    page = visitor.get(link)
    assert in_brief(page, "Damage cap") == ["40", "25"]
    assert in_brief(page, "Special wait") == ["4", "2"]


def test_what_a_link_leaves_out_is_todays(visitor, governor):
    arrange.house_rules(governor, special_wait=4)
    page = visitor.get(f"{LABORATORY}?damage_cap=25&turn_hours=&gone=1&before=x")
    assert page.texts(".changed th") == ["Damage cap"]


@pytest.mark.parametrize(
    "bad",
    [
        "damage_divisor=0",
        "damage_cap=x",
        "special_multiplier=2.5",
        "special_wait=1000000000000",
        "minimum_damage=41",
        "cap_applies_to=%00",
        "turn_hours=-1",
    ],
)
def test_a_bad_figure_runs_no_trial_and_says_why(governor, bad):
    page = governor.get(f"{LABORATORY}?{bad}")
    assert (page.status, "No trial was run" in page.error) == (200, True)
    assert ADOPT not in page
    assert "No trial was run" in governor.post(f"{LABORATORY}adopt/?{bad}", {"reason": "So."})


def test_rules_under_which_no_war_ends(visitor, won):
    page = tries(visitor, damage_divisor="1000000")
    assert in_brief(page, "A usual war")[1] == "never ends"
    assert "In the trial it is stuck" in page


def test_a_past_war_that_would_end_otherwise_is_listed(visitor, won):
    (line,) = tries(visitor, damage_divisor="1100").texts("#otherwise li")
    assert "won by Tusk Reach in 3 turns. In the trial it is won by Grenadia in 4 turns" in line
    assert "Assumed: nations fought on" in line
    assert "none would have ended otherwise" in tries(visitor, damage_cap="30")


def test_a_void_war_is_not_fought_again(visitor, governor, won):
    assert "No war has ended yet" not in tries(visitor, damage_cap="30")
    rule(governor, won, "Void")
    assert "No war has ended yet" in tries(visitor, damage_cap="30")


def test_a_war_is_fought_again_as_soon_as_it_ends(visitor, tusk, tusk_reach, outsider, saltmarch):
    assert "No war has ended yet" in tries(visitor, damage_cap="30")
    beats(tusk, tusk_reach, outsider, saltmarch)
    assert tries(visitor, damage_cap="30").texts("#alike a") == ["Tusk Reach v. Saltmarch"]


def test_a_war_too_long_is_named_and_left_out(visitor, won):
    War.objects.update(entry_count=5000)
    assert "Too long to fight again" in tries(visitor, damage_cap="30")


@pytest.mark.parametrize("limit", ["MOST_WARS", "MOST_MOVES"])
def test_earlier_wars_are_a_page_further_on(
    visitor, won, tusk, tusk_reach, outsider, saltmarch, monkeypatch, limit
):
    beats(tusk, tusk_reach, outsider, saltmarch)
    monkeypatch.setattr(inputs, limit, 1)
    page = tries(visitor, damage_divisor="1100")
    assert page.texts("#alike a") == ["Tusk Reach v. Saltmarch"]
    page = page.follow("Earlier wars")
    assert page.texts("#otherwise a") == ["Tusk Reach v. Grenadia"]
    assert "Earlier wars" not in page


def test_rule_7_the_rulebook_and_a_slip_follow_the_multiplier(governor, war, tusk, tusk_reach):
    arrange.house_rules(governor, special_multiplier=2, special_wait=0)
    assert "multiplies your strength by 2" in tusk.get("/rules/jimothy/")
    set_level(tusk_reach, 3, advanced=True)
    page = attacks(tusk, war, 9400, special=True)
    assert "Special attack: 2 × 9.4 = 18.8, rounded to 19" in page.slips[-1]
