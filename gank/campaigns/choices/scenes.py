from collections.abc import Iterator
from typing import Any

from django import forms
from django.http import QueryDict

from board.fights.choice import Choice, Submission
from board.forms.fields import LineField
from board.models import Post
from board.referee import Slip
from gank.campaigns import fights, rehearsal, scenes
from gank.campaigns.choices.base import CampaignChoice, CampaignContext, named
from gank.characters.forms.fields import BySidesField, CountField
from gank.encounters.choices.narrating import NARRATOR
from gank.models import Character


class SceneChoice(CampaignChoice):
    menu, group = NARRATOR, "The scene"


def ticks(label: str) -> forms.TypedMultipleChoiceField:
    return forms.TypedMultipleChoiceField(
        label=label, coerce=int, required=False, widget=forms.CheckboxSelectMultiple
    )


class WaitOn(SceneChoice):
    action, label, service = "wait", "Ask players to post", scenes.wait_on
    hint = "It enters their inboxes. Once all have posted, it is your turn again."

    def prepare(self) -> None:
        members = self.context.thread.forum.members_by_id
        others = {pk: str(each) for pk, each in members.items() if pk != self.context.player.pk}
        self.fields["players"] = field = ticks("Ask")
        playing = {each.owner_id for each in self.context.present if not each.is_cast}
        field.choices, field.initial = others, [pk for pk in others if pk in playing]
        self.why_not = None if others else "Nobody else has joined yet."


class BringOn(SceneChoice):
    action, label, service = "bring_on", "Add somebody to the scene", scenes.bring_on

    character = forms.TypedChoiceField(label="Who")
    count = CountField("How many in all")

    def prepare(self) -> None:
        here = self.context.counts
        able = [it for it in self.context.known if it.pk not in here or it.fights_as_copies]
        able.sort(key=lambda each: each.pk in here)
        self.offer_rows("character", named(able), "Add to the cast first, on the front page.")


class SendOff(SceneChoice):
    action, label, service = "send_off", "Remove somebody from the scene", scenes.send_off

    character = forms.TypedChoiceField(label="Who")

    def prepare(self) -> None:
        self.offer_rows("character", named(self.context.present), "Nobody is in the scene.")


class StartFight(SceneChoice):
    action, label = "fight", "Start a fight"
    hint = "It begins at once. Change who is in it, and see how it is likely to go."
    preview_stamp, unfolds_preview = "Only you see this", True

    def prepare(self) -> None:
        context = self.context
        known = {str(each.pk): each for each in context.known}
        ticked: set[str] = set()
        for name, label in (("ours", "One side"), ("theirs", "The other")):
            self.fields[name] = field = ticks(label)
            field.choices = {key: named([it])[it] for key, it in known.items()}
            field.coerce = known.get
            field.initial = [
                str(it.pk) for it in context.present if it.is_cast == (name == "theirs")
            ]
            ticked |= {*(field.initial if self.is_untouched else self[name].data or ())}
        self.minions = [it for key, it in known.items() if key in ticked and it.fights_as_copies]
        for each in self.minions:
            self._offer_count(each)
        self.fields["lasting"] = forms.BooleanField(
            label="Lasting: wounds reach the sheets", initial=True, required=False
        )
        self.fields["by_sides"] = BySidesField()
        self.why_not = None if len(known) > 1 else "Add to the cast or the party first."

    def _offer_count(self, minion: Character) -> None:
        name, usual = f"count-{minion.pk}", self.context.counts.get(minion.pk, 1)
        self.fields[name] = CountField(f"How many of {minion}")
        self.fields[name].initial = usual
        if not self.is_untouched and self.add_prefix(name) not in self.data:  # it was just ticked
            self.data = data = self.data.copy()  # type: ignore[attr-defined]
            data[self.add_prefix(name)] = str(usual)

    @property
    def terms(self) -> dict[str, Any]:
        counts = {each.pk: self.cleaned_data[f"count-{each.pk}"] or 1 for each in self.minions}
        return {"counts": counts} | {it: self.cleaned_data[it] for it in ("lasting", "by_sides")}

    def preview(self) -> Slip:
        sides = self.cleaned_data["ours"], self.cleaned_data["theirs"]
        fights.check_sides(*sides)
        return rehearsal.likely_result(self.context.campaign, sides, **self.terms)

    def play(self, submission: Submission) -> Post:
        sides = {name: self.cleaned_data[name] for name in ("ours", "theirs")}
        return fights.start(submission, **sides, **self.terms)


class Rename(SceneChoice):
    action, label, service = "rename", "Rename the scene", scenes.rename

    title = LineField(max_length=120)

    def prepare(self) -> None:
        self.fields["title"].initial = self.context.thread.title


class Close(SceneChoice):
    action, label, service = "close", "Close the scene", scenes.close
    hint = "What you write below is its recap."


class Reopen(CampaignChoice):
    action, label, service = "reopen", "Reopen the scene", scenes.reopen
    preselect = True  # nothing else can be posted


def choices(context: CampaignContext, data: QueryDict) -> Iterator[Choice]:
    return (kind(context, data) for kind in (WaitOn, BringOn, SendOff, StartFight, Rename, Close))
