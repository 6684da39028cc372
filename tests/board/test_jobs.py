"""Work that follows a commit is done exactly once, even if the process dies first."""

from datetime import timedelta

import pytest

from board import jobs
from board.models import Fight, Heartbeat, Job, Notification, ReadMarker, Ruling
from board.moderation import fight_rulings
from board.moderation.redaction import player_names
from board.notifications import notify
from board.time import now
from broadside.pages.delete_account import delete_account
from tests import seed
from tests.factories import UserFactory, fresh, rule
from tests.posts import say

pytestmark = pytest.mark.usefixtures("killed_after_each_commit")


def deadlines():
    return list(Fight.objects.order_by("pk").values_list("deadline", flat=True))


def test_every_clock_is_extended_and_put_back(wait, governor):
    for number in range(12):
        seed.start_war(seed.new_nation(f"east{number}"), seed.new_nation(f"west{number}"))
    before = deadlines()
    fight_rulings.extend_all(moderator=governor.user, hours=5, reason="Fog.")
    assert deadlines() != (extended := [each + timedelta(hours=5) for each in before])
    for _ in range(2):
        wait(seconds=6)
        assert deadlines() == extended
    rule(governor, Ruling.objects.get(), "Overturn it")
    wait(seconds=6)
    assert (deadlines(), Job.objects.count()) == (before, 0)


def test_every_follower_is_told(wait, thread, tusk):
    for follower in UserFactory.create_batch(59):
        ReadMarker.objects.create(player=follower, thread=thread, following=True)
    say(tusk, thread, "News.")
    for _ in range(2):
        wait(seconds=6)
        told = list(Notification.objects.filter(kind="reply").values_list("player", flat=True))
        assert len(told) == len(set(told)) == 59


def test_deleting_an_account_is_finished(wait, tusk, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(player_names, "replace", lambda *_: exit())
        with pytest.raises(SystemExit):
            delete_account(player=tusk.user, erase_talk=True)
    assert fresh(tusk.user).is_active
    wait(minutes=2)
    assert not fresh(tusk.user).is_active


def test_a_job_that_fails_is_kept_and_holds_up_no_other(wait, thread):
    jobs.after_commit("raise", counter="no such field", threads=[thread.pk])
    jobs.after_commit("raise", counter="cache_version", threads=[thread.pk])
    wait(seconds=6)
    assert (Job.objects.count(), fresh(thread).cache_version) == (1, thread.cache_version + 1)


def test_a_running_scheduler_takes_the_batches_at_its_next_tick(wait, thread, tusk):
    for follower in UserFactory.create_batch(notify.AT_ONCE + 9):
        ReadMarker.objects.create(player=follower, thread=thread, following=True)
    Heartbeat.objects.update_or_create(pk=1, defaults={"at": now()})
    say(tusk, thread, "News.")
    told = Notification.objects.filter(kind="reply")
    assert told.count() < notify.AT_ONCE + 9
    wait(seconds=1)
    assert told.count() == notify.AT_ONCE + 9
