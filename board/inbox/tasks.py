"""Everything that waits on a player, for the inbox, the header's count, banners and reminders."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import compress

from django.apps import apps
from django.contrib import admin
from django.db import transaction
from django.db.models import Exists
from django.urls import reverse

from accounts.admin_access import ModeratorsRead
from accounts.admin_site import QUEUE_LENGTH
from accounts.models import User
from board import access, stored_tasks
from board.access import cases_for
from board.fights import games
from board.fights.interfaces import Task
from board.models import Match, Notice, Prompt
from board.models.threads import post_url
from board.notifications.notify import notify
from board.time import now

NO_DEADLINE = datetime.max.replace(tzinfo=UTC)
STORED_FOR = timedelta(days=1)
STORED_FOR_A_MODERATOR = timedelta(minutes=5)  # some of their queues fill as time passes


class PlayerTasks:
    """Each part is read when a page first asks for it. A suspended player can answer none."""

    def __init__(self, player: User) -> None:
        self.player, self.is_suspended = player, access.is_suspended(player)

    @cached_property
    def in_fights(self) -> list[Task]:
        return [] if self.is_suspended else _in_fights(self.player)

    @cached_property
    def outside_fights(self) -> list[Task]:
        """Worked out afresh, and stored if they have changed."""
        if self.is_suspended:
            return []
        player = self.player
        found = [task for game in games.every() for task in game.tasks.outside_fights(player)]
        found += [*_cases(player), *_approvals(player)] if player.is_moderator else []
        later = [task.starts_at for task in found if task.starts_at and task.starts_at > now()]
        tasks = [task for task in found if task.starts_at not in later]
        summary = [(task.prompt, task.match_id) for task in tasks]
        if (stored := stored_tasks.load(player)) is None or list(map(tuple, stored)) != summary:
            until = now() + (STORED_FOR_A_MODERATOR if player.is_moderator else STORED_FOR)
            stored_tasks.save(player, summary, min([until, *later]))
        return tasks

    @cached_property
    def _stored(self) -> stored_tasks.Stored:
        stored = None if self.is_suspended else stored_tasks.load(self.player)
        if stored is None or "outside_fights" in vars(self):
            return [(task.prompt, task.match_id) for task in self.outside_fights]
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
            Task(game="", title="", who="", prompt=prompt, url="", match_id=thread_id)
            for prompt, thread_id in self._stored
            if thread_id
        ]


def waiting_on(player: User) -> list[Task]:
    return PlayerTasks(player).all


def _in_fights(player: User) -> list[Task]:
    # Most players have none, and this query costs a third of the next.
    if not Prompt.objects.filter(player=player.pk).exists():
        return []
    prompts = Prompt.objects.filter(player=player.pk).values_list(
        *("code", "timed", "match", "match__game", "match__status", "match__deadline"),
        *("match__thread__title", "match__thread__post_count", "match__thread__locked"),
        *("match__thread__forum", "match__thread__forum__members_only"),
        *("seat__name", "seat__order__trigger"),
        named=True,
    )
    is_any_private = any(row.match__thread__forum__members_only for row in prompts)
    closed = (
        set(access.closed_forums(player).values_list("pk", flat=True)) if is_any_private else ()
    )
    rows = [
        row
        for row in prompts
        if not (row.match__thread__locked or row.code == row.seat__order__trigger)
        and row.match__thread__forum not in closed
        and not (row.match__deadline and row.match__deadline < now())  # it is about to be settled
    ]
    proposed = [row for row in rows if row.match__status == Match.Status.PROPOSED]
    instead: dict[tuple[int, str], str] = {}
    for game in games.every():
        instead |= game.tasks.vet(
            [(r.match, r.code) for r in proposed if r.match__game == game.slug]
        )
    tasks = [
        Task(
            game=row.match__game,
            title=row.match__thread__title,
            who=row.seat__name or "As narrator",
            prompt=games.wording(row.match__game, code),
            url=post_url(row.match, row.match__thread__post_count),
            deadline=row.match__deadline if row.timed else None,
            match_id=row.match,
            code=code,
        )
        for row in rows
        if (code := instead.get((row.match, row.code), row.code))
    ]
    return sorted(tasks, key=lambda task: (task.match_id, task.code))


def _cases(moderator: User) -> list[Task]:
    waiting = cases_for(moderator).select_related("post__thread", "appealed")
    return [
        Task(
            game="",
            title=str(case.post.thread if case.post else case.appealed or case.about),
            who=f"As {moderator.role.lower()}",
            prompt=f"Settle the {case.kind}",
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
            yield Task(game="", title=str(row), who=who, prompt=heading, url=url)


@transaction.atomic
def remind(match: Match) -> None:
    """Clearing the time first means that two tickers send one reminder."""
    due = Match.objects.filter(pk=match.pk, remind_at=match.remind_at)
    if not due.update(remind_at=None) or match.practice:
        return
    for player in User.objects.filter(prompts__match=match).distinct():
        tasks = [t for t in PlayerTasks(player).in_fights if t.match_id == match.pk and t.deadline]
        if tasks:
            owed = "; ".join(f"{task.prompt}: {task.who}" for task in tasks)
            words = f"Time is running out. {owed}, in “{match}”"
            notify([player], Notice.Kind.REMINDER, words, match.thread, tasks[0].deadline)
