"""A fight's position and its clock, as parts that a ruling can change."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet

from board.fights import downtime, games, lifecycle, log, undo
from board.models import Match, Thread
from board.moderation.snapshots import Change, Overturn, Part
from board.records import Json
from board.referee import Refusal, counted
from board.time import now

GRACE = timedelta(hours=24)  # so that an overturn never springs a forfeit on anyone


def thread_facts(thread_id: int) -> dict[str, object]:
    thread = Thread.objects.get(pk=thread_id)
    facts: dict[str, object] = {
        "Forum": thread.forum,
        "Locked": thread.locked,
        "Pinned": thread.pinned,
    }
    if hasattr(thread, "match"):
        match, game = games.load(thread.match), games.of(thread.match)
        health = game.pages.health(match.read_state()) if match.state else {}
        facts |= {
            "_entries": match.entry_count,
            "The fight": match.summary,
            "The clock": _clock_in_words(match),
            **{f"{game.health_name} of {name}": value for name, value in health.items()},
            **game.moderation.describe_sheets(match),
        }
    return facts


def _clock_in_words(match: Match) -> str:
    if match.deadline is None:
        return "not running"
    return f"{counted(round((match.deadline - now()).total_seconds() / 3600), 'hour')} left"


class OfAFight(Part[Match]):
    model, under, comes_first = Match, {Match: "pk"}, True

    def rows(self, **lookup: object) -> QuerySet[Match]:
        """A fight's lock is its thread's."""
        list(Thread.objects.select_for_update(no_key=True).filter(**lookup).values("pk"))
        return self.find(**lookup)

    def read(self, row: Match) -> Json:
        seconds = None if row.time_left is None else row.time_left.total_seconds()
        return super().read(row) | {"time_left": seconds}


def _time_left(values: Json, at: datetime) -> timedelta | None:
    if values["deadline"]:
        return max(datetime.fromisoformat(values["deadline"]) - at, timedelta())
    return None if values["time_left"] is None else timedelta(seconds=values["time_left"])


def _with_grace(left: timedelta, since: datetime) -> datetime:
    return now() + min(GRACE, left + (now() - since))


class Position(OfAFight):
    code = "position"
    fields = ("last_move", "last_mover", "takeback", "status", "summary", "ended_at", "deadline")

    def read(self, row: Match) -> Json:
        seats = row.seats.values_list("pk", "result", "offers_draw")
        return super().read(row) | {"seats": {str(pk): rest for pk, *rest in seats}}

    def describe(self, row: Match) -> Mapping[str, object]:
        return thread_facts(row.pk)

    def is_back(self, change: Change) -> bool:
        was = change.was or {"status": Match.Status.CALLED_OFF}
        place = {name: was[name] for name in ("status", "last_move") if name in was}
        return Match.objects.filter(pk=change.pk, **place).exists()

    def unwind(self, change: Change, overturn: Overturn | None = None) -> None:
        with log.changing(Match, change.pk) as match:
            if overturn:
                overturn.fight_id = match.pk
                _check_can_return(match, change.was)
            lifecycle.reverse_result(match)

    def remove(self, row: Match, overturn: Overturn) -> None:
        with log.changing(Match, row.pk) as match:
            if match.status != Match.Status.CALLED_OFF:
                lifecycle.void(match)

    def revert(self, row: Match, change: Change, overturn: Overturn) -> None:
        """Its result is not worked out again: the sheets have been put back as they were."""
        was, ruled_at = dict(change.was), overturn.made_at
        with log.changing(Match, row.pk) as match:
            later = match.moves().filter(number__gt=change.left["last_move"], player__isnull=False)
            if turns := later.count():
                overturn.notes.append(f"This also undoes {counted(turns, 'turn')} played since.")
            if match.last_move != was["last_move"]:
                undo.rewind(match, was["last_move"])
            for seat in games.of(match).rules.seats(match):
                seat.result, seat.offers_draw = was["seats"].get(str(seat.pk), ("", False))
                seat.save(update_fields=["result", "offers_draw"])
            kept = {name: was[name] for name in self.fields if name != "deadline"}
            for name, value in self.as_python(kept).items():
                setattr(match, name, value)
            deadline = None
            if (left := _time_left(was, ruled_at)) is not None:
                deadline = max(now() + left, _with_grace(left, ruled_at))
            undo.carry_on(match, deadline)


def _check_can_return(match: Match, was: Any) -> None:
    if was and was["status"] == Match.Status.PROPOSED and match.opening:
        raise Refusal("The fight has started since. You can void it instead.")
    if was and was["status"] in Match.OPEN and (why := lifecycle.why_no_reopening(match)):
        raise Refusal(
            f"{why} So this fight cannot be reopened. "
            "If a newer fight is in the way, void that one first."
        )


class Clock(OfAFight):
    code, aspect = "clock", "clock"
    fields = ("last_move", "deadline")

    def describe(self, row: Match) -> Mapping[str, object]:
        return {f"The clock in “{row}”": _clock_in_words(row)}

    def revert(self, row: Match, change: Change, overturn: Overturn) -> None:
        was, ruled_at = change.was, overturn.made_at
        left = _time_left(was, ruled_at)
        with log.changing(Match, row.pk) as match:
            given = downtime.given_since(match, ruled_at)
            is_as_left = self.read(match) == change.left
            if given and match.deadline:
                is_as_left = match.deadline - given == self.as_python(change.left)["deadline"]
            if not is_as_left or left is None:
                overturn.notes.append(f"The clock in “{match}” has moved on, and stays as it is.")
                return
            left += given
            deadline = max(ruled_at + left, _with_grace(left, ruled_at))
            if match.deadline and match.deadline > ruled_at + left:
                deadline = min(deadline, match.deadline)
            if match.last_move == was["last_move"]:
                games.of(match).clock.set_deadline(match, deadline)
            else:  # the game's rules keep its time, so the gift was a move
                undo.rewind(match, was["last_move"], only_time=True)
                undo.carry_on(match, deadline)
