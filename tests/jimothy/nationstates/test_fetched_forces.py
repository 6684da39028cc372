from datetime import timedelta
from unittest import mock

import pytest
from django.db import connection
from django.utils import timezone

from jimothy.nations import verification
from jimothy.nationstates import client
from tests.factories import fresh
from tests.jimothy import arrange


@pytest.fixture
def composer(api, war, tusk):
    verification.prove(player=tusk.user, name="Tusk Reach", code="good-code", session={})
    api.forces = "7400.50"
    page, asked = tusk.get(war), len(api.requests)
    assert asked == 1  # to verify it, and not for the page
    [moves] = page.select("#moves[hx-trigger^=load]")
    tusk.post(moves.get("hx-post"), dict(page.select("#composer")[0].form_values()))
    return tusk.get(war)


@pytest.fixture
def wait(time_machine):
    return lambda **span: time_machine.move_to(timezone.now() + timedelta(**span))


def test_the_figure_is_fetched_as_the_composer_opens_and_cannot_be_typed(composer, api):
    assert "7 damage" in composer.preview
    assert not composer.select("[name$=defense_forces]")
    asked = len(api.requests)
    assert "were fetched from NationStates on" in composer.play("Attack").slips[-1]
    assert len(api.requests) == asked


def test_a_changed_figure_shows_the_new_preview_first(composer, api, wait):
    wait(minutes=11)
    api.forces = "9000"
    page = composer.play("Attack", "An hour of prose.")
    assert "changed since your preview" in page.error
    assert "9 damage" in page.preview
    page = page.submit("Post the move")
    assert page.texts(".turn .prose")[-1] == "An hour of prose."
    assert "9 damage" in page.slips[-1]


def test_a_new_figure_with_the_same_damage_goes_straight_through(composer, api, wait):
    wait(minutes=11)
    api.forces = "7300"
    assert "Defense Forces 7,300" in composer.play("Attack").slips[-1]


@pytest.mark.parametrize(
    "reply",
    [
        (404, b"<html></html>"),
        (429, b"<html></html>"),
        (200, b""),
        (200, b'<NATION><CENSUS><SCALE id="46"><SCORE>78'),
        (200, b'<NATION><CENSUS><SCALE id="46"><SCORE>NaN</SCORE></SCALE></CENSUS></NATION>'),
    ],
)
def test_an_outage_falls_back_on_the_last_figure(composer, api, wait, reply):
    wait(minutes=11)
    api.reply = reply
    slip = composer.play("Attack").slips[-1]
    assert "7 damage" in slip
    assert "the last figure fetched" in slip


def test_after_a_timeout_the_last_figure_is_used_and_no_move_waits_for_a_minute(
    monkeypatch, composer, api, wait, war, tusk, grenadia
):
    monkeypatch.setattr(client, "TIMEOUT", 0.2)
    wait(minutes=11)
    api.reply = "hang"
    assert "the last figure fetched" in composer.play("Attack").slips[-1]
    arrange.attack(grenadia, war, 10_000)
    asked = len(api.requests)
    tusk.play(war, "Attack")
    assert len(api.requests) == asked


def test_nothing_is_awaited_in_a_turns_last_moments(
    composer, api, war, grenadia, tusk, time_machine
):
    composer.play("Attack")
    arrange.attack(grenadia, war, 10_000)
    page, asked = tusk.get(war), len(api.requests)
    time_machine.move_to(fresh(war).deadline - timedelta(seconds=1), tick=False)
    assert page.play("Attack").status == 200
    assert len(api.requests) == asked


def test_no_call_is_made_inside_a_transaction(composer, wait):
    wait(minutes=11)
    outside, depths, real = len(connection.atomic_blocks), [], client._get

    def noting(*arguments):
        depths.append(len(connection.atomic_blocks))
        return real(*arguments)

    with mock.patch.object(client, "_get", noting):
        composer.play("Attack")
    assert depths == [outside]
