"""Cached posts and panels are never stale, and never show another reader's data."""

from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import Image

from board.models import Post
from board.threads import page_cache
from jimothy.nations import services as nations
from tests.factories import rule
from tests.moves import make_move


@pytest.fixture
def war(wait, war, tusk, visitor):
    """Under way, and already read once."""
    make_move(tusk, war, "Attack", "The first shot.")
    assert "The first shot." in visitor.get(war)
    return war


def reads_posts(queries):
    return any(f'FROM "{Post._meta.db_table}"' in query["sql"] for query in queries)


def test_a_second_reader_costs_no_query_for_the_posts(war, outsider):
    with CaptureQueriesContext(connection) as queries:
        assert "The first shot." in outsider.get(war)
    assert not reads_posts(queries)
    page_cache.clear()
    with CaptureQueriesContext(connection) as queries:
        outsider.get(war)
    assert reads_posts(queries)


def test_a_new_turn_and_its_sheets_show_at_once(war, grenadia, visitor):
    make_move(grenadia, war, "Attack", "The answer.")
    page = visitor.get(war)
    assert page.texts(".prose")[-2:] == ["The first shot.", "The answer."]
    assert "Tusk Reach 10 / 20 HP" in page.texts(".fighters")[0]


def test_hidden_prose_goes_at_once(war, officer, visitor):
    rule(officer, war.thread.posts.get(text="The first shot."), "Hide")
    assert "The first shot." not in visitor.get(war)


def test_nobody_gets_another_players_moves(war, grenadia, tusk, outsider):
    assert "Attack" in grenadia.get(war).moves
    assert "Attack" not in tusk.get(war).moves
    assert outsider.get(war).moves == []


def test_each_reader_keeps_their_own_time_zone(war, outsider, visitor):
    outsider.get(outsider.user).follow("Preferences").submit("Save", time_zone="Asia/Tokyo")
    for reader, zone in ((outsider, "JST"), (visitor, "UTC")):
        assert {time.split()[-1] for time in reader.get(war).texts("time span")} == {zone}


def test_the_age_of_a_post_moves_on(war, wait, visitor):
    wait(minutes=2)
    assert set(visitor.get(war).texts(".post time small")) == {"(2 minutes ago)"}


def test_a_new_flag_shows_on_old_turns(war, tusk, tusk_reach, visitor):
    flag = BytesIO()
    Image.new("RGB", (90, 60)).save(flag, "PNG")
    form = tusk.get(f"{tusk_reach.get_absolute_url()}edit/")
    form.submit("Save", flag=SimpleUploadedFile("flag.png", flag.getvalue()))
    assert len(visitor.get(war).select(".post img[src$=webp]")) == 2


def test_a_spectator_who_is_given_a_nation_at_war_can_move_at_once(war, tusk_reach, outsider):
    assert outsider.get(war).moves == []
    nations.transfer(tusk_reach, outsider.user, "A gift")
    assert "Surrender" in outsider.get(war).moves
