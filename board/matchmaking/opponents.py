"""Finding available opponents, with the closest match first."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from operator import attrgetter
from typing import Any

from django.db.models import Q
from django.http import HttpRequest, HttpResponse

from accounts.middleware import Handler, reader_of
from accounts.models import User
from board import blocking
from board.locks import unless_busy
from board.matchmaking.matchmakers import Matchmaker, Opponent
from board.time import now

ACTIVE_FOR = timedelta(days=14)
MOST_SHOWN = 8
MOST_LOPSIDED = 3


def nearest(matchmaker: Matchmaker[Any], own: Any) -> Sequence[Any]:
    """A shortlist of the sheets that are free to fight this one."""
    since = (now() - ACTIVE_FOR).date()
    is_unpunished = Q(owner__punished_until=None) | Q(owner__punished_until__lt=now())
    is_willing = Q(owner__is_listed=True, owner__is_active=True, owner__seen_on__gte=since)
    busy = matchmaker.seats_in_its_fights(own).values(matchmaker.sheet_field)
    others = matchmaker.sheets().filter(is_unpunished, is_willing).exclude(owner=own.owner_id)
    others = others.filter(owner__status__in=User.ADMITTED)
    others = others.exclude(owner__in=blocking.either_way(own.owner))
    return matchmaker.nearest(own, others.exclude(pk__in=busy))


def best(shortlist: Iterable[Opponent]) -> list[Opponent]:
    found = sorted(shortlist, key=attrgetter("distance"))
    return found[: min(MOST_SHOWN, sum(each.is_close for each in found) + MOST_LOPSIDED)]


def record_visit(get_response: Handler) -> Handler:
    """Middleware that stores the date of a player's last visit. It writes once a day."""

    def middleware(request: HttpRequest) -> HttpResponse:
        player, today = reader_of(request), now().date()
        if isinstance(player, User) and player.seen_on < today:
            with unless_busy():
                User.objects.filter(pk=player.pk).update(seen_on=today)
        return get_response(request)

    return middleware
