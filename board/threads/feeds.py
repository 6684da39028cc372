"""Atom feeds of a forum's threads and of a thread's posts."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.contrib.syndication.views import Feed
from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response, set_response_etag
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import escape
from django.utils.http import parse_http_date_safe

from board import access, personas
from board.models import Forum, Post, Thread
from board.threads import rendering

LENGTH = 20


class BoardFeed(Feed[Any, Any]):
    feed_type = Atom1Feed
    model: type[Forum | Thread]

    def __call__(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """The ETag also catches what has no date, such as a post being hidden."""
        feed = super().__call__(request, *args, **kwargs)
        set_response_etag(feed)
        changed = parse_http_date_safe(feed["Last-Modified"])
        return get_conditional_response(request, feed["ETag"], changed, feed) or feed

    def get_object(self, request: HttpRequest, *args: object, **kwargs: object) -> object:
        return access.get_or_404(None, self.model, **kwargs)  # a feed reader has no session

    def title(self, source: Forum | Thread) -> str:
        return str(source)

    def link(self, source: Forum | Thread) -> str:
        return source.get_absolute_url()


class ForumFeed(BoardFeed):
    model = Forum

    def items(self, forum: Forum) -> Iterable[Thread]:
        return forum.threads.listed()[:LENGTH]

    def item_title(self, item: Thread) -> str:
        return item.title

    def item_description(self, item: Thread) -> str:
        return escape(item.fight.summary if hasattr(item, "fight") else f"{item.post_count} posts")

    def item_author_name(self, item: Thread) -> str:
        return str(vars(item)["author_name"])

    def item_updateddate(self, item: Thread) -> datetime:
        return item.last_post_at


class ThreadFeed(BoardFeed):
    model = Thread

    def items(self, thread: Thread) -> Iterable[Post]:
        return access.readable(None, thread.posts.for_display()).reverse()[:LENGTH]

    def item_title(self, item: Post) -> str:
        return f"#{item.number}, {self.item_author_name(item)}"

    def item_description(self, item: Post) -> str:
        return rendering.render_posts([item], "board/threads/_feed_item.jinja")

    def item_author_name(self, item: Post) -> str:
        return personas.speaker_of(item)

    def item_updateddate(self, item: Post) -> datetime:
        return item.edited_at or item.created_at
