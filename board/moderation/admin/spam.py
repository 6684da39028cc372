"""The tools that remove a spam account, from wherever a moderator meets it, and restore it."""

from operator import attrgetter
from typing import Any, ClassVar

from django.urls import reverse

from accounts.models import User
from board.models import Case, Post, Thread
from board.moderation import snapshots, spam
from board.moderation.admin.tools import Tool
from board.moderation.snapshots import Root


class RemoveSpammer(Tool):
    model: ClassVar[Any] = User
    slug, label = "spam", "Remove as a spammer"
    lookup = ""  # from the row to its player
    default_reason, in_bulk = "It posted spam.", True
    about = (
        "Its posts, threads, sheets, pictures and notifications go, and its name and email address "
        "are barred. It forfeits its fights, and its reports and claims are dropped. "
        "You can undo this from the player's page."
    )

    @classmethod
    def player_of(cls, row: Any) -> Any:
        return attrgetter(cls.lookup)(row) if cls.lookup else row

    @classmethod
    def applies(cls, row: Any) -> bool:
        player = cls.player_of(row)
        return bool(player and player.is_active and not player.is_moderator)

    @classmethod
    def each_once(cls, rows: list[Any]) -> list[Any]:
        return list({cls.player_of(row): row for row in rows}.values())

    def facts(self) -> dict[str, object]:
        return snapshots.facts([Root.of(self.player_of(self.row), spam.ASPECT)])

    def run(self, **data: Any) -> str:
        player = User.objects.get(pk=self.player_of(self.row).pk)
        spam.remove(moderator=self.moderator, player=player, **data)
        return reverse("admin:accounts_user_change", args=[player.pk])


class RemoveAuthor(RemoveSpammer):
    model, slug, label, lookup = Post, "spam", "Remove its author as a spammer", "author"


class RemoveStarter(RemoveSpammer):
    model, slug, label, lookup = Thread, "spam", RemoveAuthor.label, "author"


class RemoveReported(RemoveSpammer):
    model, slug, label = Case, "spam", "Remove the reported player as a spammer"

    @classmethod
    def player_of(cls, row: Case) -> User | None:
        if row.kind != Case.Kind.REPORT:
            return None
        return row.post.author if row.post else row.accused


class RestoreAccount(Tool):
    model, slug, label = User, "not-spam", "Undo the removal"
    default_reason = "It was not spam."

    @classmethod
    def applies(cls, row: User) -> bool:
        return row.status == User.Status.SPAM

    def facts(self) -> dict[str, object]:
        return snapshots.facts([Root.of(self.row, spam.ASPECT)])

    def run(self, **data: Any) -> None:
        spam.restore(moderator=self.moderator, player=self.row, **data)
