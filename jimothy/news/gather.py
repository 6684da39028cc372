"""Gathers the news of a span of time. It has only what a visitor may read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import starmap
from statistics import fmean
from typing import NamedTuple

from django.db.models import Q, QuerySet, Sum
from django.urls import reverse

from accounts.addresses import url
from board import access
from board.embeds.standings import Row, Table
from board.matchmaking import matchmakers
from board.models import Fight, Season, Seat, Tournament
from board.models.threads import thread_url
from board.records import Json
from board.referee import counted
from board.time import now
from board.tournaments import display, seasons
from board.tournaments.state import State
from jimothy.models import Belligerent, LevelChange, Nation, Region

WEEK = timedelta(days=7)
MOST_LINES, MOST_TABLES, MOST_ROWS = 50, 4, 10
UPSET = 1  # the winners' levels were more than this below the losers', on average


class Name(NamedTuple):
    """A nation's name, which each form of the news shows in its own way."""

    text: str
    url: str


class Line(NamedTuple):
    parts: Sequence[str | Name]
    url: str = ""  # of its war

    def __str__(self) -> str:
        return "".join(part if isinstance(part, str) else part.text for part in self.parts)


class Section(NamedTuple):
    heading: str
    lines: list[Line]
    more: int  # how many are left out


@dataclass(frozen=True)
class News:
    title: str
    path: str
    first_day: date
    last_day: date
    sections: list[Section]
    tables: list[tuple[Table, str]]  # each with the address of its page

    @property
    def days(self) -> str:
        first, last = self.first_day, self.last_day
        year = f" {first.year}" if first.year != last.year else ""
        return f"{first.day} {first:%B}{year} to {last.day} {last:%B %Y}"


def of_a_week(region: Region, last_day: date) -> News:
    """The seven days, in UTC, that end with `last_day`."""
    until = datetime.combine(last_day + timedelta(days=1), time(), UTC)
    nations = Nation.objects.filter(region=region)
    entered = Q(forum__game="jimothy", entrants__sheet_id__in=nations.values("pk"))
    path = reverse("jimothy:news", args=[region.slug])
    return News(
        f"The week in {region}",
        path if until > now() else f"{path}?until={last_day}",
        (until - WEEK).date(),
        last_day,
        _sections(nations, until - WEEK, until),
        _tournaments(entered, until - WEEK, until),
    )


def of_a_season(season: Season) -> News:
    span, tables = (season.starts_at, season.ends_at), []
    for game in matchmakers.every():
        standings = enumerate(seasons.standings(season, game)[:MOST_ROWS], start=1)
        if rows := [Row(str(place), it.sheet.name, it[1:]) for place, it in standings]:
            table = Table(f"{game.title()} standings", ("Won", "Lost"), rows, game == "jimothy")
            tables.append((table, season.get_absolute_url()))
    return News(
        f"The news of {season}",
        reverse("jimothy:season_news", args=[season.pk]),
        season.first_day,
        season.last_day,
        _sections(Nation.objects.all(), *span),
        tables + _tournaments(Q(), *span),
    )


class Fighter(NamedTuple):
    name: str
    sheet_url: str
    side: int
    result: str


def _sections(nations: QuerySet[Nation], since: datetime, until: datetime) -> list[Section]:
    """Running wars and stakes are as they stand now, so the news of a past time has neither."""
    seats = Belligerent.objects.filter(nation__in=nations, fight__practice=False)
    wars = access.readable(None, Fight.objects.all())
    ended = wars.filter(
        pk__in=seats.exclude(result="").values("fight"), ended_at__gte=since, ended_at__lt=until
    )
    openings = dict(ended.order_by("-ended_at", "pk").values_list("pk", "opening__nations"))
    fighters = _fighters_in(ended)
    found = {
        "Results": (_result(pk, fighters[pk]) for pk in openings if fighters[pk]),
        "Upsets": filter(None, (_upset(pk, fighters[pk], it) for pk, it in openings.items())),
        "Level changes": _level_changes(nations, since, until),
    }
    if _is_current(since, until):
        running = wars.filter(pk__in=seats.values("fight"), status=Fight.Status.RUNNING)
        owed = access.readable(None, seats.filter(debt=Belligerent.Debt.OWED))
        found["Wars under way"] = starmap(_running, _fighters_in(running).items())
        found["Stakes owed"] = map(_debt, owed.select_related("fight__war").order_by("pk"))
    every = ((heading, list(lines)) for heading, lines in found.items())
    return [
        Section(heading, lines[:MOST_LINES], len(lines[MOST_LINES:]))
        for heading, lines in every
        if lines
    ]


def _fighters_in(wars: QuerySet[Fight]) -> defaultdict[int, list[Fighter]]:
    """By war. A season can have thousands, so they are not loaded as models."""
    seats, fighters = Seat.objects.filter(fight__in=wars).order_by("fight", "pk"), defaultdict(list)
    for war_id, *fields in seats.values_list("fight", *Fighter._fields):
        fighters[war_id].append(Fighter(*fields))
    return fighters


def _is_current(since: datetime, until: datetime) -> bool:
    """A day's grace, so that Monday's news of last week is current."""
    return since <= now() < until + timedelta(days=1)


def _names(seats: Iterable[Seat | Fighter]) -> Iterator[str | Name]:
    *rest, last = (Name(seat.name, seat.sheet_url) for seat in seats)
    for place, name in enumerate(rest, start=1):
        yield from (name, " and " if place == len(rest) else ", ")
    yield last


def _winners_and_losers(fighters: list[Fighter]) -> tuple[list[Fighter], list[Fighter]]:
    winners = [each for each in fighters if each.result == Seat.Result.WON]
    return winners, [each for each in fighters if each not in winners]


def _result(war_id: int, fighters: list[Fighter]) -> Line:
    winners, losers = _winners_and_losers(fighters)
    if not winners:
        return Line([*_names(losers), " made peace."], thread_url(war_id))
    return Line([*_names(winners), " beat ", *_names(losers), "."], thread_url(war_id))


def _upset(war_id: int, fighters: list[Fighter], at_the_start: list[Json]) -> Line | None:
    winners, losers = _winners_and_losers(fighters)
    levels = {each["name"]: each["level"] for each in at_the_start}
    if not winners:
        return None
    low, high = (fmean(levels[seat.name] for seat in side) for side in (winners, losers))
    if high - low <= UPSET:
        return None
    parts = [*_names(winners), f", at level {low:.3g}, beat ", *_names(losers)]
    return Line([*parts, f", at level {high:.3g}."], thread_url(war_id))


def _level_changes(nations: QuerySet[Nation], since: datetime, until: datetime) -> Iterator[Line]:
    """What wars have changed. A level that was brought from elsewhere is no news."""
    lines = LevelChange.objects.filter(nation__in=nations, at__gte=since, at__lt=until)
    lines = access.readable(None, lines.exclude(war=None), "war")
    level_after = dict(lines.order_by("pk").values_list("nation", "level_after"))
    totals = lines.values_list("nation", "nation__name", "nation__slug").annotate(by=Sum("levels"))
    for pk, name, slug, by in totals.exclude(by=0).order_by("-by", "nation__slug"):
        how = f" {'rose' if by > 0 else 'fell'} {counted(abs(by), 'level')}, to {level_after[pk]}."
        yield Line([Name(name, url("jimothy:nation", slug)), how])


def _running(war_id: int, seats: list[Fighter]) -> Line:
    first, *others = seats
    ours = [seat for seat in seats if seat.side == first.side]
    enemies = [seat for seat in others if seat.side != first.side]
    return Line([*_names(ours), " against ", *_names(enemies), "."], thread_url(war_id))


def _debt(debtor: Belligerent) -> Line:
    parts = [*_names([debtor]), f" owes: “{debtor.fight.war.stakes}”"]
    return Line(parts, thread_url(debtor.fight_id))


def _tournaments(which: Q, since: datetime, until: datetime) -> list[tuple[Table, str]]:
    """Those with a fight that ended in that time, and any that is under way if it is now."""
    fought = Fight.objects.filter(ended_at__gte=since, ended_at__lt=until).exclude(tournament=None)
    is_news = Q(pk__in=fought.values("tournament"))
    if _is_current(since, until):
        is_news |= Q(status=Tournament.Status.RUNNING)
    found = access.readable(None, Tournament.objects.filter(which, is_news)).distinct()
    tables = ((display.table(State(it)), it) for it in found.select_related("forum")[:MOST_TABLES])
    return [
        (replace(table, rows=table.rows[:MOST_ROWS]), it.get_absolute_url()) for table, it in tables
    ]
