from collections.abc import Iterator, Mapping

from django import forms
from django.http import QueryDict

from board.fights import games
from board.fights.choice import Choice, Submission
from board.forms.fields import LineField
from board.models import Case, Entry, Post
from board.referee import Slip, figure
from gank.encounters import disputes, narrating
from gank.encounters.choices.base import EncounterChoice
from gank.encounters.choices.narrating import NARRATOR
from gank.encounters.progress import moderator_ruled_since, narrators_disputes
from gank.models import Encounter, Feat, Swag

APPEALABLE = "It is a ruling, which players can appeal."


class SettleDispute(EncounterChoice):
    action, preselect = "dispute", False

    uphold = forms.BooleanField(label="Undo that turn, and all after it", required=False)
    reason = LineField(max_length=500)

    def __init__(self, encounter: Encounter, dispute: Case, data: QueryDict) -> None:
        assert dispute.post
        self.dispute = dispute
        self.label = f"Settle the dispute over #{dispute.post.number}"
        self.hint = f"Raised by {dispute.player}."
        super().__init__(encounter, None, data, str(dispute.pk))

    def play(self, submission: Submission) -> Post:
        return disputes.settle(submission, dispute=self.dispute, **self.cleaned_data)


class UndoLastTurn(EncounterChoice):
    action, label, menu, service = "undo", "Undo the last turn", NARRATOR, disputes.undo_last_turn

    group = "Undo"

    reason = LineField(max_length=500)

    def __init__(self, encounter: Encounter, entry: Entry, data: QueryDict) -> None:
        super().__init__(encounter, None, data)
        self.entry = entry
        result = (entry.outcome.get("lead") or entry.outcome["headline"]).replace("\n", ". ")
        self.hint = f"That is #{entry.post.number}: {result}. {APPEALABLE}"
        self.why_not = disputes.why_no_undo(encounter, entry)

    def preview(self) -> Slip:
        encounter, entry = self.encounter, self.entry
        if entry.move is None:
            return Slip(headline=f"The gift in #{entry.post.number} is taken back")
        game = games.get(encounter.game)
        earlier = encounter.entries.filter(number=entry.follows).first()
        then = game.pages.health(
            encounter.state_after(earlier) if earlier else game.rules.opening_state(encounter)
        )
        lines = [
            f"{name} goes from Integrity {figure(integrity)} back to {figure(then[name])}"
            for name, integrity in game.pages.health(encounter.position).items()
            if then.get(name, integrity) != integrity
        ]
        lines += [] if encounter.is_open else ["The result is taken back, and the fight goes on"]
        if encounter.feats.filter(given_in__number__gt=entry.post.number):
            lines.append("A point that you granted since has been placed, and stays")
        return Slip(headline=f"Turn #{entry.post.number} is undone", lines=tuple(lines))


class TakeBackGift(EncounterChoice):
    action, label, menu, hint = "ungive", "Take back a gift", NARRATOR, APPEALABLE
    service = disputes.take_back_gift
    group, goes_stale = "Undo", False

    number = forms.TypedChoiceField(label="Which", coerce=int)
    reason = LineField(max_length=500)

    def __init__(
        self, encounter: Encounter, gifts: Mapping[int, Swag | Feat], data: QueryDict
    ) -> None:
        self.gifts = {
            number: f"{it.character}: {it if isinstance(it, Swag) else 'a point'} (#{number})"
            for number, it in reversed(list(gifts.items()))
        }
        super().__init__(encounter, None, data)

    def prepare(self) -> None:
        self.offer("number", {str(number): words for number, words in self.gifts.items()})
        if len(self.gifts) == 1:
            self.hint = f"{next(iter(self.gifts.values()))}. {APPEALABLE}"


def choices(encounter: Encounter, data: QueryDict) -> Iterator[Choice]:
    if entry := disputes.last_to_undo(encounter):
        yield UndoLastTurn(encounter, entry, data)
    gifts = {
        number: gift
        for number, gift in narrating.gifts(encounter).items()
        if gift.given_in and not moderator_ruled_since(encounter, gift.given_in.created_at)
    }
    if gifts:
        yield TakeBackGift(encounter, gifts, data)
    yield from (SettleDispute(encounter, case, data) for case in narrators_disputes(encounter))
