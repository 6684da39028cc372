from typing import Any

from django import forms

from board import games
from board.admin.tools import Tool
from board.models import Match, Thread
from board.referee import counted
from board.services import overruling, posts
from board.time import now

MOVES_OFFERED = 200


def thread_facts(thread_id: int) -> dict[str, object]:
    thread = posts.lock(thread_id)
    facts: dict[str, object] = {
        "Forum": thread.forum,
        "Locked": thread.locked,
        "Pinned": thread.pinned,
    }
    if hasattr(thread, "match"):
        match, game = games.load(thread.match), games.get(thread.match.game)
        hours = round((match.deadline - now()).total_seconds() / 3600) if match.deadline else None
        health = game.health(match.state) if match.state else {}
        facts |= {
            "_entries": match.entry_count,
            "The fight": match.summary,
            "The clock": "not running" if hours is None else f"{counted(hours, 'hour')} left",
            **{f"{game.health_name} of {name}": value for name, value in health.items()},
            **game.overrule.sheets(match),
        }
    return facts


class ThreadTool(Tool):
    model = Thread

    def facts(self) -> dict[str, object]:
        return thread_facts(self.row.pk)


class FightTool(ThreadTool):
    stages: tuple[str, ...] = (Match.Status.RUNNING,)
    service: Any

    @classmethod
    def applies(cls, row: Thread) -> bool:
        return hasattr(row, "match") and row.match.status in cls.stages

    def run(self, **data: Any) -> None:
        type(self).service(moderator=self.moderator, match=self.row.match, **data)

    def prepare(self) -> None:
        if "name" in self.fields:
            names = games.get(self.row.match.game).health(self.row.match.state)
            self.fields["name"] = forms.ChoiceField(label="Fighter", choices={n: n for n in names})


class Undo(FightTool):
    slug, label, service = "undo", "Undo to an earlier turn", overruling.undo_turn
    about = "Undone turns stay in the thread, struck through. Levels and points go back too."

    @classmethod
    def applies(cls, row: Thread) -> bool:
        return hasattr(row, "match") and row.match.last_move > 0

    def prepare(self) -> None:
        moves = self.row.match.moves().select_related("post").reverse()[:MOVES_OFFERED]
        self.fields["number"] = forms.TypedChoiceField(
            label="The first turn to undo",
            coerce=int,
            choices={e.number: f"№ {e.post.number}: {e.outcome['headline']}" for e in moves},
        )


class CorrectHealth(FightTool):
    slug, label, service = "health", "Correct HP or Integrity", overruling.correct_health
    name = forms.ChoiceField()
    health = forms.IntegerField(label="Should be", min_value=-100_000, max_value=100_000)


class Forfeit(FightTool):
    slug, label, service = "forfeit", "Declare a forfeit", overruling.forfeit
    name = forms.ChoiceField()


class Draw(FightTool):
    slug, label, service = "draw", "Declare a draw", overruling.draw


class Void(FightTool):
    slug, label, service = "void", "Void the fight", overruling.void
    about = "It counts for nothing, and whatever it gave is taken back."
    stages = (*Match.OPEN, Match.Status.OVER)


class Extend(FightTool):
    slug, label, service = "extend", "Extend the clock", overruling.extend
    hours = forms.IntegerField(min_value=1, max_value=720, initial=24)

    @classmethod
    def applies(cls, row: Thread) -> bool:
        return hasattr(row, "match") and row.match.deadline is not None


class ExtendAll(Tool):
    model, slug, label, on_the_list = Thread, "extend-all", "Extend every clock", True
    about = "For after an outage."
    hours = forms.IntegerField(min_value=1, max_value=720, initial=24)

    def facts(self) -> dict[str, object]:
        return {"_clocks": Match.objects.filter(deadline__isnull=False).exists()}

    def run(self, **data: Any) -> None:
        overruling.extend_all(moderator=self.moderator, **data)
