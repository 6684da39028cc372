from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar

from django import forms
from django.http import QueryDict

from board.fights.choice import Choice, Submission
from board.forms.fields import LineField
from board.models import Post
from board.referee import Slip, listed
from gank.characters import between_fights
from gank.characters.forms.fields import ScoresField
from gank.encounters import fighting, narrating
from gank.encounters.choices.base import EncounterChoice
from gank.models import CatalogueEntry, Encounter, StateKind
from gank.models.catalogue import LARGEST_MODIFIER, LONGEST_STATE, Ability, When
from gank.rules import creatures, legality, moves
from gank.rules.character import Character, Modifier

NARRATOR = "Narrator’s tools"
CAST = "Add, remove or end"
HEAVIEST = 500_000


class AddCreature(EncounterChoice):
    action, label, menu = "creature", "Add a creature", NARRATOR
    group = CAST

    name = LineField(max_length=40)
    size = forms.ChoiceField(
        choices={size: f"Like a {size}: Body {n}" for size, n in creatures.BODY_BY_SIZE.items()},
        initial="wolf",
    )
    pounds = forms.IntegerField(label="Weight in lb", min_value=0, max_value=HEAVIEST, initial=100)
    mind = forms.IntegerField(min_value=1, max_value=creatures.SHARPEST_MIND, initial=2)

    def prepare(self) -> None:
        pack = [each.side for each in self.encounter.combatants if each.creature]
        self.offer_sides(pack[-1] if pack else None)

    @property
    def creature(self) -> Character:
        return creatures.creature(**self.cleaned_data)

    def preview(self) -> Slip:
        it = self.creature
        scores = f"Mind {it.mind}, Body {it.body}, Soul {it.soul}, Integrity {it.natural_integrity}"
        return Slip(headline=f"{it.name} joins side {it.side}", lines=(scores,))

    def play(self, submission: Submission) -> Post:
        return narrating.add_creature(submission, self.creature)


class Narration(EncounterChoice):
    """A narrator's move that targets a fighter."""

    menu, group = NARRATOR, "States and modifiers"
    kind: ClassVar[Any]

    target = forms.ChoiceField()

    def prepare(self) -> None:
        self.offer("target", {each.name: each.name for each in self.encounter.position.still_in})

    def move(self) -> Any:
        return self.kind(**self.cleaned_data)

    def preview(self) -> Slip:
        return fighting.preview(self.encounter, self.move())[1]

    def play(self, submission: Submission) -> Post:
        return narrating.narrate(submission, self.move())


class Damage(Narration):
    action, label, kind = "damage", "Deal damage", moves.Damage
    group = "Harm and healing"
    amount = forms.IntegerField(min_value=1, max_value=10_000, initial=1)


class Heal(Damage):
    action, label = "heal", "Heal"
    kind: ClassVar[Any] = moves.Heal


class SetPriority(Narration):
    action, label, kind = "priority", "Set Priority", moves.SetPriority
    priority = forms.IntegerField(min_value=-1000, max_value=1000, initial=10)


class EnterState(Narration):
    action, label = "state", "Add a state"
    state: Any = forms.ModelChoiceField(None)
    turns = forms.IntegerField(
        min_value=1, max_value=LONGEST_STATE, required=False, help_text="Empty for as listed."
    )

    def prepare(self) -> None:
        super().prepare()
        known = StateKind.objects.known_in(self.encounter.campaign_id)
        self.fields["state"].queryset = known.filter(withdrawn=False)  # type: ignore[attr-defined]

    def move(self) -> moves.EnterState:
        state = self.cleaned_data["state"].frozen
        state = replace(state, turns=self.cleaned_data["turns"] or state.turns)
        return moves.EnterState(target=self.cleaned_data["target"], state=state)


class AddModifier(Narration):
    action, label, hint = "modifier", "Add a modifier", "It lasts until the encounter ends."
    name = LineField(label="Source", max_length=40)
    ability = forms.ChoiceField(label="Score", choices=Ability.choices, initial=Ability.BODY)
    amount = forms.IntegerField(min_value=-LARGEST_MODIFIER, max_value=LARGEST_MODIFIER, initial=5)
    when = forms.ChoiceField(choices=When.choices, initial=When.ALWAYS)

    def move(self) -> moves.AddModifier:
        picked = dict(self.cleaned_data)
        return moves.AddModifier(target=picked.pop("target"), modifier=Modifier(**picked))


class Lift(Narration):
    action, label = "lift", "Lift a state or modifier"
    target = forms.ChoiceField(label="Which")

    def prepare(self) -> None:
        lifts: dict[moves.LeaveState | moves.LiftModifier, str] = {}
        for each in self.encounter.position.still_in:
            for name in (state.name for state in each.states):
                lifts[moves.LeaveState(target=each.name, name=name)] = f"{each.name}: being {name}"
            for name in (modifier.name for modifier in each.modifiers):
                lifts[moves.LiftModifier(target=each.name, name=name)] = f"{each.name}: {name}"
        self.liftable = {f"{move.type}:{move.target}:{move.name}": move for move in lifts}
        self.offer("target", {code: lifts[move] for code, move in self.liftable.items()})
        self.why_not = None if self.liftable else "Nobody has any."

    def move(self) -> moves.LeaveState | moves.LiftModifier:
        return self.liftable[self.cleaned_data["target"]]


class Remove(Narration):
    action, label, kind = "remove", "Remove a fighter", moves.Remove
    group = CAST


class Draw(Narration):
    action, label, kind = "narrated_draw", "End it as a draw", moves.Draw
    group = CAST

    def prepare(self) -> None:
        del self.fields["target"]


class Victory(Narration):
    action, label, kind = "victory", "End it: this side wins", moves.Victory
    group = CAST

    side = forms.TypedChoiceField(label="The winners", coerce=int)

    def prepare(self) -> None:
        del self.fields["target"]
        fight = self.encounter.position
        sides = {it.side: replace(fight, winning_side=it.side).winners for it in fight.still_in}
        self.offer("side", {str(side): listed(names) for side, names in sorted(sides.items())})


class Reward(EncounterChoice):
    menu, goes_stale = NARRATOR, False
    group = "Rewards"

    name = forms.ChoiceField(label="To")

    def prepare(self) -> None:
        seats = self.encounter.joined
        names = [
            s.name for s in seats if s.character_id and s.player_id != self.encounter.narrator_id
        ]
        self.offer("name", {name: name for name in names})
        if not self.encounter.lasting:
            self.why_not = "Nothing from a spar reaches a sheet."
        elif not names:
            self.why_not = between_fights.OWN_CHARACTER


class GiveSwag(Reward):
    action, label, service = "swag", "Hand out swag", narrating.give_swag
    item: Any = forms.ModelChoiceField(None)

    def prepare(self) -> None:
        super().prepare()
        self.fields["item"].queryset = CatalogueEntry.items_in(self.encounter.campaign_id)  # type: ignore[attr-defined]


class GrantFeat(Reward):
    action, label, hint = "feat", "Grant a feat", "One point, once for each character here."
    service = narrating.grant_feat
    circumstance = LineField(label="For what", max_length=200)
    scores = ScoresField()


def choices(encounter: Encounter, data: QueryDict) -> Iterator[Choice]:
    if not encounter.is_open:
        if encounter.lasting:
            yield from (kind(encounter, None, data) for kind in (GiveSwag, GrantFeat))
        return
    yield AddCreature(encounter, None, data)
    if encounter.state is None:
        return
    busy = legality.why_not(encounter.position, moves.Draw())  # refused while a clash waits
    for kind in (Damage, Heal, SetPriority, EnterState, AddModifier, Lift, Draw):
        choice = kind(encounter, None, data)
        choice.why_not = choice.why_not or busy
        yield choice
    yield from (other(encounter, None, data) for other in (GiveSwag, GrantFeat, Remove, Victory))
