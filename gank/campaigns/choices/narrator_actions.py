"""A narrator's rewards, and story time."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.http import QueryDict

from board.fights.choice import Choice, Submission
from board.forms.fields import LineField
from board.models import Post
from gank.campaigns import narrator_actions, passing_time
from gank.campaigns.choices.base import CampaignChoice, CampaignContext, named
from gank.characters.forms.fields import ScoresField
from gank.encounters.choices.narrating import NARRATOR
from gank.models import CatalogueEntry, Swag

NO_PARTY = "No other player has a character in the party yet."


class NarratorActionChoice(CampaignChoice):
    menu, group = NARRATOR, "Rewards and time"


class PassTime(NarratorActionChoice):
    action, hint = "time", "Everyone rests, and training goes on."

    def __init__(self, context: CampaignContext, data: QueryDict, days: int) -> None:
        self.days, self.label = days, f"{passing_time.SPANS[days]} passes"
        super().__init__(context, data, str(days))

    def play(self, submission: Submission) -> Post:
        return passing_time.pass_time(submission, days=self.days)


class GiveSwag(NarratorActionChoice):
    action, label = "give", "Give swag"

    character = forms.TypedChoiceField(label="To")
    item: Any = forms.ModelChoiceField(None, required=False, empty_label="Something else")
    words = LineField(label="Or something else, in words", max_length=60, required=False)

    def prepare(self) -> None:
        self.offer_rows("character", named(self.context.others_characters), NO_PARTY)
        self.fields["item"].queryset = CatalogueEntry.items_in(self.context.thread.forum_id)  # type: ignore[attr-defined]

    def clean(self) -> None:
        if bool(self.cleaned_data.get("item")) == bool(self.cleaned_data.get("words")):
            raise forms.ValidationError("Either pick an item, or say what it is.")

    def play(self, submission: Submission) -> Post:
        picked = self.cleaned_data
        item = picked["item"] or picked["words"]
        return narrator_actions.give_swag(submission, character=picked["character"], item=item)


class TakeSwag(NarratorActionChoice):
    action, label, service = "take", "Take swag", narrator_actions.take_swag

    item = forms.TypedChoiceField()

    def prepare(self) -> None:
        held = Swag.objects.filter(character__in=self.context.party).select_related("character")
        options = {each: f"{each.character}: {each}" for each in held.order_by("character", "pk")}
        self.offer_rows("item", options, "The party carries nothing.")


class GrantFeat(NarratorActionChoice):
    action, label, service = "feat", "Grant a feat", narrator_actions.grant_feat
    hint = "One point, which the player places."

    character = forms.TypedChoiceField(label="To")
    circumstance = LineField(label="For what", max_length=200)
    scores = ScoresField()

    def prepare(self) -> None:
        self.offer_rows("character", named(self.context.others_characters), NO_PARTY)


class Undo(NarratorActionChoice):
    action, label, service = (
        "undo",
        "Undo a reward, an effect or the passing of time",
        narrator_actions.undo,
    )

    earlier = forms.TypedChoiceField(label="Which")

    def prepare(self) -> None:
        recent = narrator_actions.recent(self.context.thread.forum_id)
        options = {each: f"{each} ({each.post.created_at:%d %b})" for each in recent}
        self.offer_rows("earlier", options, "There is nothing to undo.")


def choices(context: CampaignContext, data: QueryDict) -> Iterator[Choice]:
    yield from (PassTime(context, data, days) for days in passing_time.SPANS)
    yield from (kind(context, data) for kind in (GiveSwag, TakeSwag, GrantFeat, Undo))
