"""One side of a mirrored war attacks here, and copies its attacks to the RMB."""

import time
from datetime import timedelta

import pytest

from board.fights import outages
from board.time import now
from tests.factories import fresh
from tests.jimothy import arrange
from tests.jimothy.rmb.steps import COPY_TASK, GRENADIA, MISTAKE, TUSK, hit, queue
from tests.jimothy.steps import attacks, hit_points, standing


def copy_of_an_attack(player, war):
    arrange.attack(player, war, 9000)
    return player.get(war).select("#copy-attack")[0].text


@pytest.mark.parametrize("keeps_the_link", [True, False])
def test_one_side_plays_here_and_the_others_clock_starts_with_the_copy(
    api, later, mirrored, grenadia, officer, keeps_the_link
):
    copy = copy_of_an_attack(grenadia, mirrored)
    assert COPY_TASK in grenadia.get("/inbox/")
    later(hours=100)
    assert standing(officer, mirrored) == "Tusk Reach to attack"
    assert "held past their deadline" in officer.get("/admin/")
    api.post(GRENADIA, copy if keeps_the_link else copy.rpartition("\n")[0])
    later()
    assert COPY_TASK not in grenadia.get("/inbox/")
    later(hours=71)
    api.post(TUSK, hit(6, 11))
    later()
    assert (hit_points(officer.get(mirrored)), queue(officer)) == (
        {"Tusk Reach": 11, "Grenadia": 8},
        [],
    )


def test_the_other_side_can_answer_here_however_long_the_copy_takes(
    later, mirrored, grenadia, tusk
):
    arrange.attack(grenadia, mirrored, 9000)
    later(hours=100)
    assert hit_points(attacks(tusk, mirrored, 1000))["Grenadia"] == 13


def test_whoever_plays_here_gets_a_full_clock_after_an_outage(api, later, mirrored, grenadia):
    api.post(GRENADIA, copy_of_an_attack(grenadia, mirrored))
    api.reply = (500, b"")
    api.post(TUSK, hit(6, 11))
    later(hours=100)
    api.reply = None
    later(minutes=2)
    assert fresh(mirrored).deadline > now() + timedelta(hours=71)


def test_whoever_plays_here_gets_our_own_outage_back_before_any_forfeit(
    api, wait, later, mirrored, grenadia
):
    api.post(GRENADIA, copy_of_an_attack(grenadia, mirrored))
    api.post(TUSK, hit(6, 11))
    later()
    outages.beat()
    later(hours=100)
    assert standing(grenadia, mirrored) == "Grenadia to attack"


def test_the_enemys_second_post_does_not_cost_them_that_full_clock(api, later, mirrored, grenadia):
    api.post(GRENADIA, copy_of_an_attack(grenadia, mirrored))
    api.reply = (500, b"")
    api.post(TUSK, hit(6, 11))
    api.post(TUSK, hit(6, 11))
    later(hours=100)
    api.reply = None
    later(minutes=2)
    assert standing(grenadia, mirrored) == "Grenadia to attack"


def test_an_attack_that_quotes_its_own_earlier_copy_is_played(api, later, mirrored, grenadia):
    api.post(GRENADIA, copy := copy_of_an_attack(grenadia, mirrored))
    api.post(TUSK, hit(6, 11))
    api.post(GRENADIA, f"[quote={GRENADIA};5007]{copy}[/quote]Again! {hit(9, 8)}")
    later()
    assert hit_points(grenadia.get(mirrored))["Tusk Reach"] == 2


def test_a_copy_is_known_behind_an_unclear_post(api, later, mirrored, grenadia):
    copy = copy_of_an_attack(grenadia, mirrored)
    api.post(GRENADIA, hit("8 or 9", 14))
    api.post(GRENADIA, copy)
    later()
    inbox = grenadia.get("/inbox/")
    assert (COPY_TASK in inbox, MISTAKE in inbox) == (False, False)


def test_a_copy_that_is_edited_is_not_a_second_attack(api, later, mirrored, grenadia):
    copy = api.post(GRENADIA, copy_of_an_attack(grenadia, mirrored).rpartition("\n")[0])
    api.post(TUSK, hit(6, 11))
    later()
    copy.text, copy.edited = f"Boom! {copy.text}", int(time.time())
    later(minutes=11)
    assert hit_points(grenadia.get(mirrored))["Tusk Reach"] == 11


def test_a_surrender_is_played_while_a_copy_is_long_awaited(
    api, later, mirrored, grenadia, officer
):
    arrange.attack(grenadia, mirrored, 9000)
    later(hours=100)
    api.post(TUSK, "We give up.")
    later()
    assert standing(officer, mirrored) == "Victory for Grenadia, provisionally"


def test_the_winning_blow_is_offered_for_copying(api, later, mirrored, grenadia):
    attacks(grenadia, mirrored, 20_000)
    assert COPY_TASK in grenadia.get("/inbox/").texts("main")[0]
    api.post(GRENADIA, grenadia.get(mirrored).select("#copy-attack")[0].text)
    later()
    page = grenadia.get(mirrored)
    assert (page.select("#copy-attack"), MISTAKE in page) == ([], False)
