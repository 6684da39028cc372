"""Everything that waits on a player: the one source for the inbox, counts, banners and reminders.

It is read from the games, so reading never clears it.
"""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import reduce
from itertools import compress
from operator import or_
from typing import Any

from django.apps import apps
from django.contrib import admin
from django.db import transaction
from django.db.models import Exists, F
from django.urls import reverse

from accounts.admin_access import ModeratorsRead
from accounts.admin_site import QUEUE_LENGTH
from accounts.models import User
from board import access
from board.access import cases_for
from board.fights import games
from board.fights.games import Task
from board.models import Forum, Match, Notice
from board.models.threads import post_url
from board.notices.notifying import notify
from board.prepared import Blank, Prepared
from board.time import now

NO_DEADLINE = datetime.max.replace(tzinfo=UTC)
COLUMNS = {
    **{name: name for name in ("code", "timed", "match")},
    **{name: f"match__{name}" for name in ("game", "status", "deadline")},
    **{name: f"match__thread__{name}" for name in ("forum", "title", "post_count", "locked")},
    "members_only": "match__thread__forum__members_only",
    **{"name": "seat__name", "ordered": "seat__order__trigger"},
}
# Every page asks. A player with no prompts still has a row, which says whether to ask the games.
PROMPTS: Prepared[Any] = Prepared(
    lambda: User.objects.filter(pk=Blank("player")).values(
        **{name: F(f"prompts__{way}") for name, way in COLUMNS.items()},
        on_sheets=reduce(or_, (Exists(it) for g in games.every() for it in g.causes_of_tasks())),
    )
)


def waiting_on(player: User) -> list[Task]:
    """Soonest deadline first. Nothing waits on a suspended player, who can answer none of it."""
    if access.is_suspended(player):
        return []
    rows = PROMPTS(player=player.pk, now=now())
    tasks = _in_fights(player, [r for r in rows if r["code"] not in (None, r["ordered"])])
    if any(row["on_sheets"] for row in rows):
        tasks += [task for game in games.every() for task in game.tasks(player)]
    tasks += [*_cases(player), *_approvals(player)] if player.is_moderator else []
    return sorted(tasks, key=lambda task: task.deadline or NO_DEADLINE)


def _in_fights(player: User, prompts: list[dict[str, Any]]) -> list[Task]:
    private = {row["forum"] for row in prompts if row["members_only"]}
    closed = {pk for pk in private if not access.may_enter(player, Forum(pk=pk, members_only=True))}
    rows = [row for row in prompts if not row["locked"] and row["forum"] not in closed]
    proposed = [row for row in rows if row["status"] == Match.Status.PROPOSED]
    instead: dict[tuple[int, str], str] = {}
    for game in games.every():
        instead |= game.vet([(r["match"], r["code"]) for r in proposed if r["game"] == game.slug])
    tasks = [
        Task(
            game=row["game"],
            title=row["title"],
            who=row["name"] or "As narrator",
            prompt=games.wording(row["game"], code),
            url=post_url(row["match"], row["post_count"]),
            deadline=row["deadline"] if row["timed"] else None,
            match_id=row["match"],
            code=code,
        )
        for row in rows
        if (code := instead.get((row["match"], row["code"]), row["code"]))
        and not (row["deadline"] and row["deadline"] < now())  # the ticker is about to settle it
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
        tasks = [t for t in waiting_on(player) if t.match_id == match.pk and t.deadline]
        if tasks:
            owed = "; ".join(f"{task.prompt}: {task.who}" for task in tasks)
            words = f"Time is running out. {owed}, in “{match}”"
            notify([player], Notice.Kind.REMINDER, words, match.thread, tasks[0].deadline)
