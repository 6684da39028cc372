from datetime import timedelta

import pytest

from board.time import now
from tests.board.moderation.steps import make_ruling
from tests.factories import declare, fresh, make_character, open_encounter
from tests.moves import make_move


def beats(winner, nation, loser, losing_nation):
    war = declare(fresh(nation), fresh(losing_nation))
    make_move(loser, war, "Accept the war")
    make_move(winner, war, "Attack", defense_forces=0)
    make_move(loser, war, "Surrender")
    return war


def add_season(officer, name, first, last):
    days = {
        it: f"{now() + timedelta(days=n):%Y-%m-%d}"
        for it, n in (("first_day", first), ("last_day", last))
    }
    return officer.get("/tournaments/").follow("Name a season").submit("Save", name=name, **days)


@pytest.fixture
def won(wait, officer, tusk, grenadia, tusk_reach, grenadia_nation):
    """Tusk Reach won one war before the season, and Grenadia has won one in it."""
    beats(tusk, tusk_reach, grenadia, grenadia_nation)
    add_season(officer, "Spring", 1, 3)
    wait(days=1)
    return beats(grenadia, grenadia_nation, tusk, tusk_reach)


def test_it_has_its_own_standings_beside_the_ladder(won, visitor):
    lobby = visitor.get("/jimothy/")
    assert lobby.texts(".season td") == ["1", "Grenadia", "1", "0", "2", "Tusk Reach", "0", "1"]
    assert lobby.follow("Spring").texts(".jimothy .season a") == ["Grenadia", "Tusk Reach"]


def test_its_winner_gets_an_honour_and_it_stays_on_show_and_resets_nothing(
    won, wait, visitor, grenadia, grenadia_nation
):
    level = fresh(grenadia_nation).level
    assert "Winner of" not in visitor.get(grenadia_nation)
    wait(days=4)
    wait(days=1)
    assert (
        visitor.get(grenadia_nation).follow("Winner of Spring").url
        == visitor.get("/tournaments/").follow("Spring").url
    )
    assert grenadia.user.notifications.filter(text="Grenadia has won “Spring”.").count() == 1
    assert fresh(grenadia_nation).level == level


def test_a_later_ruling_takes_the_honour_back(won, wait, officer, grenadia, grenadia_nation):
    wait(days=4)
    assert "Winner of" in grenadia.get(grenadia_nation)
    make_ruling(officer, won, "Void")
    wait(seconds=1)
    assert "Winner of" not in grenadia.get(grenadia_nation)
    assert "“Spring” has changed, so Grenadia loses its honour" in grenadia.get("/inbox/")


def test_one_that_has_not_begun_says_so(wait, officer):
    page = add_season(officer, "Spring", 1, 3)
    assert "It has not begun" in page
    assert "Find an opponent" not in page
    wait(days=1)
    assert "Find an opponent" in officer.get(page.url)


def test_removing_one_takes_its_honour_and_no_level(won, wait, officer, grenadia, grenadia_nation):
    wait(days=4)
    level = fresh(grenadia_nation).level
    assert "has won “Spring”" in grenadia.get("/inbox/")
    page = officer.get(grenadia_nation).follow("Winner of Spring").confirm("Remove it")
    assert page.texts("#seasons li") == ["None yet."]
    assert "Spring" not in grenadia.get(grenadia_nation)
    inbox = grenadia.get("/inbox/")
    assert "has won “Spring”" not in inbox
    assert inbox.follow("officer has removed “Spring”").url == grenadia_nation.get_absolute_url()
    assert fresh(grenadia_nation).level == level


def test_beating_ones_own_character_does_not_count(wait, officer, tusk, grenadia, encounter, brine):
    page = add_season(officer, "Spring", 0, 3)
    make_move(
        tusk, open_encounter(make_character(tusk, "One"), make_character(tusk, "Two")), "Yield"
    )
    make_move(grenadia, encounter, "Yield")
    assert officer.get(page.url).texts(".gank .season a") == ["Brine", "Sable"]


def test_seasons_do_not_overlap_or_run_backwards(officer):
    add_season(officer, "Spring", 1, 3)
    assert "belong to “Spring”" in add_season(officer, "Summer", 3, 9).error
    assert "cannot come before" in add_season(officer, "Summer", 9, 5).error


def test_a_season_has_its_news_and_a_tournament_its_prize(contest, officer, visitor):
    cup = contest(size=2, description="For <all>.\nCome!", prize="A [b]song[/b]").start()
    assert cup.page.texts("#description, #prize") == ["For <all>.Come!", "Prize: A [b]song[/b]"]
    cup.gives_up("Birch")
    today = now().date()
    days = {"first_day": today - timedelta(days=9), "last_day": today}
    season = officer.get("/admin/").follow("Name a season").submit("Save", name="Spring", **days)
    news = visitor.get(season.url).follow("The season’s news")
    assert news.texts("#results span") == ["Ash beat Birch."]
    assert "The Cup" in news.texts("h2")
    assert "Ash (winner)" in news.follow("As a text file").html
    assert "The Cup" in visitor.get("/jimothy/regions/jimothy/news/").texts("h2")


def test_blocking_is_no_way_out_of_a_tie(contest):
    cup = contest(size=2)
    cup.players["Ash"].get(cup.players["Birch"].user).submit("Block birch")
    assert len(cup.start().fights) == 1
