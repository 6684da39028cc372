from datetime import timedelta
from unittest import mock

from django.db.models import DateTimeField
from django.db.models.sql.compiler import SQLCompiler

from board import prepared
from board.models import Notice, Post
from board.prepared import Blank, Prepared
from board.time import now
from tests.factories import fresh


def test_it_gives_what_the_query_gives_and_is_compiled_once(thread, tusk, grenadia):
    grenadia.get(thread).submit("Post", text="Second.")
    posts = Post.objects.select_related("thread", "entry")
    by = Prepared(
        lambda: posts.filter(author=Blank("who"), created_at__gt=Blank("t", DateTimeField()))
    )
    lately = now() - timedelta(hours=1)
    [first] = by(who=tusk.user.pk, t=lately)
    assert (first.created_at, first.thread.title) == (posts.get(number=1).created_at, "Hello")
    with mock.patch.object(SQLCompiler, "pre_sql_setup", side_effect=AssertionError):
        assert [post.text for post in by(who=grenadia.user.pk, t=lately)] == ["Second."]
        assert by(who=tusk.user.pk, t=now()) == by(who=10**30, t=lately) == []


def test_it_saves_only_the_named_columns_of_one_row_in_a_parents_table(war, encounter):
    war.takeback, war.time_left, war.rematch_id = (
        {"agreed": ["é"]},
        timedelta(hours=2),
        encounter.pk,
    )
    war.deadline, war.summary = None, "Not to be saved"
    prepared.save(war, "takeback", "time_left", "rematch_id", "deadline")
    saved = fresh(war)
    assert (saved.takeback, saved.time_left) == ({"agreed": ["é"]}, timedelta(hours=2))
    assert (saved.rematch_id, saved.deadline) == (encounter.pk, None)
    assert saved.summary == "Tusk Reach to attack"
    assert fresh(encounter).takeback is None


def test_an_inserted_row_has_its_key_and_defaults_and_can_be_saved_again(tusk):
    notice = prepared.insert(Notice(player=tusk.user, kind=Notice.Kind.NEWS, text="100% “new”"))
    assert (fresh(notice).text, fresh(notice).at) == ("100% “new”", notice.at)
    notice.is_read = True
    notice.save()
    assert [each.is_read for each in tusk.user.notices.all()] == [True]
