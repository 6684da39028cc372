"""Everything that waits on a player: the one source for the inbox, counts, banners and reminders.

It is read from the games, so reading never clears it.
"""

from dataclasses import dataclass
from datetime import UTC, datetime

from django.db.models import Exists, F, OuterRef, Q, QuerySet, TextField, Value
from django.db.models.functions import Concat
from django.http import HttpRequest
from django.urls import reverse

from accounts.models import User
from board import games, restrictions
from board.models import Case, Match, Prompt, Ruling
from board.models.threads import post_url
from board.prepared import Blank, Prepared
from board.time import now

NO_DEADLINE = datetime.max.replace(tzinfo=UTC)
READ_ALREADY = "broadside.waiting"
PROMPTS = Prepared(
    lambda: (
        Prompt.objects.filter(player=Blank("player"), match__thread__locked=False)
        .exclude(seat__order__trigger=F("code"), seat__order__isnull=False)
        .values_list(
            *("code", "timed", "seat__name", "match", "match__game", "match__status"),
            *("match__deadline", "match__thread__title", "match__thread__post_count"),
        )
    )
)


@dataclass(frozen=True, kw_only=True)
class Task:
    game: str
    title: str
    who: str
    prompt: str
    url: str
    deadline: datetime | None = None
    match_id: int | None = None
    code: str = ""


def waiting(request: HttpRequest) -> list[Task]:
    """Several parts of a page want this, so it is read once a request."""
    if READ_ALREADY not in request.META:
        player = getattr(request, "user", None)
        request.META[READ_ALREADY] = waiting_on(player) if isinstance(player, User) else []
    tasks: list[Task] = request.META[READ_ALREADY]
    return tasks


def read_again(request: HttpRequest) -> None:
    """For a request that has just changed what waits."""
    request.META.pop(READ_ALREADY, None)


def waiting_on(player: User) -> list[Task]:
    """Soonest deadline first. Nothing waits on a suspended player, who can answer none of it."""
    if restrictions.is_suspended(player):
        return []
    tasks = [*_in_fights(player), *(task for game in games.every() for task in game.tasks(player))]
    tasks += _cases(player) if player.is_moderator else []
    return sorted(tasks, key=lambda task: task.deadline or NO_DEADLINE)


def _in_fights(player: User) -> list[Task]:
    tasks: list[Task] = []
    proposed: dict[str, list[Task]] = {}
    for row in PROMPTS(player=player.pk):
        code, timed, name, match_id, game, status, deadline, title, post_count = row
        if deadline and deadline < now():
            continue  # the clock is about to settle it
        task = Task(
            game=game,
            title=title,
            who=name or "As narrator",
            prompt=games.wording(game, code),
            url=post_url(match_id, post_count),
            deadline=deadline if timed else None,
            match_id=match_id,
            code=code,
        )
        (proposed.setdefault(game, []) if status == Match.Status.PROPOSED else tasks).append(task)
    tasks += (task for game, some in proposed.items() for task in games.get(game).vet(some))
    return sorted(tasks, key=lambda task: (task.match_id, task.code))


def cases_for(moderator: User) -> QuerySet[Case]:
    """The open reports, disputes and appeals that this moderator may settle."""
    cases = Case.objects.filter(is_open=True)
    if moderator.is_governor:
        return cases
    is_above_or_own = Q(post__author__is_superuser=True) | Q(post__author=moderator)
    governors_word = Ruling.objects.filter(
        subject=Concat(
            Value("thread:"), OuterRef("post__thread"), Value(":"), output_field=TextField()
        ),
        role="Governor",
        at__gte=OuterRef("opened_at"),
    )
    return (
        cases.exclude(kind=Case.Kind.APPEAL)
        .exclude(Exists(governors_word), kind=Case.Kind.DISPUTE)
        .exclude(Q(kind=Case.Kind.REPORT) & is_above_or_own)
        .exclude(post__thread__in=moderator.seats.values("match"))
    )


def _cases(moderator: User) -> list[Task]:
    rows = cases_for(moderator).values_list(
        "pk", "kind", "post__thread__title", "appealed__summary"
    )
    return [
        Task(
            game="",
            title=title or ruling,
            who=f"As {moderator.role.lower()}",
            prompt=f"Settle the {kind}",
            url=reverse("admin:board_case_change", args=[pk]),
        )
        for pk, kind, title, ruling in rows
    ]
