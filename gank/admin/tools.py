"""The moderators' buttons for characters."""

from typing import Any

from django import forms

from board.admin.tools import Tool
from gank.forms.fields import ScoresField
from gank.models import CatalogueEntry, Character
from gank.models.characters import NUMBERS
from gank.services import overruling, rulings


class CharacterTool(Tool):
    model = Character
    service: Any

    def facts(self) -> dict[str, object]:
        character = Character.objects.select_for_update(no_key=True).get(pk=self.row.pk)
        return {"The sheet": overruling.in_a_line(character)}

    def run(self, **data: Any) -> None:
        type(self).service(moderator=self.moderator, character=self.row, **data)


class Correct(CharacterTool):
    slug, label, service = "correct", "Correct a number", rulings.correct
    number = forms.ChoiceField(choices=NUMBERS)
    change = forms.IntegerField(label="Change it by", min_value=-1000, max_value=1000)


class GrantFeat(CharacterTool):
    slug, label, service = "feat", "Grant a feat", rulings.grant_feat
    about = "Give the deed as the reason. The owner places the point."
    scores = ScoresField()


class GiveItem(CharacterTool):
    slug, label, service = "item", "Give an item", rulings.give_item
    item = forms.ModelChoiceField(CatalogueEntry.objects.filter(kind=CatalogueEntry.Kind.ITEM))


class ClearPortrait(CharacterTool):
    slug, label, service = "clear", "Remove its portrait and notes", rulings.clear_portrait
