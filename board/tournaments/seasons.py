"""Seasons, whose standings count the public fights that ended between two dates."""

from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from accounts.models import User
from board import jobs, roles, site_cache
from board.fights import games
from board.matchmaking import matchmakers
from board.models import Honour, Notification, Season, Seat
from board.notifications.notify import notify, withdraw
from board.referee import Refusal
from board.time import now

MOST_SHOWN = 50


class Standing(NamedTuple):
    sheet: Any
    won: int
    lost: int


def current() -> Season | None:
    today = now().date()
    return Season.objects.filter(first_day__lte=today, last_day__gte=today).first()


def for_showing(season: Season, game: str) -> list[Standing]:
    return site_cache.cached(("season", season.pk, game), lambda: standings(season, game))


def standings(season: Season, game: str) -> list[Standing]:
    """Rank by wins, then fewest losses. Fights between one player's own sheets are not counted."""
    matchmaker, field = matchmakers.every()[game], games.get(game).sheet_field
    rivals = Seat.objects.filter(fight=OuterRef("fight")).exclude(player=OuterRef("player"))
    seats = matchmaker.ranked_seats().filter(
        Exists(rivals.exclude(result="")) | Q(fight__is_mirrored=True),
        result__in=(Seat.Result.WON, Seat.Result.LOST),
        fight__ended_at__gte=season.starts_at,
        fight__ended_at__lt=season.ends_at,
    )
    counts = {it: Count("pk", filter=Q(result=it)) for it in ("won", "lost")}
    rows = seats.values(field).annotate(**counts).order_by("-won", "lost", field)[:MOST_SHOWN]
    sheets = matchmaker.model._default_manager.in_bulk([row[field] for row in rows])
    return [
        Standing(sheets[it[field]], it["won"], it["lost"]) for it in rows if it[field] in sheets
    ]


@transaction.atomic
def save(*, moderator: User, season: Season) -> Season:
    roles.check_moderator(moderator)
    if season.last_day < season.first_day:
        raise Refusal("Its last day cannot come before its first.")
    overlapping = Season.objects.filter(
        first_day__lte=season.last_day, last_day__gte=season.first_day
    )
    if other := overlapping.exclude(pk=season.pk or 0).first():
        raise Refusal(f"Some of those days belong to “{other}”.")
    season.due_at = now()
    season.save()
    site_cache.expire()
    return season


@transaction.atomic
def remove(*, moderator: User, season: Season) -> None:
    """Delete the season and its honours. Its fights are unchanged."""
    roles.check_moderator(moderator)
    Season.objects.select_for_update().filter(pk=season.pk).first()  # locked first, as in `award`
    withdraw(Notification.objects.filter(path=season.get_absolute_url()))
    _take_back(season.honours.all(), f"{moderator} has removed “{season}”")
    Season.objects.filter(pk=season.pk).delete()
    site_cache.expire()


def _take_back(honours: QuerySet[Honour], why: str) -> None:
    for honour in honours:
        honour.delete()
        if sheet := matchmakers.every()[honour.game].sheets().filter(pk=honour.sheet_id).first():
            words = f"{why}, so {sheet} loses its honour."
            notify([sheet.owner], Notification.Kind.NEWS, words, sheet)


def due() -> QuerySet[Season]:
    return Season.objects.filter(due_at__lte=now())


@jobs.register("wake_season")
def _make_due(day: str) -> None:
    Season.objects.filter(first_day__lte=day, last_day__gte=day).update(due_at=now())


@transaction.atomic
def award(season: Season) -> None:
    """Update the season's honours. Sheets that tie for first place each get one."""
    season = Season.objects.select_for_update().get(pk=season.pk)
    is_over = season.ends_at <= now()
    for game in matchmakers.every():
        table = standings(season, game) if is_over else []
        winners = [it.sheet for it in table if it.won and it[1:] == table[0][1:]]
        lost = season.honours.filter(game=game).exclude(sheet_id__in=[it.pk for it in winners])
        _take_back(lost, f"The result of “{season}” has changed")
        for sheet in winners:
            if season.honours.get_or_create(game=game, sheet_id=sheet.pk)[1]:
                words = f"{sheet} has won “{season}”."
                notify([sheet.owner], Notification.Kind.RESULT, words, season)
    season.due_at = None if is_over else season.ends_at
    season.save(update_fields=["due_at"])
