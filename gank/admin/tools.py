"""The moderators' buttons for characters."""

from django import forms

from board.moderation.admin.tools import Tool
from gank.forms.fields import ScoresField
from gank.models import CatalogueEntry, Character
from gank.models.characters import NUMBERS
from gank.services import on_characters, sheets


class CharacterTool(Tool):
    model = Character

    def facts(self) -> dict[str, object]:
        character = Character.objects.select_for_update(no_key=True).get(pk=self.row.pk)
        return {"The sheet": sheets.in_a_line(character)}


class Correct(CharacterTool):
    slug, label, service = "correct", "Correct a number", on_characters.correct
    number = forms.ChoiceField(choices=NUMBERS)
    change = forms.IntegerField(label="Change it by", min_value=-1000, max_value=1000)


class GrantFeat(CharacterTool):
    slug, label, service = "feat", "Grant a feat", on_characters.grant_feat
    about = "Give the deed as the reason. The owner places the point."
    scores = ScoresField()


class GiveItem(CharacterTool):
    slug, label, service = "item", "Give an item", on_characters.give_item
    item = forms.ModelChoiceField(CatalogueEntry.objects.filter(kind=CatalogueEntry.Kind.ITEM))


class ClearPortrait(CharacterTool):
    slug, label, service = "clear", "Remove its portrait and notes", on_characters.clear_portrait
