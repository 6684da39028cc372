from django import forms
from django.http import QueryDict

from board.fields import LineField
from board.models import Case, Post
from board.services.log import Submission
from gank.choices.base import EncounterChoice
from gank.choices.narrator import NARRATOR
from gank.models import Encounter
from gank.services import disputes


class SettleDispute(EncounterChoice):
    action, drawer = "dispute", "Disputes to settle"

    uphold = forms.BooleanField(label="Undo that turn, and all after it", required=False)
    reason = LineField(max_length=500)

    def __init__(self, encounter: Encounter, dispute: Case, data: QueryDict) -> None:
        assert dispute.post
        self.dispute = dispute
        self.label = f"Settle the dispute over № {dispute.post.number}"
        self.hint = f"Raised by {dispute.player}."
        super().__init__(encounter, None, data, str(dispute.pk))

    def play(self, submission: Submission) -> Post:
        return disputes.settle(submission, dispute=self.dispute, **self.cleaned_data)


class UndoLastTurn(EncounterChoice):
    action, label, drawer = "undo", "Undo the last turn", NARRATOR
    hint = "Anyone's, your own included. It is a ruling, which players can appeal."

    reason = LineField(max_length=500)

    def play(self, submission: Submission) -> Post:
        return disputes.undo_last_turn(submission, **self.cleaned_data)
