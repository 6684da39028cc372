from typing import Any

from django import forms
from django.contrib import admin
from django.core.paginator import Paginator
from django.db import models
from django.db.models import Q, QuerySet, When
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.functional import cached_property
from django.utils.text import Truncator, smart_split, unescape_string_literal

from accounts.models import User
from board.forms.fields import LineField, whole_number
from board.models import Forum, Post, Thread
from board.moderation import post_rulings, thread_rulings
from board.moderation.admin.fights import ThreadTool
from board.moderation.admin.tools import Tool, ToolAdmin

BEGINNING = 100  # characters of each post in the list


class Lock(ThreadTool):
    slug, label = "lock", "Lock or unlock"
    about = "Nobody can post in a locked thread, and its clock stands still."

    def run(self, **data: Any) -> None:
        thread_rulings.toggle(self.moderator, self.row, "locked", **data)


class Pin(ThreadTool):
    slug, label = "pin", "Pin or unpin"

    def run(self, **data: Any) -> None:
        thread_rulings.toggle(self.moderator, self.row, "pinned", **data)


class Move(ThreadTool):
    slug, label, service = "move", "Move to another forum", thread_rulings.move
    in_bulk = True
    forum = forms.ModelChoiceField(Forum.objects.filter(has_members=False))

    @classmethod
    def applies(cls, row: Thread) -> bool:
        return not row.forum.has_members


class Rename(Tool):
    model, slug, label, service = Thread, "rename", "Rename", thread_rulings.rename
    about = "If the title is unfit to read, remove it first. That reaches every copy of it."
    title = LineField(max_length=120)

    def prepare(self) -> None:
        self.initial["title"] = self.row.title


class HideThread(Tool):
    model, slug, label = Thread, "hide", "Hide or restore the thread"
    about = "Only moderators can read a hidden thread, and it is in no list or search."

    @classmethod
    def applies(cls, row: Thread) -> bool:
        return not (hasattr(row, "fight") or row.is_deleted)

    def run(self, **data: Any) -> None:
        hidden = not self.row.hidden
        thread_rulings.set_hidden(moderator=self.moderator, thread=self.row, hidden=hidden, **data)


class Hide(Tool):
    model, slug, label = Post, "hide", "Hide or restore"
    about = "Only the prose is hidden, with quotations of it. A move stays."

    @classmethod
    def applies(cls, row: Post) -> bool:
        return bool(row.text)

    def run(self, **data: Any) -> None:
        hidden = not self.row.hidden
        post_rulings.set_hidden(moderator=self.moderator, post=self.row, hidden=hidden, **data)


class OnEach(Tool):
    """Makes a tool that switches a flag into one that sets it on many rows."""

    in_bulk = is_only_in_bulk = True
    flag, wanted = "hidden", True

    @classmethod
    def applies(cls, row: Any) -> bool:
        return super().applies(row) and getattr(row, cls.flag) != cls.wanted


class HideEachPost(OnEach, Hide):
    slug, label = "hide-each", "Hide"


class RestoreEachPost(OnEach, Hide):
    slug, label, wanted = "restore-each", "Restore", False


class HideEachThread(OnEach, HideThread):
    slug, label = "hide-each", "Hide"


class RestoreEachThread(OnEach, HideThread):
    slug, label, wanted = "restore-each", "Restore", False


class LockEach(OnEach, Lock):
    slug, label, flag = "lock-each", "Lock", "locked"


class UnlockEach(OnEach, Lock):
    slug, label, flag, wanted = "unlock-each", "Unlock", "locked", False


def as_written(post: Post) -> str:
    return render_to_string("admin/_post.html", {"post": post})


class SearchedWithAuthors(ToolAdmin):
    """Searches its one search field, and the author's name."""

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        """Django's search, inside a CASE.

        PostgreSQL expects few rows to match a bare LIKE, and so reads them all before it sorts.
        """
        (field,) = self.search_fields
        for bit in smart_split(search_term):
            is_quoted = len(bit) > 1 and bit[0] == bit[-1] and bit[0] in "\"'"
            word = unescape_string_literal(bit) if is_quoted else bit
            authors = User.objects.filter(username__icontains=word)
            has_it = When(Q((f"{field}__icontains", word)) | Q(author__in=authors), then=True)
            queryset = queryset.filter(models.Case(has_it, default=False))
        return queryset, False


@admin.register(Thread)
class ThreadAdmin(SearchedWithAuthors):
    list_display = ["title", "forum", "progress", "locked", "pinned", "last_post_at"]
    list_filter = ["forum", "fight__status", "locked", "hidden"]
    search_fields = ["title"]
    ordering = ["-last_post_at"]
    list_select_related = ["forum", "fight"]

    def progress(self, thread: Thread) -> str:
        return thread.fight.summary if hasattr(thread, "fight") else ""


class NewestPosts(Paginator[Post]):
    """Counts only as far as the next page, since counting every post takes longer as they grow."""

    page_asked_for = 1

    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        return int(rows.values("pk")[: self.page_asked_for * self.per_page + 1].count())


@admin.register(Post)
class PostAdmin(SearchedWithAuthors):
    list_max_show_all = 0
    list_display = ["__str__", "beginning", "author", "created_at"]
    fields = ["thread", "author", "written", "hidden", "created_at"]
    list_filter = ["hidden", "kind"]
    list_select_related = ["thread__forum", "author"]
    search_fields = ["text"]
    ordering = ["-pk"]

    def get_paginator(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Paginator[Post]:
        paginator = NewestPosts(*args, **kwargs)
        paginator.page_asked_for = max(whole_number(request.GET.get("p")), 1)
        return paginator

    def beginning(self, post: Post) -> str:
        """A moderator may open a members-only post, but does not read one in passing."""
        if post.thread.forum.members_only:
            return "(Members only)"
        words = Truncator(post.text).chars(BEGINNING)
        return f"(Hidden) {words}" if post.hidden else words

    def written(self, post: Post) -> str:
        return as_written(post)
