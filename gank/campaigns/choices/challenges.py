from collections.abc import Iterator

from django import forms
from django.http import QueryDict

from board.fights.choice import Choice, Submission
from board.fights.common_choices import OTHER
from board.models import Post
from board.referee import Slip
from gank.campaigns import challenges
from gank.campaigns.choices.base import CampaignChoice, CampaignContext, named
from gank.campaigns.choices.scenes import SceneChoice, ticks
from gank.characters.forms.consequences import ConsequenceFields, states_in
from gank.encounters.choices.narrating import NARRATOR
from gank.models import Character, SceneChallenge
from gank.models.catalogue import LARGEST_MODIFIER, Ability
from gank.rules.actions import ASSIST
from gank.rules.scenes import CHALLENGE, Challenge
from gank.rules.stunts import Consequence


class SetChallenge(SceneChoice):
    action, label = "challenge", "Set a challenge"
    hint = "Each must beat the number. A new character has about 10 in a score."

    facing = ticks("Who faces it")
    ability = forms.ChoiceField(label="Score", choices=Ability.choices, initial=Ability.BODY)
    number = forms.IntegerField(label="To beat", min_value=0, max_value=10_000, initial=12)
    modifier = forms.IntegerField(
        label="Modifier for the situation",
        min_value=-LARGEST_MODIFIER,
        max_value=LARGEST_MODIFIER,
        initial=0,
    )
    is_hidden = forms.BooleanField(label="Hide the number", required=False, initial=True)

    def prepare(self) -> None:
        context, facing = self.context, self.fields["facing"]
        assert isinstance(facing, forms.TypedMultipleChoiceField)
        party = {str(each.pk): each for each in context.party}
        facing.choices, facing.coerce = {key: it.name for key, it in party.items()}, party.get
        facing.initial = [key for key, it in party.items() if it.pk in context.counts]
        self.why_not = None if party else "Nobody is in the party yet."
        states = states_in(context.thread.forum_id)
        self.outcomes = [
            ConsequenceFields(self, name, f"On a {name}", states, initial, "Challenge")
            for name, initial in (
                ("success", Consequence()),
                ("failure", Consequence(kind="damage", amount=1)),
            )
        ]

    def clean(self) -> None:
        if self.errors:
            return
        if not self.cleaned_data["facing"]:
            raise forms.ValidationError("Tick who faces it.")
        figures = {
            it: self.cleaned_data[it] for it in ("ability", "number", "modifier", "is_hidden")
        }
        success, failure = (each.read() for each in self.outcomes)
        self.terms = Challenge(**figures, success=success, failure=failure)

    def preview(self) -> Slip:
        return challenges.announcement(self.cleaned_data["facing"], self.terms)

    def play(self, submission: Submission) -> Post:
        facing = self.cleaned_data["facing"]
        return challenges.set_challenge(submission, facing=facing, terms=self.terms)


class Face(CampaignChoice):
    action, button = "face", "Face the challenge"

    def __init__(
        self, context: CampaignContext, data: QueryDict, challenge: SceneChallenge
    ) -> None:
        self.challenge, terms = challenge, CHALLENGE.load(challenge.terms)
        self.label = f"Face the challenge as {challenge.character}"
        self.hint = f"{terms}. On a success: {terms.success}. On a failure: {terms.failure}."
        if challenge.character.owner_id == context.player.pk:
            self.is_an_answer = True
        else:
            self.menu, self.group = NARRATOR, "For an absent player"
        super().__init__(context, data, str(challenge.pk))

    def preview(self) -> Slip:
        context = self.context
        return challenges.preview(context.campaign, self.challenge, sees_all=context.narrates)

    def play(self, submission: Submission) -> Post:
        return challenges.face(submission, challenge=self.challenge)


class Assist(CampaignChoice):
    action, label, service = "assist", "Assist somebody", challenges.assist
    hint = f"Adds {ASSIST} to their score in the challenge."

    helper = forms.TypedChoiceField(label="Who assists")
    challenge = forms.TypedChoiceField(label="Whom")

    def __init__(
        self,
        context: CampaignContext,
        data: QueryDict,
        own: list[Character],
        others: list[SceneChallenge],
    ) -> None:
        self.own, self.others = own, others
        super().__init__(context, data)

    def prepare(self) -> None:
        self.offer_rows("helper", named(self.own), "")
        self.offer_rows("challenge", {each: each.character.name for each in self.others}, "")
        if len(self.own) == 1:
            self.fields["helper"].widget = forms.HiddenInput()


class Withdraw(SceneChoice):
    action, label, service = "no_challenge", "Withdraw the challenge", challenges.withdraw


def choices(context: CampaignContext, data: QueryDict) -> Iterator[Choice]:
    waiting = (
        list(SceneChallenge.open_in(scene=context.thread.pk)) if context.has_challenges else []
    )
    for challenge in waiting:
        if context.narrates or challenge.character.owner_id == context.player.pk:
            yield Face(context, data, challenge)
    own = [it for it in context.party if it.owner_id == context.player.pk] if waiting else []
    if own and (others := [it for it in waiting if [it.character] != own]):
        assist = Assist(context, data, own, others)
        assist.menu = OTHER if context.narrates else ""
        yield assist
    if context.narrates:
        yield SetChallenge(context, data)
        yield from [Withdraw(context, data)] if waiting else []
