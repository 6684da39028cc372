from datetime import timedelta

import pytest
import time_machine

from board.live.watcher import Cursor, admitted, events_after
from board.time import now


@pytest.fixture(autouse=True)
def _keep_the_connection(monkeypatch):
    monkeypatch.setattr("board.live.watcher.close_old_connections", lambda: None)


def report(player, thread, **data):
    address = player.get(thread).select("#presence")[0].get("data-url")
    return player.post(address, data, HX_Request="true").html


def streamed(player, thread):
    thread.refresh_from_db()
    cursor = admitted(Cursor(thread.pk, thread.version, player.client.cookies["sessionid"].value))
    return b"".join(event.body for event in events_after([cursor]).values()).decode()


def test_members_see_who_is_here_and_who_is_writing(campaign, scene, narrator, tusk, grenadia):
    assert report(tusk, scene) == "Nobody else is here now."
    report(grenadia, scene, writing="1")
    report(narrator, campaign.talk, writing="1")
    assert report(tusk, scene) == "grenadia is writing… narrator is here."
    assert "data: grenadia is writing… narrator is here." in streamed(tusk, scene)
    with time_machine.travel(now() + timedelta(seconds=10)):
        assert report(tusk, scene) == "narrator and grenadia are here."
    with time_machine.travel(now() + timedelta(minutes=1)):
        assert report(tusk, scene) == "Nobody else is here now."


def test_a_moderator_who_reads_along_neither_sees_nor_is_seen(scene, tusk, officer):
    report(tusk, scene, writing="1")
    assert not officer.get(scene).select("#presence")
    assert officer.post(f"{scene.get_absolute_url()}presence/").status == 403
    assert "tusk" not in streamed(officer, scene)
    assert report(tusk, scene) == "Nobody else is here now."
