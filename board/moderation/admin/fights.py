from typing import Any

from django import forms
from django.db.models import Model

from board.fights import games
from board.models import Fight, Thread
from board.moderation import fight_rulings
from board.moderation.admin.tools import Tool
from board.moderation.fight_snapshots import thread_facts

MOVES_OFFERED = 200


class ThreadTool(Tool):
    model = Thread

    def facts(self) -> dict[str, object]:
        return thread_facts(self.row.pk)


class FightTool(ThreadTool):
    stages: tuple[str, ...] = (Fight.Status.RUNNING,)

    @classmethod
    def applies(cls, row: Thread) -> bool:
        return hasattr(row, "fight") and row.fight.status in cls.stages

    def subject(self) -> dict[str, Model]:
        return {"fight": self.row.fight}

    def prepare(self) -> None:
        if "name" in self.fields:
            names = games.of(self.row.fight).pages.health(games.load(self.row.fight).read_state())
            self.fields["name"] = forms.ChoiceField(label="Fighter", choices={n: n for n in names})


class Undo(FightTool):
    slug, label, service = "undo", "Undo to an earlier turn", fight_rulings.undo_turn
    about = "Undone turns stay in the thread, struck through. Levels and points go back too."

    @classmethod
    def applies(cls, row: Thread) -> bool:
        return hasattr(row, "fight") and row.fight.last_move > 0

    def prepare(self) -> None:
        moves = self.row.fight.moves().select_related("post").reverse()[:MOVES_OFFERED]
        last_turn = next((entry.number for entry in moves if entry.player_id), None)
        self.fields["number"] = forms.TypedChoiceField(
            label="The first turn to undo",
            coerce=int,
            initial=last_turn,  # skips moves that the referee played after it
            choices={e.number: f"#{e.post.number}: {e.outcome['headline']}" for e in moves},
        )


class CorrectHealth(FightTool):
    slug, label, service = "health", "Correct HP or Integrity", fight_rulings.correct_health
    name = forms.ChoiceField()
    health = forms.IntegerField(label="Should be", min_value=-100_000, max_value=100_000)


class Forfeit(FightTool):
    slug, label, service = "forfeit", "Declare a forfeit", fight_rulings.forfeit
    name = forms.ChoiceField()


class Draw(FightTool):
    slug, label, service = "draw", "Declare a draw", fight_rulings.draw


class Void(FightTool):
    slug, label, service = "void", "Void the fight", fight_rulings.void
    about = "It counts for nothing, and whatever it gave is taken back."
    stages = (*Fight.OPEN, Fight.Status.OVER)


class Extend(FightTool):
    slug, label, service = "extend", "Extend the clock", fight_rulings.extend
    hours = forms.IntegerField(min_value=1, max_value=720, initial=24)

    @classmethod
    def applies(cls, row: Thread) -> bool:
        return hasattr(row, "fight") and row.fight.deadline is not None


class ExtendAll(Tool):
    model, slug, label, is_list_tool = Thread, "extend-all", "Extend every clock", True
    about = "For an outage that the site could not see, such as of its network."
    hours = forms.IntegerField(min_value=1, max_value=720, initial=24)

    def facts(self) -> dict[str, object]:
        return {"_clocks": Fight.objects.filter(deadline__isnull=False).exists()}

    def run(self, **data: Any) -> None:
        fight_rulings.extend_all(moderator=self.moderator, **data)
