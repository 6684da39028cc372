"""Tournaments, through their pages."""

import json
from datetime import timedelta

import pytest

from board.fights import outages
from board.models import Fight, Leg, Ruling, Tie, Tournament
from board.tournaments import display, rounds
from board.tournaments.state import State
from broadside.pages.delete_account import delete_account
from broadside.replay import replay
from tests.board.moderation.steps import make_ruling
from tests.factories import (
    declare,
    fresh,
    make_character,
    open_encounter,
    rule,
)
from tests.gank.steps import confirm, press
from tests.moves import make_move

BOTH_GAMES = pytest.mark.parametrize("game", ["jimothy", "gank"])


@BOTH_GAMES
def test_a_knockout_runs_itself_to_a_winner_with_an_honour(contest, visitor, game):
    cup = contest(game, 3, kind="knockout")
    listing = cup.organiser.get(f"/{game}/").follow("Tournaments and seasons")
    assert "Open it for entries" in listing.follow(f"Open one in {game.title()}")
    assert "is entered" in cup.players["Ash"].get(f"/{game}/").follow("The Cup").submit("Enter")
    cup.start()
    assert list(cup.fights) == ["Birch v. Cedar"]
    assert "Ash has a bye" in cup.players["Ash"].get("/inbox/")
    assert all(
        "Birch v. Cedar" in cup.players[it].get("/inbox/").texts("#notification-list")[0]
        for it in ("Birch", "Cedar")
    )
    fight = cup.players["Birch"].get(cup.url).follow("Go to your fight")
    assert not fight.play("Yield" if game == "gank" else "Surrender").error
    cup.wait(seconds=1)
    assert list(cup.fights) == ["Ash v. Cedar"]
    cup.gives_up("Ash")
    assert cup.winners == ["Won by Cedar"]
    assert visitor.get(cup.sheets["Cedar"]).follow("Winner of The Cup").url == cup.url
    assert "Won by Cedar" in cup.players["Birch"].get("/inbox/")


def test_the_link_to_ones_fight_follows_a_nation_that_is_transferred(contest, officer, outsider):
    cup = contest("jimothy", 2, kind="knockout")
    cup.start()
    assert "Go to your fight" in cup.players["Ash"].get(cup.url)
    rule(officer, cup.sheets["Ash"], "Transfer", to="outsider")
    assert "Go to your fight" in outsider.get(cup.url)
    assert "Go to your fight" not in cup.players["Ash"].get(cup.url)


@BOTH_GAMES
def test_a_league_runs_itself_and_an_odd_number_gives_each_one_bye(contest, game):
    league = contest(game, 3).start()
    for _ in range(3):
        [fight] = league.fights
        league.gives_up(min(fight.split(" v. ")))
    assert league.table == ["Cedar 2–0–0 6", "Birch 1–0–1 3", "Ash 0–0–2 0"]
    assert sorted(Tie.objects.filter(second=None).values_list("first", flat=True)) == [1, 2, 3]
    assert league.winners == ["Won by Cedar"]
    assert league.page.texts("#rounds h3") == ["Round 3"]
    assert league.page.follow("1").follow("Next").texts("#rounds h3") == ["Round 2"]


@pytest.mark.parametrize(("counts", "levels"), [(True, [2, 0]), (False, [1, 1])])
def test_its_wars_change_sheets_only_if_it_says_so(contest, visitor, counts, levels):
    cup = contest(size=2, kind="knockout", counts=counts, turn_hours="5").start()
    war = cup.fights["Ash v. Birch"]
    page = cup.players["Ash"].play(war, "Attack", defense_forces="30000")
    record = json.loads(page.follow("Download the record").html)
    assert [fresh(each).level for each in cup.sheets.values()] == levels
    assert [1 + it["level_change"] for it in replay(record)["nations"].values()] == levels
    assert (record["house_rules"]["turn_hours"], fresh(cup.sheets["Ash"]).wins) == (5, counts)
    assert page.follow("Tournament").url == cup.url


def test_with_two_legs_each_attacks_first_once_and_a_level_tie_goes_to_the_higher_seed(contest):
    cup = contest(size=2, kind="knockout", has_two_legs=True).start()
    for first, second in (("Ash", "Birch"), ("Birch", "Ash")):
        assert list(cup.fights) == [f"{first} v. {second}"]
        cup.gives_up(second)
    assert cup.winners == ["Won by Ash"]


def test_divisions_are_by_strength_and_each_has_a_winner(contest, visitor):
    league = contest(size=4, division_size="2").start()
    assert [sorted(each.split(" v. ")) for each in league.fights] == [
        ["Ash", "Birch"],
        ["Cedar", "Damson"],
    ]
    league.gives_up("Ash")
    league.gives_up("Damson")
    assert league.winners == ["Won by Birch", "Won by Cedar"]
    assert "Winner of The Cup, division 2" in visitor.get(
        f"{league.sheets['Cedar'].get_absolute_url()}embed/"
    )


@pytest.mark.parametrize(("game", "kind"), [("jimothy", "league"), ("gank", "knockout")])
def test_those_who_withdraw_leave_or_are_suspended_give_walkovers(contest, governor, game, kind):
    cup = contest(game, 4, kind=kind).start()
    cup.withdraws("Ash")
    delete_account(player=cup.players["Birch"].user, erase_talk=False)
    make_ruling(governor, cup.players["Damson"].user, "Warn", kind="suspension")
    cup.wait(minutes=2)
    assert (cup.winners, cup.fights) == (["Won by Cedar"], {})


@pytest.mark.parametrize("kind", ["league", "knockout"])
def test_with_everyone_out_it_ends_with_no_winner(contest, kind):
    cup = contest(kind=kind).start()
    for each in cup.players.values():
        confirm(each.get(cup.url), "Withdraw")
    cup.wait(seconds=1)
    assert (fresh(cup.row).status, cup.winners, cup.fights) == ("over", [], {})


def test_two_silent_characters_are_stopped_on_time_and_the_higher_seed_goes_through(contest):
    cup = contest("gank", 2, kind="knockout", turn_hours="72", days_a_fight="4").start()
    cup.wait(days=3, hours=23)
    assert cup.fights
    cup.wait(hours=2)
    assert "Drawn (stopped on time)" in cup.page
    assert cup.winners == ["Won by Ash"]


def test_a_fight_extended_again_and_again_goes_on_time_to_the_healthier(contest, governor):
    cup = contest(size=2, kind="knockout", counts=True, days_a_fight="2").start()
    war = cup.fights["Ash v. Birch"]
    make_move(cup.players["Ash"], war, "Attack", defense_forces=2000)
    make_move(cup.players["Birch"], war, "Attack", defense_forces=3000)
    for _ in range(3):
        make_ruling(governor, war, "Extend the clock")
    cup.wait(days=2, minutes=1)
    assert (cup.winners, fresh(war).summary) == (["Won by Birch"], "Ended in peace")
    assert [fresh(each).level for each in cup.sheets.values()] == [1, 1]


def test_our_downtime_is_given_back_to_a_fights_days(contest, time_machine):
    cup = contest(size=2, days_a_fight="1", turn_hours="72").start()
    outages.beat()
    time_machine.shift(timedelta(days=2))
    outages.stop_watching()
    cup.wait(hours=23)
    assert cup.fights


def test_a_leagues_table_and_honour_follow_a_void_and_its_overturn(contest, governor, visitor):
    league = contest(size=2).start()
    [war] = league.fights.values()
    league.gives_up("Ash")
    make_ruling(governor, war, "Void")
    league.wait(seconds=1)
    assert (league.table, league.winners) == (["Ash 0–0–0 0", "Birch 0–0–0 0"], [])
    assert "Winner of" not in visitor.get(league.sheets["Birch"])
    make_ruling(governor, Ruling.objects.latest("pk"), "Overturn")
    league.wait(seconds=1)
    assert "Winner of" in visitor.get(league.sheets["Birch"])


def test_a_knockout_tells_its_organiser_once_of_a_ruling_that_it_cannot_follow(
    contest, governor, officer
):
    cup = contest(size=3, kind="knockout").start()
    war = cup.fights["Birch v. Cedar"]
    cup.gives_up("Birch")
    make_ruling(governor, war, "Void")
    cup.wait(minutes=2)
    cup.wait(minutes=2)
    assert list(cup.fights) == ["Ash v. Cedar"]
    assert officer.user.notifications.filter(text__contains="Cedar stays through").count() == 1
    assert "A ruling changed this tie" in cup.page


def test_an_undone_result_is_fought_on_and_counts_afresh(contest, governor):
    league = contest(size=3).start()
    [(title, war)] = league.fights.items()
    first, second = title.split(" v. ")
    league.gives_up(first)
    make_ruling(governor, war, "Undo")
    league.wait(seconds=1)
    assert all(each.endswith(" 0") for each in league.table)
    make_move(league.players[second], war, "Surrender")
    assert league.table[0] == f"{first} 1–0–0 3"


def test_a_fight_that_cannot_start_yet_starts_when_it_can(contest):
    cup = contest(size=2)
    other_war = declare(*cup.sheets.values())
    cup.start()
    assert "cannot start yet" in cup.players["Birch"].get("/inbox/")
    in_the_way = cup.players["Birch"].get(cup.url).follow("Go to that fight")
    assert in_the_way.url == other_war.thread.post_url(1)
    in_the_way.play("Decline")
    cup.wait(minutes=2)
    assert len(cup.fights) == 1
    assert "Go to that fight" not in cup.players["Birch"].get(cup.url)


def test_a_scheduler_with_a_stale_row_draws_no_round_twice(contest):
    cup = contest()
    stale = fresh(cup.row)
    cup.start()
    Tournament.objects.update(due_at=stale.starts_at)
    rounds.advance(stale)
    assert (Leg.objects.count(), Fight.objects.count()) == (2, 2)


@BOTH_GAMES
def test_one_who_withdraws_between_the_legs_does_not_go_through_on_seed(contest, game):
    cup = contest(game, 2, kind="knockout", has_two_legs=True).start()
    cup.gives_up("Birch")
    cup.withdraws("Ash")
    assert cup.winners == ["Won by Birch"]


def test_players_are_told_who_took_a_fight_that_was_not_fought_out(contest):
    cup = contest(size=3, kind="knockout", days_a_fight="1", turn_hours="72").start()
    make_move(cup.players["Birch"], cup.fights["Birch v. Cedar"], "Attack", defense_forces=2000)
    cup.withdraws("Ash")
    cup.wait(days=1, minutes=1)
    assert "Birch v. Cedar goes to Birch (stopped on time)" in cup.players["Cedar"].get("/inbox/")
    assert "Ash v. Birch goes to Birch (walkover)" in cup.players["Birch"].get("/inbox/")
    table = cup.page.follow("As a text file").html
    assert "Birch (winner" in table
    assert "Ash (out)" in table


def test_entrants_are_told_once_when_a_ruling_changes_the_winner(contest, governor):
    cup = contest(size=2, kind="knockout").start()
    [war] = cup.fights.values()
    cup.gives_up("Ash")
    told = cup.players["Birch"].user.notifications.filter(text__contains="changed the result")
    assert not told.exists()
    make_ruling(governor, war, "Void")
    cup.wait(minutes=2)
    cup.wait(minutes=2)
    assert [each.text.rpartition(". ")[2] for each in told.all()] == ["Won by Ash."]


@pytest.mark.parametrize(
    ("game", "counts"), [("jimothy", True), ("jimothy", False), ("gank", True)]
)
def test_a_locked_fight_holds_up_no_tournament(contest, governor, game, counts):
    cup = contest(
        game, 4, kind="knockout", counts=counts, days_a_fight="1", turn_hours="72"
    ).start()
    for fight in cup.fights.values():
        make_ruling(governor, fight.thread, "Lock")
    cup.withdraws("Ash")
    for _ in range(2):
        cup.wait(days=1, minutes=1)
    assert (cup.winners, cup.fights) == (["Won by Birch"], {})


def test_a_lasting_fight_waits_for_a_busy_character_and_then_goes_to_the_free_one(contest):
    cup = contest("gank", 2, kind="knockout", counts=True, days_a_fight="1")
    other = make_character(cup.players["Ash"], "Other")
    open_encounter(cup.sheets["Ash"], other, lasting=True)
    for name, each in cup.players.items():
        press(each.get(cup.url), f"Enter {name}")
    confirm(cup.page, "Start it now")
    assert "one lasting encounter at a time" in cup.players["Birch"].get("/inbox/")
    cup.wait(days=1, minutes=1)
    assert cup.winners == ["Won by Birch"]


def test_forfeits_and_walkovers_are_marked_and_whoever_withdrew_is_last(contest):
    cup = contest(size=4, kind="knockout").start()
    cup.withdraws("Cedar")
    cup.wait(hours=25)
    assert {"Won by Birch (walkover)", "Won by Damson (forfeit)"} <= set(cup.page.texts(".ties a"))
    assert display.table(State(fresh(cup.row))).rows[-1].name == "Cedar (out)"


def test_a_win_that_no_season_counts_is_marked_as_awarded(contest):
    cup = contest(size=3, kind="league").start()
    cup.withdraws("Ash")
    cup.gives_up("Cedar")
    assert "2–0–0 (1 awarded)" in cup.table[0]
