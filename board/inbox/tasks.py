"""Everything that waits on a player, for the inbox, the header's count, banners and reminders."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import compress

from django.apps import apps
from django.contrib import admin
from django.db import connection, transaction
from django.db.models import Exists
from django.urls import reverse

from accounts.admin_access import ModeratorsRead
from accounts.admin_site import QUEUE_LENGTH
from accounts.models import User
from board import access, stored_tasks
from board.access import cases_for
from board.fights import games
from board.fights.interfaces import Task
from board.models import Fight, FightTask, Notification
from board.models.threads import post_url
from board.notifications.notify import notify
from board.time import now

NO_DEADLINE = datetime.max.replace(tzinfo=UTC)
STORED_FOR = timedelta(days=1)
STORED_FOR_A_MODERATOR = timedelta(minutes=5)  # some of their queues fill as time passes
IN_FIGHTS = FightTask.objects.values_list(
    *("code", "timed", "fight", "fight__game", "fight__status", "fight__deadline"),
    *("fight__thread__title", "fight__thread__post_count", "fight__thread__locked"),
    *("fight__thread__forum", "fight__thread__forum__members_only"),
    *("seat__name", "seat__order__trigger"),
    named=True,
)
# Most players have none, and this query costs a tenth of that one.
HAS_TASKS = "SELECT 1 FROM board_fighttask WHERE player_id = %s LIMIT 1"
_had_tasks: set[int] = set()  # the players who had any when this process last looked


class PlayerTasks:
    """Each part is read when a page first asks for it. A suspended player can answer none."""

    def __init__(self, player: User) -> None:
        self.player, self.is_suspended = player, access.is_suspended(player)

    @cached_property
    def in_fights(self) -> list[Task]:
        return [] if self.is_suspended else _in_fights(self.player)

    @cached_property
    def outside_fights(self) -> list[Task]:
        """Worked out afresh unless none are stored, and stored if they have changed."""
        if self.is_suspended or (
            stored_tasks.load(self.player) == [] and not self.player.is_moderator
        ):
            return []
        player = self.player
        found = [task for game in games.every() for task in game.tasks.outside_fights(player)]
        found += [*_cases(player), *_approvals(player)] if player.is_moderator else []
        later = [task.starts_at for task in found if task.starts_at and task.starts_at > now()]
        tasks = [task for task in found if task.starts_at not in later]
        summary = [(task.label, task.fight_id) for task in tasks]
        if (stored := stored_tasks.load(player)) is None or list(map(tuple, stored)) != summary:
            until = now() + (STORED_FOR_A_MODERATOR if player.is_moderator else STORED_FOR)
            stored_tasks.save(player, summary, min([until, *later]))
        return tasks

    @cached_property
    def _stored(self) -> stored_tasks.Stored:
        stored = None if self.is_suspended else stored_tasks.load(self.player)
        if stored is None or "outside_fights" in vars(self):
            return [(task.label, task.fight_id) for task in self.outside_fights]
        return stored

    @property
    def count(self) -> int:
        return len(self.in_fights) + len(self._stored)

    @property
    def all(self) -> list[Task]:
        """Soonest deadline first."""
        tasks = self.in_fights + self.outside_fights
        return sorted(tasks, key=lambda task: task.deadline or NO_DEADLINE)

    @property
    def in_threads(self) -> list[Task]:
        """For a composer, which needs only their wording."""
        return self.in_fights + [
            Task(game="", title="", who="", label=label, url="", fight_id=thread_id)
            for label, thread_id in self._stored
            if thread_id
        ]


def _in_fights(player: User) -> list[Task]:
    if player.pk not in _had_tasks:
        with connection.cursor() as cursor:
            cursor.execute(HAS_TASKS, [player.pk])
            if not cursor.fetchone():
                return []
    fight_tasks = IN_FIGHTS.filter(player=player.pk)
    (_had_tasks.add if fight_tasks else _had_tasks.discard)(player.pk)
    is_any_private = any(row.fight__thread__forum__members_only for row in fight_tasks)
    closed = (
        set(access.closed_forums(player).values_list("pk", flat=True)) if is_any_private else ()
    )
    rows = [
        row
        for row in fight_tasks
        if not (row.fight__thread__locked or row.code == row.seat__order__trigger)
        and row.fight__thread__forum not in closed
        and not (row.fight__deadline and row.fight__deadline < now())  # it is about to be settled
    ]
    proposed = [row for row in rows if row.fight__status == Fight.Status.PROPOSED]
    instead: dict[tuple[int, str], str] = {}
    for game in games.every() if proposed else ():
        instead |= game.tasks.barred_tasks(
            [(r.fight, r.code) for r in proposed if r.fight__game == game.slug]
        )
    tasks = [
        Task(
            game=row.fight__game,
            title=row.fight__thread__title,
            who=row.seat__name or "As narrator",
            label=games.wording(row.fight__game, code),
            url=post_url(row.fight, row.fight__thread__post_count),
            deadline=row.fight__deadline if row.timed else None,
            fight_id=row.fight,
            code=code,
        )
        for row in rows
        if (code := instead.get((row.fight, row.code), row.code))
    ]
    return sorted(tasks, key=lambda task: (task.fight_id, task.code))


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
        for case in waiting
    ]


def _approvals(moderator: User) -> Iterator[Task]:
    """One query finds the queues that are not empty, which most are."""
    admins = map(admin.site.get_model_admin, filter(admin.site.is_registered, apps.get_models()))
    queues = [
        (each, heading, rows)
        for each in admins
        if isinstance(each, ModeratorsRead) and each.queues_hold_up_players
        for heading, rows in each.queues(moderator).items()
    ]
    have_rows = User.objects.values_list(*(Exists(rows) for *_, rows in queues))
    for model_admin, heading, rows in compress(queues, have_rows.get(pk=moderator.pk)):
        for row in rows[:QUEUE_LENGTH]:
            who, url = f"As {moderator.role.lower()}", model_admin.address_in_queue(row)
            yield Task(game="", title=str(row), who=who, label=heading, url=url)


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
