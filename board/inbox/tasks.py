"""Everything that waits on a player, for the inbox, the header's count, banners and reminders."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import cast

from django.contrib import admin
from django.db import transaction
from django.urls import reverse

from accounts.admin_queues import QUEUE_LENGTH
from accounts.admin_site import ModerationSite
from accounts.models import User
from board import permissions, stored_tasks
from board.access import cases_for
from board.fights import games
from board.fights.interfaces import Task
from board.inbox import fight_tasks
from board.models import Fight, Notification
from board.notifications.notify import notify
from board.time import now

NO_DEADLINE = datetime.max.replace(tzinfo=UTC)
STORED_FOR = timedelta(days=1)
STORED_FOR_A_MODERATOR = timedelta(minutes=5)  # some of their queues fill as time passes
STORED_FIELDS = "game", "title", "who", "label", "url", "fight_id"  # only a fight sets deadlines


class PlayerTasks:
    """Each part is read when a page first asks for it. A suspended player can answer none."""

    def __init__(self, player: User) -> None:
        self.player, self.punishments = player, permissions.in_force(player)
        self.is_suspended = permissions.is_suspended(player, self.punishments)

    @cached_property
    def in_fights(self) -> list[Task]:
        return [] if self.is_suspended else fight_tasks.of(self.player)

    @cached_property
    def outside_fights(self) -> list[Task]:
        if self.is_suspended:
            return []
        stored = stored_tasks.load(self.player)
        return [Task(**it) for it in (_store(self.player) if stored is None else stored)]

    @property
    def count(self) -> int:
        return len(self.in_fights) + len(self.outside_fights)

    @property
    def all(self) -> list[Task]:
        """Soonest deadline first."""
        tasks = self.in_fights + self.outside_fights
        return sorted(tasks, key=lambda task: task.deadline or NO_DEADLINE)

    @property
    def in_threads(self) -> list[Task]:
        return self.in_fights + [it for it in self.outside_fights if it.fight_id]


def _store(player: User) -> stored_tasks.Stored:
    found = [task for game in games.every() for task in game.tasks.outside_fights(player)]
    found += [*_cases(player), *_approvals(player)] if player.is_moderator else []
    later = [task.starts_at for task in found if task.starts_at and task.starts_at > now()]
    tasks = [
        {name: getattr(task, name) for name in STORED_FIELDS}
        for task in found
        if task.starts_at not in later
    ]
    until = now() + (STORED_FOR_A_MODERATOR if player.is_moderator else STORED_FOR)
    stored_tasks.save(player, tasks, min([until, *later]))
    return tasks


def _cases(moderator: User) -> list[Task]:
    waiting = cases_for(moderator).select_related("post__thread", "appealed")
    return [
        Task(
            game="",
            title=str(case.post.thread if case.post else case.appealed or case.about),
            who=f"As {moderator.role.lower()}",
            label=f"Settle the {case.kind}",
            url=reverse("admin:board_case_change", args=[case.pk]),
        )
        for case in waiting[:QUEUE_LENGTH]
    ]


def _approvals(moderator: User) -> Iterator[Task]:
    who = f"As {moderator.role.lower()}"
    site = cast(ModerationSite, admin.site)
    for queue in site.waiting_queues(moderator, that_hold_up_players=True):
        for row, url in queue.links:
            yield Task(game="", title=str(row), who=who, label=queue.title, url=url)


@transaction.atomic
def remind(fight: Fight) -> None:
    """Clearing the time first means that two schedulers send one reminder."""
    due = Fight.objects.filter(pk=fight.pk, remind_at=fight.remind_at)
    if not due.update(remind_at=None) or fight.practice:
        return
    for player in User.objects.filter(fight_tasks__fight=fight).distinct():
        tasks = [t for t in PlayerTasks(player).in_fights if t.fight_id == fight.pk and t.deadline]
        if tasks:
            owed = "; ".join(f"{task.label}: {task.who}" for task in tasks)
            words = f"Time is running out. {owed}, in “{fight}”"
            notify([player], Notification.Kind.REMINDER, words, fight.thread, tasks[0].deadline)
