"""Activity figures for the moderators' front page. Practice fights are not counted."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from accounts.models import User, members
from board.models import Entry, Fight, Post, Seat
from board.time import now

WEEKS = 8
NEW_FOR = timedelta(days=30)
MOST_NEWCOMERS = 15
FORFEITS = ("timeout", "forfeit", "ignored", "remove")  # move types that mean a forfeit


@dataclass(frozen=True)
class Week:
    began: datetime
    active: int
    begun: int
    finished: int
    forfeited: int


def weeks() -> list[Week]:
    """Return weeks starting on Monday, newest first. A player is active if they post or move."""
    today = timezone.localdate(now())
    monday = timezone.make_aware(datetime.combine(today - timedelta(today.weekday()), time()))
    starts = [monday - timedelta(weeks=back) for back in range(WEEKS)]

    def weekly(rows: QuerySet[Post] | QuerySet[Fight], when: str, what: str = "pk") -> list[int]:
        spans = (Q(**{f"{when}__gte": it, f"{when}__lt": it + timedelta(weeks=1)}) for it in starts)
        counts = {f"week{n}": Count(what, filter=it, distinct=True) for n, it in enumerate(spans)}
        return list(rows.filter(**{f"{when}__gte": starts[-1]}).aggregate(**counts).values())

    by_players = Post.objects.filter(by_order=False, author__is_active=True)
    fights = Fight.objects.filter(practice=False, opening__isnull=False)
    fights = fights.filter(Q(ended_at=None) | Q(ended_at__gte=starts[-1]))
    steps = Entry.objects.filter(fight=OuterRef("pk"), state__isnull=False).order_by("number")
    last = steps.filter(number=OuterRef("last_move"), player=None, move__type__in=FORFEITS)
    over = fights.filter(Exists(Seat.objects.filter(fight=OuterRef("pk")).exclude(result="")))
    began = list(filter(None, fights.values_list(Subquery(steps.values("at")[:1]), flat=True)))
    columns = (
        weekly(by_players, "created_at", "author"),
        [sum(it <= at < it + timedelta(weeks=1) for at in began) for it in starts],
        weekly(over, "ended_at"),
        weekly(over.filter(Exists(last)), "ended_at"),
    )
    return [Week(*figures) for figures in zip(starts, *columns, strict=True)]


def newcomers_with_no_opponent() -> QuerySet[User]:
    fought = Seat.objects.filter(
        player=OuterRef("pk"), accepted=True, fight__practice=False, fight__opening__isnull=False
    )
    players = members().filter(is_staff=False, is_superuser=False)
    return players.filter(~Exists(fought), date_joined__gte=now() - NEW_FOR).order_by("-pk")
