"""Atom feeds of a forum's threads and of a thread's posts."""

from collections.abc import Iterable
from datetime import datetime

from django.contrib.syndication.views import Feed
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import escape

from board.models import Forum, Post, Thread

LENGTH = 20


class ForumFeed(Feed[Thread, Forum]):
    feed_type = Atom1Feed

    def get_object(self, request: HttpRequest, *args: object, **kwargs: object) -> Forum:
        return get_object_or_404(Forum, **kwargs)

    def title(self, forum: Forum) -> str:
        return forum.name

    def link(self, forum: Forum) -> str:
        return forum.get_absolute_url()

    def items(self, forum: Forum) -> Iterable[Thread]:
        return forum.threads.listed()[:LENGTH]

    def item_title(self, item: Thread) -> str:
        return item.title

    def item_description(self, item: Thread) -> str:
        return escape(item.match.summary if hasattr(item, "match") else f"{item.post_count} posts")

    def item_author_name(self, item: Thread) -> str:
        return item.author.username

    def item_updateddate(self, item: Thread) -> datetime:
        return item.last_post_at


class ThreadFeed(Feed[Post, Thread]):
    feed_type = Atom1Feed

    def get_object(self, request: HttpRequest, *args: object, **kwargs: object) -> Thread:
        return get_object_or_404(Thread, **kwargs)

    def title(self, thread: Thread) -> str:
        return thread.title

    def link(self, thread: Thread) -> str:
        return thread.get_absolute_url()

    def items(self, thread: Thread) -> Iterable[Post]:
        return thread.posts.for_display().reverse()[:LENGTH]

    def item_title(self, item: Post) -> str:
        return f"№ {item.number}, {self.item_author_name(item)}"

    def item_description(self, item: Post) -> str:
        return render_to_string("board/_post_body.html", {"post": item})

    def item_author_name(self, item: Post) -> str:
        return str(item.seat or item.author or "the referee")

    def item_updateddate(self, item: Post) -> datetime:
        return item.edited_at or item.created_at
