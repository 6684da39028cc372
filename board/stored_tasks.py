"""A player's tasks outside fights, kept on their row because every page counts them.

Working them out takes a dozen queries. Whatever may change them calls `expire`, and the player's
next page stores them again. A fight's own tasks are rows, which `fights.tasks` keeps.
"""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db.models import Q

from accounts.models import User, moderators
from board import jobs, site_cache
from board.locks import unless_busy
from board.models import Member
from board.time import now

Stored = list[dict[str, Any]]  # the fields of each task


def load(player: User) -> Stored | None:
    is_fresh = player.tasks_expire_at and player.tasks_expire_at > now()
    return player.stored_tasks if is_fresh else None


def save(player: User, tasks: Stored, until: datetime) -> None:
    """Does nothing if they have expired again since this player's row was read."""
    unchanged = User.objects.filter(pk=player.pk, tasks_expire_at=player.tasks_expire_at)
    with unless_busy():
        unchanged.update(stored_tasks=tasks, tasks_expire_at=until)


def expire(player_ids: Iterable[int | None] = (), forum_id: int | None = None) -> None:
    """Expires the tasks of these players, the forum's members and the moderators.

    It runs after the commit, so that the caller's transaction locks no player's row.
    """
    jobs.after_commit("expire_tasks", players=list(filter(None, player_ids)), forum=forum_id)


def expire_all() -> None:
    jobs.after_commit("expire_tasks", players=None, forum=None)


@jobs.register("expire_tasks")
def _expire(players: list[int] | None, forum: int | None) -> None:
    rows = User.objects.all()
    if players is not None:
        members = Member.objects.filter(forum=forum or 0).values_list("player", flat=True)
        rows = rows.filter(Q(pk__in=[*players, *members]) | Q(pk__in=moderators()))
    rows.update(stored_tasks=None, tasks_expire_at=now())
    site_cache.change_version()
