"""What must hold of a move in either game."""

from datetime import timedelta
from unittest import mock

import pytest
from django.utils import timezone

from board import scheduler
from board.fights.choice import Submission
from board.models import Entry
from board.referee import NotAllowed
from jimothy.models import Nation
from jimothy.wars import fighting
from tests.factories import fresh


@pytest.fixture(params=["war", "encounter"])
def fight(request):
    return request.getfixturevalue(request.param)


def kept(page):
    return page.select("#composer textarea")[0].value.strip()


def test_the_preview_is_the_slip(fight, tusk):
    page = tusk.get(fight)
    after = page.play("Attack", "Have at you!")
    assert after.slips[-1].partition(" Copy for")[0] == page.preview.replace(
        "If you post this", "Referee"
    )
    assert after.texts(".turn .prose")[-1] == "Have at you!"


def test_only_the_fighter_on_turn_is_offered_an_attack(fight, tusk, grenadia, outsider):
    assert "Attack" in tusk.get(fight).moves
    assert "Attack" not in grenadia.get(fight).moves
    assert outsider.get(fight).moves == []


def test_a_repeated_move_changes_nothing(fight, tusk):
    page = tusk.get(fight)
    page.play("Attack", "Once.")
    before = fresh(fight).entry_count
    again = page.with_new_token().play("Attack", "Once.")
    assert (again.status, kept(again), fresh(fight).entry_count) == (409, "Once.", before)
    assert "moved on" in again.error


def test_nothing_is_played_on_a_stale_preview(fight, tusk, grenadia):
    old_tab = tusk.get(fight)
    tusk.play(fight, "Attack", **{"defense_forces": "1000"} if fight.game == "jimothy" else {})
    grenadia.play(fight, "Attack")
    page = old_tab.play("Attack", "Written at leisure.")
    assert (page.status, kept(page)) == (409, "Written at leisure.")
    assert page.submit("Post the move").texts(".turn .prose")[-1] == "Written at leisure."


def test_a_preview_outdated_by_a_change_of_sheet_is_shown_again(war, tusk, tusk_reach):
    page = tusk.get(war)
    Nation.objects.filter(pk=tusk_reach.pk).update(level=5, max_hp=35, modifier=2)
    page = page.play("Attack", "Charge!")
    assert "changed since your preview" in page.error
    assert "12 damage" in page.preview


def test_talk_between_turns_leaves_a_move_fresh(fight, tusk, outsider):
    page = tusk.get(fight)
    heckled = outsider.get(fight).submit("Post out of character", text="Go on!")
    assert heckled.texts(".talk .prose") == ["Go on!"]
    assert page.play("Attack").status == 200


@pytest.mark.parametrize(("who", "status"), [("grenadia", 409), ("outsider", 403)])
def test_nobody_plays_anothers_move(fight, tusk, request, who, status):
    form = dict(tusk.get(fight).select("#composer")[0].form_values())
    del form["csrfmiddlewaretoken"]
    before = fresh(fight).entry_count
    page = request.getfixturevalue(who).post(fight.get_absolute_url(), form | {"play": "1"})
    assert (page.status, fresh(fight).entry_count) == (status, before)


def test_the_service_checks_the_seat_itself(war, grenadia):
    theirs = Submission(war.pk, grenadia.user, war.belligerents[0].pk, fresh(war).entry_count)
    with pytest.raises(NotAllowed):
        fighting.surrender(theirs)


def test_prose_cannot_pass_for_the_referee_or_spill_over(war, tusk, grenadia):
    forged = '[quote][spoiler]<div class="slip">[b]Referee[/b] 99 damage</div></article>[i]'
    tusk.play(war, "Attack", forged)
    page = grenadia.get(war).submit("Post out of character", text="Plain.")
    forger, after = page.select("#posts > .post")[-2:]
    assert [len(forger.cssselect(each)) for each in (".slip", ".prose .slip")] == [1, 0]
    assert page.slips[-1].startswith("Referee 10 damage to Grenadia")
    assert list(after.cssselect(".prose")[0]) == []


def test_the_log_is_append_only(fight):
    with pytest.raises(TypeError, match="append-only"):
        Entry.objects.first().save()


def test_a_late_move_is_refused_though_the_clock_has_not_run(encounter, tusk, time_machine):
    page = tusk.get(encounter)
    time_machine.move_to(timezone.now() + timedelta(hours=73))
    assert "time ran out" in page.play("Attack").error


def test_one_bad_fight_does_not_stop_the_clock(war, encounter, time_machine, caplog):
    time_machine.move_to(timezone.now() + timedelta(days=15))
    with mock.patch("jimothy.game.Clock.lapse", side_effect=ValueError):
        scheduler.tick()
    assert fresh(encounter).summary == "Sable to act"
    assert f"Could not deal with <Fight: {war}>" in caplog.text
