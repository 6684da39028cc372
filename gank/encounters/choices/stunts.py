from collections.abc import Iterator
from typing import Any

from django import forms
from django.http import QueryDict

from accounts.models import User
from board.fights.choice import Choice, Submission
from board.models import Post
from board.referee import Slip
from gank.characters.forms.consequences import ConsequenceFields, states_in
from gank.characters.forms.fields import describe_pairing
from gank.encounters import stunts
from gank.encounters.choices.base import EncounterChoice
from gank.encounters.progress import judges_of, with_stunts
from gank.models import Combatant, Encounter
from gank.models.catalogue import LARGEST_MODIFIER
from gank.rules import legality, moves
from gank.rules.character import ABILITIES
from gank.rules.clash import pairings
from gank.rules.stunts import STUNT, Consequence, Stunt


class StuntForm(EncounterChoice):
    """Has the fields of a stunt, if `offer_terms` is called."""

    stunt: Stunt

    def offer_terms(self, start: Stunt) -> None:
        fight, self.stunt = self.encounter.position, start
        self.fields["target"] = forms.ChoiceField(label="It affects")
        self.offer("target", {each.name: each.name for each in fight.still_in}, start.target)
        pairs = {f"{a}:{b}": describe_pairing(a, b) for a, b in pairings(fight.free_pairing)}
        self.fields["scores"] = forms.ChoiceField(label="Clash")
        self.offer("scores", pairs | {"none": "None"}, ":".join(start.scores or ["none"]))
        states = states_in(self.encounter.campaign_id)
        self.effect = ConsequenceFields(
            self, "effect", "Effect", states, start.consequence, "Stunt"
        )

    def clean(self) -> None:
        if self.fields and not self.errors:
            picked: Any = self.cleaned_data
            scores = None if picked["scores"] == "none" else tuple(picked["scores"].split(":"))
            self.stunt = Stunt(
                actor=self.stunt.actor,
                target=picked["target"],
                scores=scores,
                modifier=(picked.get("modifier") or 0) if scores else 0,
                consequence=self.effect.read(),
            )


class ProposeStunt(StuntForm):
    action, label, button, preselect = "stunt", "Try a stunt", "Propose the stunt", False
    gist = "any idea"
    seat: Combatant

    def prepare(self) -> None:
        judge = "The narrator" if self.encounter.narrator_id else "Your opponent"
        self.hint = f"Write what you try. {judge} says yes or no, and a no costs you nothing."
        fight, name = self.encounter.position, self.seat.name
        me = fight.fighter(name)
        score, target = max(ABILITIES, key=me.character.score), fight.opponents(me)[0].name
        self.offer_terms(
            Stunt(actor=name, target=target, scores=(score, score), consequence=Consequence())
        )
        self.why_not = legality.why_not(fight, moves.Unopposed(by=name))

    def preview(self) -> Slip:
        return stunts.proposal_slip(self.encounter, self.stunt)

    def play(self, submission: Submission) -> Post:
        return stunts.propose(submission, self.stunt)


class WithdrawStunt(EncounterChoice):
    action, label, preselect, service = "no_stunt", "Withdraw your stunt", False, stunts.withdraw
    hint = "It is waiting for an answer. Withdraw it to make another move."


class AcceptStunt(StuntForm):
    action, is_an_answer = "accept_stunt", True

    def __init__(
        self, encounter: Encounter, seat: Combatant | None, data: QueryDict, proposer: Combatant
    ) -> None:
        assert proposer.stunt
        self.stunt = self.proposed = STUNT.load(proposer.stunt["terms"])
        super().__init__(encounter, seat, data, str(proposer.pk))

    def prepare(self) -> None:
        self.label = f"Accept {self.stunt.actor}’s stunt"
        self.hint = f"{self.stunt}."
        if self.encounter.narrator_id:
            self.hint = "You can change any of it first."
            self.offer_terms(self.stunt)
            self.fields["modifier"] = forms.IntegerField(
                label="Bonus or penalty",
                min_value=-LARGEST_MODIFIER,
                max_value=LARGEST_MODIFIER,
                initial=0,
                required=False,
            )
            self.order_fields(["target", "scores", "modifier"])

    def preview(self) -> Slip:
        return stunts.played(self.encounter, self.stunt, is_changed=self.stunt != self.proposed)[1]

    def play(self, submission: Submission) -> Post:
        return stunts.accept(submission, name=self.stunt.actor, changed=self.stunt)


class DeclineStunt(EncounterChoice):
    action, is_an_answer, hint = "decline_stunt", True, "It costs them no turn."

    def __init__(
        self, encounter: Encounter, seat: Combatant | None, data: QueryDict, proposer: Combatant
    ) -> None:
        self.name, self.label = proposer.name, f"Decline {proposer}’s stunt"
        super().__init__(encounter, seat, data, str(proposer.pk))

    def play(self, submission: Submission) -> Post:
        return stunts.decline(submission, name=self.name)


def answers(encounter: Encounter, player: User, data: QueryDict) -> Iterator[Choice]:
    own = [] if encounter.narrator_id else [s for s in encounter.joined if s.player_id == player.pk]
    for proposer in with_stunts(encounter):
        if player.pk in judges_of(encounter, proposer):
            seat = next(iter(own), None)
            yield from (
                kind(encounter, seat, data, proposer) for kind in (AcceptStunt, DeclineStunt)
            )
