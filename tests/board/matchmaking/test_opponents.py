"""Finding an opponent, and the forecast shown for each."""

import pytest

from board import site_cache
from board.models import Fight
from gank.campaigns import services as campaigns
from jimothy.models import Nation
from tests.factories import PASSWORD, NationFactory, declare, fresh, make_character, rule
from tests.jimothy import arrange
from tests.jimothy.steps import attacks
from tests.moves import make_move
from tests.posts import delete

FIND = "/jimothy/opponents/"


def listed(page):
    return page.texts("#prospects a")


def test_practice_ends_with_a_way_to_a_real_fight(tusk, grenadia, tusk_reach, grenadia_nation):
    page = tusk.get(tusk_reach).submit("Practise now")
    assert not page.select(".story a[href*='opponents/']")
    page = page.play("Attack", defense_forces="30000").follow("Find an opponent")
    assert page.texts("#prospects .meta") == [
        "Evenly matched, about 3 turns. Win: +1 level. Lose: −1 level."
    ]
    page.submit("Challenge")
    assert (
        "Evenly matched, about 3 turns"
        in grenadia.get("/inbox/").follow("Answer the declaration").texts("#moves")[0]
    )


def test_the_closest_come_first(tusk, tusk_reach):
    for name, forces, level in [
        ("Weak", 900, 1),
        ("Near", 7000, 2),
        ("Giant", 30_000, 9),
        ("Fair", 7000, 1),
    ]:
        NationFactory(name=name, defense_forces=forces, level=level)
    page = tusk.get("/jimothy/").follow("Find an opponent")
    assert listed(page) == ["Near", "Fair", "Giant", "Weak"]
    assert page.texts(".forecast")[-1] == "Lopsided, in favour of Tusk Reach, about 3 turns."


def test_only_those_who_are_active_willing_and_free_are_listed(
    wait, tusk, governor, officer, tusk_reach
):
    NationFactory(name="Gone")
    wait(days=15)
    NationFactory(name="Open", region_confirmed=True)
    NationFactory(name="My Own", owner=tusk.user, region_confirmed=True)
    NationFactory(name="No Figure", defense_forces=None, region_confirmed=True)
    rule(officer, NationFactory(name="Banned", region_confirmed=True).owner, "Warn", kind="ban")
    declare(NationFactory(name="At War", region_confirmed=True), tusk_reach)
    NationFactory(name="Unconfirmed")
    Nation.objects.filter(name__in=["Gone", "Tusk Reach"]).update(region_confirmed=True)
    arrange.house_rules(governor, open_to_all=False)
    assert listed(tusk.get(FIND, {"as": tusk_reach.pk})) == ["Open"]


def test_a_player_chooses_to_be_listed_and_a_visit_makes_them_active(
    wait, tusk, grenadia, tusk_reach, grenadia_nation
):
    grenadia.get(FIND).submit("Take me off the list")
    assert "Nobody else is open to a fight" in tusk.get(FIND)
    grenadia.get(FIND).submit("List me")
    wait(days=15)
    assert listed(tusk.get(FIND)) == []
    grenadia.get("/")
    assert listed(tusk.get(FIND)) == ["Grenadia"]


def test_a_suggested_war_may_be_declined_even_in_the_association(
    tusk, grenadia, tusk_reach, grenadia_nation
):
    Nation.objects.update(joined_association=True)
    sent = tusk.get(FIND).submit("Challenge")
    assert "You will be told of the answer" in sent
    assert "Decline" in grenadia.get(sent.url).moves


def test_gank_lists_by_playing_each_pairing_out(tusk, grenadia, outsider, brine, sable):
    make_character(outsider, "Twin", mind=12, body=18, soul=0)
    page = tusk.get(brine).follow("Find an opponent")
    assert dict(zip(listed(page), page.texts(".forecast"), strict=True)) == {
        "Sable": "Evenly matched, about 9 turns.",
        "Twin": "Evenly matched, about 9 turns.",
    }
    assert listed(page) == ["Twin", "Sable"]
    invitation = outsider.get(page.submit("Challenge").url)
    assert "Evenly matched, about 9 turns" in invitation.texts("#moves")[0]


def test_a_nation_with_no_figure_is_asked_for_one_and_comes_back(tusk, grenadia_nation):
    page = tusk.get(FIND).submit("Add the nation", name="Newland")
    assert page.url == FIND
    page = page.follow("Give its Defense Forces").submit("Save", defense_forces="9,000")
    assert listed(page) == ["Grenadia"]


def test_a_nation_that_would_deal_no_damage_is_told_why(tusk, grenadia, grenadia_nation):
    feeble = NationFactory(name="Feeble", owner=tusk.user, defense_forces=410)
    why = (
        "Feeble would deal no damage. Defense Forces 410 ÷ 1,000 = 0.41, rounded to 0. It takes 500"
    )
    war = declare(grenadia_nation, feeble)
    assert all(why in tusk.get(each) for each in (feeble, FIND, war))


@pytest.mark.parametrize(("forces", "is_offered"), [(1000, True), (5000, False)])
def test_a_long_war_offers_a_standing_order_at_once(
    tusk, grenadia, tusk_reach, grenadia_nation, forces, is_offered
):
    def is_unfolded(page):
        return "Keep attacking for me" in page.texts("#moves .best b")

    Nation.objects.update(defense_forces=forces)
    war = declare(fresh(tusk_reach), fresh(grenadia_nation))
    assert is_unfolded(grenadia.play(war, "Accept the war")) == is_offered
    assert is_unfolded(tusk.get(war)) == is_offered
    assert not is_unfolded(attacks(tusk, war, forces))


@pytest.mark.parametrize("path", ["/", "/jimothy/", "/gank/"])
def test_a_new_site_shows_a_visitor_a_turn_by_the_rules_and_one_step(visitor, governor, path):
    page = visitor.get(path)
    assert "An example of a turn" in page
    assert all("damage" in each for each in page.texts(".a-turn .slip"))
    assert len(page.select("main .primary")) == 1


def test_a_real_turn_is_shown_until_it_is_hidden(visitor, officer, tusk, war):
    tusk.play(war, "Attack", "The sledges come over the ice.", defense_forces="1000")
    assert "The sledges come over the ice." in visitor.get("/jimothy/").texts(".a-turn")[0]
    rule(officer, war.thread.posts.last(), "Hide")
    assert "sledges" not in visitor.get("/")


def test_link_previews_have_a_title_a_description_and_an_image(
    visitor, war, encounter, brine, tusk_reach
):
    for row in (war, encounter, brine, tusk_reach):
        tags = {
            it.get("property"): it.get("content")
            for it in visitor.get(row).select("meta[property]")
        }
        assert str(row) in tags["og:title"]
        assert tags["og:description"]
        assert visitor.client.get(tags["og:image"]).content.startswith(b"\x89PNG")


def test_a_newcomer_who_follows_a_challenge_link_on_a_sheet_comes_back_to_it(visitor, tusk_reach):
    page = visitor.get(tusk_reach).follow("Declare war on Tusk Reach").follow("Sign up")
    page = page.submit("Sign Up", username="newt", password1=PASSWORD, password2=PASSWORD)
    page.submit("Add the nation", name="Newland").submit("Declare war")
    assert str(Fight.objects.get()) == "Newland v. Tusk Reach"


def test_a_next_parameter_never_leads_off_the_site(tusk):
    page = tusk.get("/jimothy/found/?next=//elsewhere.test/").submit(
        "Add the nation", name="Newland"
    )
    assert page.url == "/jimothy/nations/newland/"


def test_with_nobody_close_the_open_challenge_leads_a_short_list(tusk, tusk_reach):
    for number in range(5):
        NationFactory(name=f"Weak {number}", defense_forces=900)
    page = tusk.get(FIND)
    assert page.texts("main h2") == ["Let them come to you", "Or try an uneven fight"]
    assert len(listed(page)) == 3
    assert page.texts("main .primary") == ["Post an open challenge"]


def test_a_war_that_would_never_end_comes_last(tusk, grenadia_nation):
    NationFactory(name="Feeble", owner=tusk.user, defense_forces=410)
    NationFactory(name="Feebler", defense_forces=300)
    assert listed(tusk.get(FIND)) == ["Grenadia", "Feebler"]


def test_the_end_of_a_fight_finds_an_opponent_for_the_nation_that_fought(tusk, tusk_reach):
    NationFactory(name="Newer", owner=tusk.user)
    page = tusk.get(tusk_reach).submit("Practise now").play("Attack", defense_forces="30000")
    assert page.follow("Find an opponent").texts("h1") == ["An opponent for Tusk Reach"]


def test_the_turn_on_show_is_neither_a_last_blow_nor_pasted(visitor, tusk, grenadia, war):
    tusk.play(war, "Attack", "The sledges come over the ice.", defense_forces="1000")
    grenadia.play(war, "Attack", "And that is the end of the sledges.", defense_forces="30000")
    assert "The sledges come over the ice." in visitor.get("/jimothy/").texts(".a-turn")[0]
    Fight.objects.update(is_mirrored=True)
    site_cache.clear()
    assert "An example of a turn" in visitor.get("/jimothy/")


def test_a_newcomer_with_an_invitation_is_told_so_and_comes_back_to_it(visitor, tusk):
    path = f"/gank/campaigns/join/{campaigns.start(player=tusk.user, name='The Salt Road').token}/"
    page = visitor.get(path).follow("make an account")
    assert (
        page.submit("Sign Up", username="newt", password1=PASSWORD, password2=PASSWORD).url == path
    )


def test_the_header_still_counts_what_waits_on_the_reader(tusk, war):
    [count] = tusk.get("/jimothy/opponents/").select("#inbox-count")
    assert count.get("data-count") == "1"


def test_defense_forces_below_nothing_are_matched_too(tusk, tusk_reach):
    NationFactory(name="Unarmed", defense_forces=-109)
    assert listed(tusk.get(FIND)) == ["Unarmed"]
    Nation.objects.update(defense_forces=-109)
    assert "would deal no damage" in tusk.get(FIND)


def test_the_turn_on_show_goes_as_soon_as_it_is_deleted(visitor, tusk, war):
    post = make_move(tusk, war, "Attack", "The sledges come over the ice.")
    assert "The sledges" in visitor.get("/jimothy/")
    delete(tusk, post)
    assert "The sledges" not in visitor.get("/jimothy/")
