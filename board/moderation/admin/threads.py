from typing import Any

from django import forms
from django.contrib import admin
from django.template.loader import render_to_string

from board.forms.fields import LineField
from board.models import Forum, Post, Thread
from board.moderation import post_rulings, thread_rulings
from board.moderation.admin.fights import ThreadTool
from board.moderation.admin.tools import Tool, ToolAdmin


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


class HideEachPost(Hide):
    slug, label, hidden = "hide-each", "Hide", True
    in_bulk = is_only_in_bulk = True

    @classmethod
    def applies(cls, row: Post) -> bool:
        return super().applies(row) and row.hidden != cls.hidden


class RestoreEachPost(HideEachPost):
    slug, label, hidden = "restore-each", "Restore", False


class HideEachThread(HideThread):
    slug, label, hidden = "hide-each", "Hide", True
    in_bulk = is_only_in_bulk = True

    @classmethod
    def applies(cls, row: Thread) -> bool:
        return super().applies(row) and row.hidden != cls.hidden


class RestoreEachThread(HideEachThread):
    slug, label, hidden = "restore-each", "Restore", False


class LockEach(Lock):
    slug, label, locked = "lock-each", "Lock", True
    in_bulk = is_only_in_bulk = True

    @classmethod
    def applies(cls, row: Thread) -> bool:
        return row.locked != cls.locked


class UnlockEach(LockEach):
    slug, label, locked = "unlock-each", "Unlock", False


def as_written(post: Post) -> str:
    return render_to_string("admin/_post.html", {"post": post})


@admin.register(Thread)
class ThreadAdmin(ToolAdmin):
    list_display = ["title", "forum", "progress", "locked", "pinned", "last_post_at"]
    list_filter = ["forum", "fight__status", "locked", "hidden"]
    search_fields = ["title", "author__username"]
    ordering = ["-last_post_at"]
    list_select_related = ["forum", "fight"]

    def progress(self, thread: Thread) -> str:
        return thread.fight.summary if hasattr(thread, "fight") else ""


@admin.register(Post)
class PostAdmin(ToolAdmin):
    list_display = ["__str__", "author", "kind", "hidden", "created_at"]
    fields = ["thread", "author", "written", "hidden", "created_at"]
    list_filter = ["hidden", "kind"]
    list_select_related = ["thread", "author"]
    search_fields = ["text", "author__username"]
    ordering = ["-pk"]

    def written(self, post: Post) -> str:
        return as_written(post)
