"""Checking a pasted war on the site, and counting it."""

from datetime import date, timedelta

import pytest
from django.core.management import call_command

from board.models import Ruling, Season
from board.time import now
from board.tournaments import seasons
from jimothy.models import Nation, RmbPost, RmbWar, War
from jimothy.rmb import confirming
from jimothy.rmb.reader.read_post import read
from tests.factories import fresh, rule
from tests.jimothy.arrange import set_level
from tests.jimothy.rmb.pastes import WAR, timed
from tests.jimothy.rmb.steps import AUDIT, checks, counts
from tests.jimothy.steps import ending, stat_block

pytestmark = pytest.mark.usefixtures("stored_tasks_are_checked")

PLAYERS_MAY_CONFIRM = "every nation’s player"
UNCLEAR = WAR.replace("6 damage", "5 or 6 damage")


def levels(*nations):
    return [fresh(each).level for each in nations]


@pytest.fixture
def nations(tusk_reach, grenadia_nation):
    return tusk_reach, grenadia_nation


def test_a_visitor_gets_the_turns_the_winner_the_levels_and_a_ruling(visitor, nations):
    assert visitor.get("/jimothy/").follow("Check a war").url == AUDIT
    page = checks(visitor, WAR.replace("HP: 9", "HP: 8"))
    assert page.texts("#turns .badge") == ["Attack for 11", "Attack for 6", "Attack for 12"]
    assert page.texts(".mistake") == ["Grenadia gave its HP as 8, but has 9. The attack stands."]
    assert page.texts("#finding .verdict p")[0] == "Victory for Tusk Reach"
    ruling = page.select("#copy-ruling")[0].text
    assert "Attack 1 of Grenadia: Grenadia gave its HP as 8" in ruling
    assert "Tusk Reach gains a level" in ruling
    assert read(ruling).kind == read(ruling, "grenadia", ["tusk_reach"]).kind == "talk"
    assert not RmbWar.objects.exists()


def test_levels_come_from_the_site_and_can_be_corrected(visitor, tusk_reach):
    set_level(tusk_reach, 3)
    page = checks(visitor)
    assert "has 30" in page.texts(".mistake")[0]
    assert page.texts(".stat-fields legend") == ["Tusk Reach", "Grenadia Not known here"]
    assert not page.submit("Check it again", **{"level-tusk_reach": "1"}).texts(".mistake")
    refused = page.submit("Check it again", **{"advanced-grenadia": True})
    assert "Advanced combat needs level 3" in refused.error
    assert "Sledges" in refused.select("[name=posts]")[0].value


def test_an_unclear_post_is_settled_with_a_tap_and_stays_settled(visitor, nations):
    page = checks(visitor, UNCLEAR)
    assert "An unclear post holds up the rest" in page
    page = page.submit("Attack for 6").submit("Check it again")
    assert "Victory for Tusk Reach" in page
    assert "holds up the rest" in page.submit("Check the war", posts=f"Elm: Hi\n\n{UNCLEAR}")


def test_any_other_damage_can_be_typed(visitor, nations):
    page = checks(visitor, UNCLEAR).submit("Use that", **{"damage-3": " 7 "})
    assert page.texts(".mistake") == [
        "Tusk Reach gave its HP as 14, but has 13. The attack stands."
    ]


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"posts": "Just some words"}, "Start each post with its nation’s name"),
        ({"posts": "Grenadia: Hello!"}, "An attack gives its damage"),
        ({"one": "Elm", "other": "Ash"}, "The posts here are by tusk reach"),
        ({"posts": "x" * 200_001}, "The most is 200,000"),
        ({"other": "TUSK_REACH"}, "on both sides"),
        ({"other": "[b]"}, "A NationStates name"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_paste_is_told_why_and_kept(visitor, governor, fields, why):
    page = checks(visitor, **fields)
    assert why in page.error
    assert page.select("[name=posts]")[0].value.strip() == fields.get("posts", WAR)


def test_pasted_text_stays_text_and_a_suppressed_post_is_not_shown(visitor, nations):
    first = (0, "tusk_reach", "<script>x</script> 6 damage. HP: 20")
    page = checks(visitor, timed(first, (1, "grenadia", "Rude words, 4 damage. HP: 14", 1)))
    assert not page.select("#turns script")
    assert page.texts("#turns blockquote")[1] == "(Taken down on NationStates.)"


def test_an_officer_counts_it_with_its_thread_record_and_ledger(officer, visitor, nations):
    page = checks(officer).submit("Count this war")
    war = War.objects.get()
    assert page.url == war.get_absolute_url()
    assert "Harpoons, 12 damage" in page
    assert ending(visitor, war) == "Victory for Tusk Reach"
    assert levels(*nations) == [2, 0]
    assert war.level_changes.count() == 2


def test_it_counts_once_every_player_has_confirmed(tusk, grenadia, outsider, nations):
    waiting = counts(tusk)
    assert set(waiting.texts("#words span")) == {"tusk has confirmed", "grenadia has yet to answer"}
    assert (War.objects.exists(), outsider.get(waiting.url).status) == (False, 403)
    assert (
        outsider.post(waiting.url, {"seen": waiting.select("[name=seen]")[0].value}).status == 403
    )
    assert PLAYERS_MAY_CONFIRM in waiting
    inbox = grenadia.get("/inbox/")
    assert "Confirm the war" in inbox
    page = inbox.follow("Tusk Reach v. Grenadia").submit("Confirm the war")
    assert "Confirmed by grenadia and tusk" in page
    assert levels(*nations) == [2, 0]
    assert "Confirm the war" not in grenadia.get("/inbox/")


def test_a_player_who_disagrees_leaves_it_to_the_officers(tusk, grenadia, officer, nations):
    waiting = counts(tusk)
    grenadia.get(waiting.url).submit("It is not right")
    assert "grenadia does not confirm" in tusk.get("/inbox/")
    page = officer.get("/inbox/").follow("grenadia does not confirm")
    assert "grenadia leaves it to an officer" in page.texts("#words span")
    asked = page.submit("Dismiss it")
    assert RmbWar.objects.exists()
    asked.submit("Confirm")
    assert (RmbWar.objects.exists(), levels(*nations)) == (False, [1, 1])


def test_only_an_officer_counts_a_war_with_a_nation_that_has_no_player(tusk, officer, tusk_reach):
    waiting = counts(tusk)
    assert not War.objects.exists()
    assert PLAYERS_MAY_CONFIRM not in waiting
    officer.get(waiting.url).submit("Confirm the war")
    stranger = Nation.objects.get(slug="grenadia")
    assert (stat_block(tusk, stranger), stranger.owner.is_active) == ((0, 15, 0), False)
    assert stranger.claim_token


def test_an_officer_in_the_war_is_only_one_of_its_players(officer, grenadia, nations):
    Nation.objects.filter(slug="tusk_reach").update(owner=officer.user)
    assert "grenadia has yet to answer" in counts(officer)
    assert not War.objects.exists()


def test_a_bystander_or_an_unfinished_war_cannot_be_counted(outsider, officer, nations):
    assert "can have it counted" in counts(outsider).error
    page = checks(officer, WAR.rpartition("\n\n")[0])
    assert "Only a war that somebody has won" in page
    page.submit("Tusk Reach gave up").submit("Count this war")
    assert levels(*nations) == [0, 2]


def test_the_same_war_is_not_counted_twice_however_it_is_pasted(officer, nations):
    counted = counts(officer)
    again = checks(officer, WAR.upper().replace("GOOD LUCK", "Hm").replace("HARPOONS", "Nets"))
    assert (again.select("#finding"), again.follow("Tusk Reach v.").url) == ([], counted.url)
    assert (War.objects.count(), levels(*nations)) == (1, [2, 0])


def test_a_second_paste_of_a_waiting_war_leads_to_the_first(tusk, grenadia, nations):
    first = counts(tusk)
    assert counts(grenadia).url == first.url


def test_it_is_reversed_like_any_other_and_then_counts_only_once(officer, governor, nations):
    counts(officer)
    rule(officer, War.objects.get().thread, "Void")
    void = Ruling.objects.latest("pk")
    assert levels(*nations) == [1, 1]
    set_level(nations[1], 2)
    page = checks(officer).submit("Check it again", **{"level-grenadia": "1"})
    page.submit("Count this war")
    with pytest.raises(AssertionError, match="already been counted"):
        rule(governor, void, "Overturn")
    assert levels(*nations) == [2, 1]


def test_overturning_the_count_takes_it_back(officer, governor, nations):
    counts(officer)
    rule(governor, Ruling.objects.get(), "Overturn")
    assert (levels(*nations), fresh(nations[0]).wins) == ([1, 1], 0)


def test_the_scheduler_finishes_a_long_war_and_nobody_is_asked_to_attack(
    monkeypatch, officer, tusk, nations
):
    monkeypatch.setattr(confirming, "POSTS_A_REQUEST", 3)
    harmless = "Tusk Reach: 0 damage. HP: 20\n\nGrenadia: 0 damage. HP: 20\n\n"
    counts(officer, harmless * 2 + WAR)
    assert levels(*nations) == [1, 1]
    call_command("tick")
    assert levels(*nations) == [2, 0]
    assert not tusk.user.notifications.filter(kind="turn").exists()


def test_a_mute_holds_for_a_nations_posts(officer, visitor, tusk, nations):
    rule(officer, tusk.user, "Warn", kind="mute")
    counts(officer)
    page = visitor.get(War.objects.get())
    assert ("Harpoons" in page, "Grenades" in page) == (False, True)


def test_the_ladder_is_a_picture_that_stays_current_and_a_dispatch(visitor, officer, nations):
    page = visitor.get("/jimothy/regions/jimothy/")
    picture = page.select("img.shared")[0].get("src")
    before = visitor.client.get(picture)
    assert before.content.startswith(b"\x89PNG")
    assert visitor.client.get(picture, headers={"If-None-Match": before["ETag"]}).status_code == 304
    counts(officer)
    after = visitor.client.get(picture, headers={"If-None-Match": before["ETag"]})
    assert (after.status_code, after.content == before.content) == (200, False)
    dispatch = page.follow("As a text file").html
    assert f"{picture}[/img]" in dispatch
    assert "[td]1[/td][td][nation]Tusk Reach[/nation][/td][td]2[/td][td]25[/td]" in dispatch


def test_a_visitor_who_signs_in_to_count_it_finds_it_as_they_left_it(visitor, tusk, nations):
    sign_in = checks(visitor, UNCLEAR).submit("Attack for 6").submit("Sign in to count it")
    page = tusk.get(sign_in.select("[name=next]")[0].value)
    assert not RmbWar.objects.exists()
    assert "grenadia has yet to answer" in page.submit("Count this war")
    assert "no longer kept" in tusk.get("/jimothy/audit/?kept=gone")


def test_a_name_that_is_typed_with_no_capitals_moves_in_with_them(officer, tusk_reach):
    checks(officer, other="grenadia").submit("Count this war")
    assert Nation.objects.get(slug="grenadia").name == "Grenadia"


def test_adding_a_third_nation_does_not_count_a_war_again(officer, nations):
    counts(officer)
    page = checks(officer, f"{WAR}\n\nAsh: 1 damage. HP: 20", one="Tusk Reach, Ash")
    assert "already been counted" in page


def test_a_page_from_before_a_post_was_read_another_way_confirms_nothing(
    tusk, grenadia, officer, nations
):
    stale = grenadia.get(counts(tusk).url)
    officer.get(RmbPost.objects.last()).submit("It is this attack", damage="13")
    assert "nothing was confirmed" in stale.submit("Confirm the war").error


def test_a_post_with_no_hp_is_shown_an_example_that_is_an_attack(visitor, nations):
    page = checks(visitor, "Tusk Reach: My defense forces are 5,000. I attack for 5 damage.")
    example = page.texts("#turns .notice")[0].partition("“")[2].partition("”")[0]
    assert (read(example).kind, read(example).hp) == ("attack", 20)
    assert example not in page.select("#copy-ruling")[0].text


def test_a_report_with_no_mistakes_says_that_stated_forces_were_not_checked(visitor, nations):
    page = checks(visitor, WAR.replace("Sledges", "Defense Forces: 2,000. Sledges"))
    assert "No mistakes found" in page
    assert "not checked against Defense Forces" in page.texts("#finding")[0]
    ruling = page.select("#copy-ruling")[0].text
    assert "Defense Forces were not checked" in ruling
    assert read(ruling).kind == read(ruling, "grenadia", ["tusk_reach"]).kind == "talk"


REWORDED = (
    WAR.replace("Sledges over", "Sleds on").replace("Grenades", "Bombs").replace("Harp", "Sp")
)
AT_LEVEL_ONE = {"level-tusk_reach": "1", "level-grenadia": "1"}


def test_a_reworded_war_is_shown_to_an_officer_before_it_counts(officer, tusk, grenadia, nations):
    counts(officer)
    for player in (tusk, grenadia):
        page = checks(player, REWORDED).submit("Check it again", **AT_LEVEL_ONE)
        assert "This may repeat" in page
        waiting = page.submit("Count this war")
    grenadia.get(waiting.url).submit("Confirm the war")
    assert War.objects.count() == 1
    page = officer.get(waiting.url)
    assert "This may repeat" in page
    page.submit("Confirm the war")
    assert War.objects.count() == 2


def test_two_versions_of_one_war_are_both_kept_and_one_counts(tusk, grenadia, officer, nations):
    first = counts(tusk)
    other = checks(grenadia, WAR.rpartition("\n\n")[0]).submit("Tusk Reach gave up")
    second = other.submit("Count this war")
    assert second.follow("another version").url == first.url
    officer.get(first.url).follow("another version").submit("Confirm the war")
    assert "already been counted" in officer.get(first.url).submit("Confirm the war").error
    assert levels(*nations) == [0, 2]


def test_posts_that_fit_other_levels_say_which(visitor, nations):
    blows = [(3, 30), (10, 27), (3, 20), (11, 24), (27, 9)]
    posts = [
        f"{('Grenadia', 'Tusk Reach')[n % 2]}: {'Special attack on you,' if n == 4 else 'I deal'} "
        f"{damage} damage. Current HP: {hp}"
        for n, (damage, hp) in enumerate(blows)
    ]
    page = checks(visitor, "\n\n".join(posts))
    assert "Grenadia at level 3 with advanced combat and Tusk Reach at level 3" in page.error
    page = page.submit("Use those levels")
    assert (page.error, page.texts("#finding .verdict p")[0]) == ("", "Victory for Grenadia")


def test_an_old_war_has_its_own_levels_and_counts_in_its_own_season(officer, visitor, nations):
    today = now().date()
    old = Season.objects.create(name="Old", first_day=date(2023, 1, 1), last_day=date(2023, 12, 31))
    new = Season.objects.create(name="New", first_day=today, last_day=today + timedelta(30))
    counts(officer, REWORDED.replace("12 damage", "13 damage"))
    page = checks(officer).submit("Check the war", ended_on="2023-05-06")
    assert not page.error
    page.submit("Count this war")
    for season in (old, new):
        table = seasons.standings(season, "jimothy")
        assert sum(line.won for line in table) == 1


def test_a_paste_can_give_a_forfeit_once_the_later_posts_are_read(tusk, officer, nations):
    first = (0, "tusk_reach", "We deal 6 damage. HP: 20")
    page = checks(tusk, timed(first, (1, "grenadia", "Back soon"), (99, "elm", "Hm")))
    assert "The time of Grenadia has run out" in page
    waiting = page.submit("None is a move").submit("Count this war")
    page = officer.get(waiting.url)
    assert "Back soon" in page
    page.submit("Confirm the war")
    assert levels(*nations) == [2, 0]


def test_a_rematch_that_opens_in_the_same_words_can_be_counted(officer, nations):
    counts(officer)
    rematch = WAR.replace("12 damage", "2 damage") + "\n\nGrenadia: I deal 14 damage. HP: 7"
    page = checks(officer, rematch).submit("Check it again", **AT_LEVEL_ONE)
    page.submit("Count this war").submit("Confirm the war")
    assert War.objects.count() == 2
