"""A narrator's extra choices in a campaign's fight."""

from django import forms

from board.fights.choice import Submission
from board.models import Post
from gank.campaigns import fights, scenes
from gank.characters.forms.fields import CountField
from gank.encounters.choices.base import EncounterChoice
from gank.encounters.choices.narrating import CAST, NARRATOR


class BringIn(EncounterChoice):
    action, label, menu = "bring_in", "Bring in one of the cast or the party", NARRATOR
    group = CAST

    character = forms.TypedChoiceField(label="Who", coerce=int)
    count = CountField()

    def prepare(self) -> None:
        seated = {each.character_id for each in self.encounter.combatants}
        everyone = sorted(
            scenes.in_play(self.encounter.thread.forum), key=lambda it: not it.is_cast
        )
        self.able = {each.pk: each for each in everyone if each.pk not in seated}
        self.offer("character", {str(pk): each.name for pk, each in self.able.items()})
        self.offer_sides(2)
        self.why_not = None if self.able else "All of them are here."
        if len(self.able) == 1:
            self.label = f"Bring in {next(iter(self.able.values()))}"

    def play(self, submission: Submission) -> Post:
        picked = dict(self.cleaned_data)
        return fights.bring_in(submission, character=self.able[picked.pop("character")], **picked)


class TakeOver(EncounterChoice):
    action, label, menu = "take_over", "Take over as narrator", NARRATOR
    hint, goes_stale, service = "You then play the cast in this fight.", False, fights.take_over
