import pytest

from board.models import Challenge, Ruling
from jimothy.models import HouseRulesVersion, Nation, War
from jimothy.nations import services as nations
from jimothy.regions import services as regions
from tests.board.steps import notifications
from tests.factories import answer, player, rule
from tests.jimothy import arrange
from tests.jimothy.steps import (
    DECLARE,
    STAT_BLOCK,
    attacks,
    changes_rules,
    declares,
    ending,
    stat_block,
    try_declaring,
)

pytestmark = pytest.mark.usefixtures("stored_tasks_are_checked")

BARRED = "cannot go to war yet"


@pytest.fixture
def closed_site(governor, officer, tusk_reach):
    arrange.house_rules(governor, open_to_all=False)
    Nation.objects.update(region_confirmed=True)


def founds(founder, name, **fields):
    founder.get("/jimothy/found/").submit("Add the", name=name, **fields)
    return Nation.objects.get(name=name)


@pytest.fixture
def abroad(closed_site, grenadia):
    """Its region has asked for an embassy."""
    player = grenadia.user
    nation = nations.found(
        player=player, name="Grenadia", region="The Far Fens", defense_forces=None
    )
    regions.request_embassy(player=player, nation=nation, message="We bring biscuits.")
    return nation


def test_rule_1_a_nation_starts_at_level_1_with_20_hp(tusk):
    tusk.get("/jimothy/").follow("Add your nation").submit("Add the", name="Tusk Reach")
    assert stat_block(tusk, Nation.objects.get()) == (1, 20, 0)


def test_rule_2_anyone_can_read_a_stat_block(tusk, tusk_reach, visitor):
    tusk.get(tusk_reach).submit("Join the Association")
    badges = visitor.get(tusk_reach).texts("[aria-label='Stat block'] .badge")
    assert badges == ["Battle Association: yes", "Advanced combat: no"]
    assert stat_block(visitor, tusk_reach) == (1, 20, 0)


def test_a_player_with_no_nation_is_led_to_found_one(tusk):
    assert tusk.get(DECLARE).url == "/jimothy/found/?next=%2Fjimothy%2Fdeclare%2F"


def test_a_nation_founded_before_the_site_is_told_why_it_must_wait(db):
    early = player("early")
    assert "not yet named" in early.get(founds(early, "Dawn", region="Jimothy"))


def test_rule_3_a_home_nation_waits_for_an_officer(closed_site, grenadia, officer):
    nation = founds(grenadia, "Grenadia")
    assert "An officer has yet to confirm" in grenadia.get(DECLARE)
    answer(officer, nation, "confirm")
    assert "Grenadia is confirmed in Jimothy" in grenadia.get("/inbox/")
    assert declares(grenadia, "Tusk Reach").is_open


def test_rule_3_a_moderators_nation_needs_no_confirmation(closed_site, officer):
    founds(officer, "Quillhaven")
    assert declares(officer, "Tusk Reach").is_open


def test_rule_3_an_embassy_lets_a_confirmed_nation_play(abroad, officer, tusk):
    assert "has yet to answer" in try_declaring(tusk, "Grenadia").error
    answer(officer, abroad.region, "grant")
    assert "has yet to confirm" in try_declaring(tusk, "Grenadia").error
    answer(officer, abroad, "confirm")
    assert declares(tusk, "Grenadia").is_open


def test_rule_3_a_refused_region_is_told_so_and_may_ask_again(abroad, officer, grenadia):
    answer(officer, abroad.region, "refuse")
    notices = notifications(grenadia)
    assert notices == ["A ruling: The Far Fens: Embassy refused"]
    page = grenadia.get(abroad)
    assert "An officer refused The Far Fens an embassy." in page
    page = page.follow("Ask for an embassy").submit("Ask", message="We bring cake.")
    assert "has asked for an embassy" in page
    assert "We bring cake." in officer.get("/admin/jimothy/region/")


def test_rule_3_a_single_nation_can_be_admitted_and_put_out_again(abroad, officer, grenadia):
    answer(officer, abroad, "admit")
    assert BARRED not in grenadia.get(abroad)
    answer(officer, abroad, "revoke")
    assert BARRED in grenadia.get(abroad)


def test_rule_3_losing_an_embassy_stops_new_wars_only(abroad, officer, tusk, grenadia):
    answer(officer, abroad.region, "grant")
    answer(officer, abroad, "confirm")
    war = declares(tusk, "Grenadia")
    arrange.accept(grenadia, war)
    arrange.attack(tusk, war, 1000)
    answer(officer, abroad.region, "close")
    attacks(grenadia, war, 20_000)
    assert ending(tusk, war) == "Victory for Grenadia"
    assert BARRED in try_declaring(tusk, "Grenadia").error
    assert War.objects.count() == 1


def test_rule_3_a_barred_war_says_so_before_the_first_attack(war, governor, tusk):
    arrange.house_rules(governor, open_to_all=False)
    page = tusk.get(war)
    assert BARRED in page.texts("#panel .notice")[0]
    assert ("Attack" in page.moves, tusk.get("/inbox/").select(".waiting .button")) == (False, [])
    assert BARRED in page.play("Attack").error


def test_rule_3_moving_region_needs_a_new_confirmation(closed_site, tusk, tusk_reach):
    def move_to(region):
        return tusk.get(tusk_reach).follow("Edit").submit("Save", region=region)

    assert BARRED not in move_to("JIMOTHY")
    move_to("Elsewhere")
    assert "has yet to confirm" in move_to("Jimothy")


def test_the_home_region_has_no_embassy_to_close(officer, tusk_reach):
    assert "no longer applies" in answer(officer, tusk_reach.region, "close").error


def test_closing_an_embassy_withdraws_its_challenges(abroad, officer, grenadia, visitor):
    answer(officer, abroad.region, "grant")
    answer(officer, abroad, "confirm")
    Nation.objects.update(defense_forces=9000)
    posted = grenadia.get("/jimothy/opponents/").submit("Post an open challenge")
    answer(officer, abroad.region, "close")
    assert "has been withdrawn" in visitor.get(posted.url)
    assert "Your open challenge is withdrawn" in grenadia.get("/inbox/")
    rule(officer, Ruling.objects.first(), "Overturn it")
    assert Challenge.objects.get().status == "open"


def test_what_waits_for_approval_is_in_each_moderators_inbox(abroad, governor, officer, outsider):
    nation = founds(outsider, "Newland")
    form = outsider.get(f"{nation.get_absolute_url()}move-in/")
    form.submit("Read it", source=STAT_BLOCK).submit("Send")
    for moderator in (governor, officer):
        page = moderator.get("/inbox/")
        assert set(page.texts(".waiting .button")) == {
            "Regions asking to play here",
            "Nations to confirm in their region",
            "Stat-block imports",
        }
        assert len(page.texts("#notification-list .headline")) == 3
    answer(officer, nation, "confirm")
    assert len(governor.get("/inbox/").texts(".waiting .button")) == 2


def test_a_newcomer_who_had_to_wait_is_led_back_to_the_challenge(
    closed_site, tusk, outsider, officer
):
    posted = tusk.get("/jimothy/opponents/").submit("Post an open challenge", close_only=False)
    form = outsider.get(posted.url).follow("Add your nation")
    form.submit("Add the", name="Newland", defense_forces="9000")
    answer(officer, Nation.objects.get(name="Newland"), "confirm")
    assert outsider.get("/inbox/").follow("Newland can now fight").submit("Take it").moves


def test_a_change_of_house_rules_in_the_admin_is_a_ruling(governor, visitor):
    changes_rules(governor, open_to_all=False, damage_cap=30)
    assert "open to all from yes to no" in visitor.get("/rulings/")
    rule(governor, Ruling.objects.get(), "Overturn it")
    in_force = HouseRulesVersion.in_force()
    assert (in_force.open_to_all, in_force.damage_cap) == (True, 40)
