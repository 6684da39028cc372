from collections.abc import Iterator

from django import forms
from django.http import QueryDict

from board.fights.choice import Choice
from board.forms.fields import LineField
from gank.campaigns import fights, scenes
from gank.campaigns.choices.base import CampaignChoice, CampaignContext, named
from gank.characters.forms.fields import CountField
from gank.encounters.choices.narrating import NARRATOR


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
    action, label, service = "fight", "Start a fight", fights.start
    hint = "With those in the scene. It begins at once."

    def prepare(self) -> None:
        counts, present = self.context.counts, {str(it.pk): it for it in self.context.present}
        names = {
            k: it.name + f" × {counts[it.pk]}" * (counts[it.pk] > 1) for k, it in present.items()
        }
        for name, label in (("ours", "One side"), ("theirs", "The other")):
            self.fields[name] = field = ticks(label)
            field.choices, field.coerce = names, present.get
            field.initial = [key for key, it in present.items() if it.is_cast == (name == "theirs")]
        self.fields["lasting"] = forms.BooleanField(
            label="Lasting: wounds reach the sheets", initial=True, required=False
        )
        self.why_not = None if len(present) > 1 else "Add somebody to the scene first."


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
