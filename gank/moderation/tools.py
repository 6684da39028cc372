"""The moderators' buttons for characters, and for what their players ask."""

from django import forms

from board.moderation import snapshots
from board.moderation.admin.redaction import RemoveWords
from board.moderation.admin.tools import Tool
from board.moderation.redaction import redact
from board.moderation.snapshots import Root
from gank.characters import between_fights, feats
from gank.characters.forms.fields import ScoresField
from gank.models import Alteration, Campaign, CatalogueEntry, Character, Feat, Handout
from gank.models.characters import NUMBERS
from gank.moderation import rulings


class Correct(Tool):
    model, slug, label, service = Character, "correct", "Correct a number", rulings.correct
    number = forms.ChoiceField(choices=NUMBERS)
    change = forms.IntegerField(label="Change it by", min_value=-1000, max_value=1000)


class GrantFeat(Tool):
    model, slug, label, service = Character, "feat", "Grant a feat", rulings.grant_feat
    about = "Give the deed as the reason. The owner places the point."
    scores = ScoresField()


class GiveItem(Tool):
    model, slug, label, service = Character, "item", "Give an item", rulings.give_item
    item = forms.ModelChoiceField(CatalogueEntry.items_in(None))


class ClearPortrait(Tool):
    model, slug, label = Character, "clear", "Remove the portrait and notes"
    service, row_as, fixed = redact.remove_fields, "row", {"fields": ("picture", "notes")}


class Answer(Tool):
    @classmethod
    def applies(cls, row: Feat | Alteration) -> bool:
        return row.status == row.Status.ASKED and not row.character.campaign_id

    def facts(self) -> dict[str, object]:
        return snapshots.facts([Root.of(self.row.character)])


class ApproveFeat(Answer):
    model, slug, label, service = Feat, "approve", "Approve the feat", feats.judge
    fixed, default_reason = {"approve": True}, "It is a deed worth a tale."


class RefuseFeat(Answer):
    model, slug, label, service = Feat, "refuse", "Refuse the feat", feats.judge
    fixed = {"approve": False}


class ApproveAlteration(Answer):
    model, slug, label = Alteration, "approve", "Approve the alteration"
    service, fixed = between_fights.judge_alteration, {"approve": True}
    default_reason = "It fits the story."


class SendBackAlteration(Answer):
    model, slug, label = Alteration, "refuse", "Send it back to be rewritten"
    service, fixed = between_fights.judge_alteration, {"approve": False}


class FromCharacter(RemoveWords):
    model, slug = Character, "words"


class FromCampaign(RemoveWords):
    model, slug = Campaign, "words"


class FromHandout(RemoveWords):
    model, slug = Handout, "words"
