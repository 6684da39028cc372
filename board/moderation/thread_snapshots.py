"""Snapshots of threads, posts, punishments, officers and rulings."""

from collections.abc import Mapping
from typing import Any

from accounts.models import User
from board.models import Post, Punishment, Ruling, Thread
from board.moderation import player_rulings, post_rulings, rulings, thread_rulings
from board.moderation.fight_snapshots import thread_facts
from board.moderation.snapshots import Change, Overturn, Snapshot
from board.referee import Refusal
from board.threads import posting
from board.time import now


class ThreadSnapshot(Snapshot[Thread]):
    code, model, under, comes_first = "thread", Thread, {Thread: "pk"}, True
    fields = ("forum_id", "locked", "pinned", "hidden", "title")

    def describe(self, row: Thread) -> Mapping[str, object]:
        quoting = Post.objects.filter(quoted_posts__thread=row).exclude(full_text="")
        return thread_facts(row.pk) | {
            "The thread": "hidden" if row.hidden else "on show",
            "Title": row.title,
            "Posts with a hidden quotation": quoting.distinct().count(),
        }

    def write(self, row: Thread, values: dict[str, Any], overturn: Overturn) -> None:
        for name, value in values.items():
            thread_rulings.set_field(row, name, value)


class PostSnapshot(Snapshot[Post]):
    code, model, under = "post", Post, {Post: "pk"}
    fields = ("hidden", "undone")

    def describe(self, row: Post) -> Mapping[str, object]:
        left_out = row.quoting_posts.exclude(full_text="")
        return {
            f"Post #{row.number}": "hidden" if row.hidden else "on show",
            "Posts with a hidden quotation": left_out.count(),
        }

    def write(self, row: Post, values: dict[str, Any], overturn: Overturn) -> None:
        posting.raise_version(thread := posting.lock(row.thread_id))
        if "hidden" in values:
            post_rulings.mark_hidden(thread, row.pk, values["hidden"])
        super().write(row, values | {"version": thread.version}, overturn)


class PunishmentSnapshot(Snapshot[Punishment]):
    code, model, under, only = "punishment", Punishment, {Punishment: "pk"}, {"is_over": False}
    fields = ("kind",)

    def describe(self, row: Punishment) -> Mapping[str, object]:
        return {str(row): "in force"}

    def remove(self, row: Punishment, overturn: Overturn) -> None:
        player_rulings.end_punishment(row)

    def recreate(self, change: Change, overturn: Overturn) -> None:
        punishment = Punishment.objects.get(pk=change.pk)
        if punishment.ends_at > now():
            player_rulings.resume_punishment(punishment)
        else:
            overturn.notes.append("The punishment would have ended by now, so it stays over.")


class Office(Snapshot[User]):
    code, model, under, aspect = "office", User, {User: "pk"}, "office"
    fields = ("is_staff",)

    def describe(self, row: User) -> Mapping[str, object]:
        return {f"Role of {row}": row.role}

    def write(self, row: User, values: dict[str, Any], overturn: Overturn) -> None:
        if not row.is_active:
            raise Refusal("That player has left the site. You can appoint another.")
        super().write(row, values, overturn)


class Outcome(Snapshot[Ruling]):
    """A ruling's outcome, so that overturning an overturn reinstates the original ruling."""

    code, model, under = "outcome", Ruling, {Ruling: "pk"}
    fields = ("outcome",)

    def write(self, row: Ruling, values: dict[str, Any], overturn: Overturn) -> None:
        rulings.set_status(row, outcome=values["outcome"])
