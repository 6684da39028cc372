from collections.abc import Callable
from typing import ClassVar

from django import forms
from django.http import QueryDict

from board.fights.choice import Choice, Submission
from board.models import Post
from board.referee import listed
from gank.models import Combatant, Encounter


class EncounterChoice(Choice):
    service: ClassVar[Callable[..., Post]]  # called with the submission and the cleaned data

    def __init__(
        self, encounter: Encounter, seat: Combatant | None, data: QueryDict, variant: str = ""
    ) -> None:
        self.encounter = encounter
        super().__init__(seat, data, variant)

    def offer_sides(self, default: int | None = None) -> None:
        sides: dict[int, list[str]] = {}
        for each in self.encounter.combatants:
            sides.setdefault(each.side, []).append(each.name)
        new = str(max(sides, default=0) + 1)
        options = {str(side): f"With {listed(names)}" for side, names in sorted(sides.items())}
        self.fields["side"] = forms.TypedChoiceField(coerce=int)
        self.offer("side", options | {new: "A new side"}, default=str(default or new))

    def play(self, submission: Submission) -> Post | str:
        return type(self).service(submission, **self.cleaned_data)
