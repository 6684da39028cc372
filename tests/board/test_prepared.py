from datetime import timedelta
from unittest import mock

from django.db.models import DateTimeField
from django.db.models.sql.compiler import SQLCompiler

from board.models import Post
from board.prepared import Blank, Prepared
from board.time import now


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
