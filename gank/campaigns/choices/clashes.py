from collections.abc import Iterator
from typing import Any

from django import forms
from django.http import QueryDict

from board.fights.choice import Choice, Submission
from board.fights.common_choices import OTHER
from board.models import Post
from board.referee import Refusal, Slip, counted
from gank.campaigns import clashes, scenes
from gank.campaigns.choices.base import CampaignChoice, CampaignContext, named
from gank.catalogue import entries
from gank.characters import sheets
from gank.characters.forms.fields import ModifiersField, describe_pairing
from gank.encounters.choices.narrating import NARRATOR
from gank.models import Character, WaitingClash
from gank.rules.character import ABILITIES
from gank.rules.clash import pairings
from gank.rules.fighter import Fighter


class Challenge(CampaignChoice):
    action, label, button = "clash", "Clash with somebody", "Clash"
    hint = "To shove, trick or outstare. It does no damage."

    actor = forms.TypedChoiceField(label="Who")
    target = forms.TypedChoiceField(label="Against")
    scores = forms.ChoiceField(label="With")

    def prepare(self) -> None:
        context = self.context
        own = set(scenes.played_by(context.player, context.thread.forum))
        ours = [each for each in context.known if each in own]
        actor = self.offer_rows("actor", named(ours), "You have no character in the party yet.")
        if len(ours) == 1:
            self.fields["actor"].widget = forms.HiddenInput()
        others = (each for each in context.known if each != actor or len(ours) > 1)
        theirs = sorted(
            others, key=lambda it: (it.pk not in context.counts, it in own, not it.is_cast)
        )
        self.offer_rows("target", named(theirs), "Nobody else has appeared yet.")
        pairs = pairings(context.free_pairing)
        self.offer("scores", {f"{a}:{b}": describe_pairing(a, b) for a, b in pairs})
        if actor and self.data.get("choice") == self.key:  # the sheet is loaded only once selected
            self._offer_modifiers(actor)

    def _offer_modifiers(self, actor: Character) -> None:
        campaign = self.context.campaign
        sheet = sheets.as_it_stands(scenes.current(campaign, actor), entries.for_showing(campaign))
        using = ModifiersField(Fighter.entering(sheet), ABILITIES)
        if not using.choices:
            return
        self.fields["using"] = using
        self.fields["shown"] = forms.CharField(widget=forms.HiddenInput, initial=str(actor.pk))
        if not self.is_untouched and self["shown"].data != str(actor.pk):
            self.data = data = self.data.copy()  # type: ignore[attr-defined]
            data.setlist(self.add_prefix("using"), using.initial)
            data[self.add_prefix("shown")] = str(actor.pk)

    @property
    def terms(self) -> dict[str, Any]:
        picked = self.cleaned_data
        with_, against = picked["scores"].split(":")
        move = {"with_": with_, "against": against, "using": picked.get("using", [])}
        return {"actor": picked["actor"], "target": picked["target"], "move": move}

    def preview(self) -> Slip:
        campaign = self.context.campaign
        pending = clashes.prepare(campaign, **self.terms)
        if pending.hidden and not self.context.narrates:
            return clashes.blind_slip(pending)
        asks = clashes.needs_consent(campaign, self.context.player, pending.target)
        return clashes.opening_slip(pending, needs_consent=asks)

    def play(self, submission: Submission) -> Post:
        return clashes.challenge(submission, **self.terms)


class Answer(CampaignChoice):
    def __init__(self, context: CampaignContext, data: QueryDict, clash: WaitingClash) -> None:
        self.clash, self.is_target = clash, clash.target.owner_id == context.player.pk
        self.hint = f"{clash}."
        if not self.is_target and not self.menu:
            self.menu, self.group = NARRATOR, "Clashes"
        super().__init__(context, data, str(clash.pk))

    def play(self, submission: Submission) -> Post:
        return type(self).service(submission, clash=self.clash, **self.cleaned_data)


class Allow(Answer):
    action, label, service = "allow", "Allow the clash", clashes.allow

    def prepare(self) -> None:
        clash = self.clash
        # A challenge can arrive while its target is typing, so consent is never preselected.
        self.preselect = not clash.may_be_refused
        try:
            self.pending = clashes.prepare(
                self.context.campaign, clash.actor, clash.target, clash.move
            )
        except Refusal as refusal:
            self.why_not = str(refusal)
            return
        if self.is_target and self.pending.asks_to_react:
            costs = {it: counted(it.skill_cost, "Skill Point") for it in self.pending.reactions}
            options = {
                it.name: it.name + f", for {costs[it]}" * bool(it.skill_cost) for it in costs
            }
            self.fields["reaction"] = forms.ChoiceField(required=False)
            self.offer("reaction", options | {"": "None"})

    def preview(self) -> Slip:
        if self.pending.hidden and not self.context.narrates:
            return clashes.blind_slip(self.pending)
        return clashes.answer_slip(self.pending, self.cleaned_data.get("reaction", ""))


class Refuse(Answer):
    action, label, service = "refuse", "Refuse the clash", clashes.refuse


class Withdraw(Answer):
    action, label, service, menu = "withdraw", "Let the clash drop", clashes.withdraw, OTHER


def choices(context: CampaignContext, data: QueryDict) -> Iterator[Choice]:
    own, is_asked = scenes.played_by(context.player, context.thread.forum), False
    for clash in context.clashes:
        is_asked |= clash.target in own
        if context.narrates or clash.target in own:
            yield Allow(context, data, clash)
            if context.narrates or clash.may_be_refused:
                yield Refuse(context, data, clash)
        if clash.actor in own:
            yield Withdraw(context, data, clash)
    challenge = Challenge(context, data)
    challenge.menu = OTHER if is_asked else ""
    yield challenge
