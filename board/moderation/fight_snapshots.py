"""Snapshots of a fight's position and of its clock."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet

from board.fights import games, lifecycle, log, outages, undo
from board.models import Fight, Thread
from board.moderation.snapshots import Change, Overturn, Snapshot
from board.records import Json
from board.referee import Refusal, counted
from board.time import now

GRACE = timedelta(hours=24)  # so that an overturn does not cause an immediate forfeit


def thread_facts(thread_id: int) -> dict[str, object]:
    thread = Thread.objects.get(pk=thread_id)
    facts: dict[str, object] = {
        "Forum": thread.forum,
        "Locked": thread.locked,
        "Pinned": thread.pinned,
    }
    if hasattr(thread, "fight"):
        fight, game = games.load(thread.fight), games.of(thread.fight)
        health = game.pages.health(fight.read_state()) if fight.state else {}
        hidden = game.pages.hidden_from(fight, None)  # a moderator may be one of the players
        health = {name: value for name, value in health.items() if name not in hidden}
        facts |= {
            "_entries": fight.entry_count,
            "The fight": fight.summary,
            "The clock": _describe_clock(fight),
            **{f"{game.health_name} of {name}": value for name, value in health.items()},
            **game.moderation.describe_sheets(fight),
        }
    return facts


def _describe_clock(fight: Fight) -> str:
    if fight.deadline is None:
        return "not running"
    return f"{counted(round((fight.deadline - now()).total_seconds() / 3600), 'hour')} left"


class FightSnapshot(Snapshot[Fight]):
    model, under, comes_first = Fight, {Fight: "pk"}, True

    def rows(self, **lookup: object) -> QuerySet[Fight]:
        """Lock the threads, since a fight is locked through its thread."""
        list(Thread.objects.select_for_update(no_key=True).filter(**lookup).values("pk"))
        return self.find(**lookup)

    def read(self, row: Fight) -> Json:
        seconds = None if row.time_left is None else row.time_left.total_seconds()
        return super().read(row) | {"time_left": seconds}


def _time_left(values: Json, at: datetime) -> timedelta | None:
    if values["deadline"]:
        return max(datetime.fromisoformat(values["deadline"]) - at, timedelta())
    return None if values["time_left"] is None else timedelta(seconds=values["time_left"])


def _with_grace(left: timedelta, since: datetime) -> datetime:
    return now() + min(GRACE, left + (now() - since))


class Position(FightSnapshot):
    code = "position"
    fields = ("last_move", "last_mover", "takeback", "status", "summary", "ended_at", "deadline")

    def read(self, row: Fight) -> Json:
        seats = row.seats.values_list("pk", "result", "offers_draw")
        return super().read(row) | {"seats": {str(pk): rest for pk, *rest in seats}}

    def describe(self, row: Fight) -> Mapping[str, object]:
        return thread_facts(row.pk)

    def is_back(self, change: Change) -> bool:
        was = change.was or {"status": Fight.Status.CALLED_OFF}
        place = {name: was[name] for name in ("status", "last_move") if name in was}
        return Fight.objects.filter(pk=change.pk, **place).exists()

    def unwind(self, change: Change, overturn: Overturn | None = None) -> None:
        with log.changing(Fight, change.pk) as fight:
            if overturn:
                overturn.fight_id = fight.pk
                _check_can_return(fight, change.was)
            lifecycle.reverse_result(fight)

    def remove(self, row: Fight, overturn: Overturn) -> None:
        with log.changing(Fight, row.pk) as fight:
            if fight.status != Fight.Status.CALLED_OFF:
                lifecycle.void(fight)

    def revert(self, row: Fight, change: Change, overturn: Overturn) -> None:
        """Restore the position. Rewards are not recomputed: the sheets have their own snapshots."""
        was, ruled_at = dict(change.was), overturn.made_at
        with log.changing(Fight, row.pk) as fight:
            later = fight.moves().filter(number__gt=change.left["last_move"], player__isnull=False)
            if turns := later.count():
                overturn.notes.append(f"This also undoes {counted(turns, 'turn')} played since.")
            if fight.last_move != was["last_move"]:
                undo.rewind(fight, was["last_move"])
            for seat in games.of(fight).rules.seats(fight):
                seat.result, seat.offers_draw = was["seats"].get(str(seat.pk), ("", False))
                seat.save(update_fields=["result", "offers_draw"])
            kept = {name: was[name] for name in self.fields if name != "deadline"}
            for name, value in self.as_python(kept).items():
                setattr(fight, name, value)
            deadline = None
            if (left := _time_left(was, ruled_at)) is not None:
                deadline = max(now() + left, _with_grace(left, ruled_at))
            undo.resume_clock(fight, deadline)


def _check_can_return(fight: Fight, was: Any) -> None:
    if was and was["status"] == Fight.Status.PROPOSED and fight.opening:
        raise Refusal("The fight has started since. You can void it instead.")
    if was and was["status"] in Fight.OPEN and (why := lifecycle.why_no_reopening(fight)):
        raise Refusal(
            f"{why} So this fight cannot be reopened. "
            "If a newer fight is in the way, void that one first."
        )


class Clock(FightSnapshot):
    code, aspect = "clock", "clock"
    fields = ("last_move", "deadline")

    def describe(self, row: Fight) -> Mapping[str, object]:
        return {f"The clock in “{row}”": _describe_clock(row)}

    def revert(self, row: Fight, change: Change, overturn: Overturn) -> None:
        was, ruled_at = change.was, overturn.made_at
        left = _time_left(was, ruled_at)
        with log.changing(Fight, row.pk) as fight:
            given = outages.given_since(fight, ruled_at)
            is_as_left = self.read(fight) == change.left
            if given and fight.deadline:
                is_as_left = fight.deadline - given == self.as_python(change.left)["deadline"]
            if not is_as_left or left is None:
                overturn.notes.append(f"The clock in “{fight}” has moved on, and stays as it is.")
                return
            left += given
            deadline = max(ruled_at + left, _with_grace(left, ruled_at))
            if fight.deadline and fight.deadline > ruled_at + left:
                deadline = min(deadline, fight.deadline)
            if fight.last_move == was["last_move"]:
                games.of(fight).clock.set_deadline(fight, deadline)
            else:  # this game's rules record the time, so the extension was a move
                undo.rewind(fight, was["last_move"], only_time=True)
                undo.resume_clock(fight, deadline)
