"""A player's tasks in fights. Every page counts them, so the queries are written as SQL."""

from datetime import UTC, datetime
from typing import NamedTuple

from accounts.models import User
from board import access, sql
from board.fights import games
from board.fights.interfaces import Task
from board.models import Fight, Forum
from board.models.threads import post_url
from board.time import now

# A standing order answers the task that triggers it. PostgreSQL plans subqueries faster than joins.
WAITING = """
    SELECT task.code, task.timed, fight.thread_id, fight.game, fight.status, fight.deadline,
        thread.title, thread.post_count, thread.forum_id,
        (SELECT members_only FROM board_forum WHERE id = thread.forum_id),
        (SELECT name FROM board_seat WHERE id = task.seat_id)
    FROM board_fighttask task
    JOIN board_fight fight ON fight.thread_id = task.fight_id
    JOIN board_thread thread ON thread.id = task.fight_id
    WHERE task.player_id = %s AND NOT thread.locked AND task.code <> COALESCE(
        (SELECT "trigger" FROM board_order WHERE seat_id = task.seat_id), ''
    )
"""
FORUM_IDS = Forum.objects.values_list("pk", flat=True)


class Row(NamedTuple):
    code: str
    is_timed: bool
    fight_id: int
    game: str
    status: str
    stored_deadline: datetime | None  # in UTC, which SQLite does not say
    title: str
    post_count: int
    forum_id: int
    is_members_only: bool
    seat_name: str | None

    @property
    def deadline(self) -> datetime | None:
        return self.stored_deadline and self.stored_deadline.replace(tzinfo=UTC)


def of(player: User) -> list[Task]:
    rows = _rows(player)
    is_any_private = any(row.is_members_only for row in rows)
    closed = set(FORUM_IDS.filter(pk__in=access.closed_forums(player))) if is_any_private else ()
    rows = [
        row
        for row in rows
        if row.forum_id not in closed
        and not (row.deadline and row.deadline < now())  # it is about to be settled
    ]
    proposed = [row for row in rows if row.status == Fight.Status.PROPOSED]
    instead: dict[tuple[int, str], str] = {}
    for game in games.every() if proposed else ():
        its_own = [(row.fight_id, row.code) for row in proposed if row.game == game.slug]
        instead |= game.tasks.barred_tasks(its_own)
    tasks = [
        Task(
            game=row.game,
            title=row.title,
            who=row.seat_name or "As narrator",
            label=games.wording(row.game, code),
            url=post_url(row.fight_id, row.post_count),
            deadline=row.deadline if row.is_timed else None,
            fight_id=row.fight_id,
            code=code,
        )
        for row in rows
        if (code := instead.get((row.fight_id, row.code), row.code))
    ]
    return sorted(tasks, key=lambda task: (task.fight_id, task.code))


def _rows(player: User) -> list[Row]:
    if not player.may_have_fight_tasks:
        return []
    return [Row(*each) for each in sql.rows(WAITING, [player.pk])]
