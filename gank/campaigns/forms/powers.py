"""One form for an attribute or an item, with the move that it gives and that move's state."""

from typing import Any, NamedTuple

from django import forms
from django.core.exceptions import ValidationError

from board.forms.fields import LineField
from gank.characters.forms.consequences import states_in
from gank.models import Campaign, CatalogueEntry, Effect, MoveKind, StateKind, StateModifier
from gank.models.catalogue import (
    LARGEST_MODIFIER,
    LONGEST_STATE,
    MOST_TARGETS,
    Ability,
    When,
    own_slug,
)

NEW_STATE = "new"
DOES = {
    "bonus": "Adds to a score in clashes",
    "clash": "Is a move against somebody",
    "restores": "Is a move that restores Integrity",
    "helps": "Is a move that adds to the next clash of an ally, or its user",
    "words": "Only what its description says",
}


class Power(NamedTuple):
    """Unsaved rows."""

    entry: CatalogueEntry
    effect: Effect | None
    move: MoveKind | None
    state: StateKind | None
    state_modifier: StateModifier | None


def number(label: str, initial: int, least: int, most: int = LARGEST_MODIFIER) -> forms.Field:
    return forms.IntegerField(label=label, initial=initial, min_value=least, max_value=most)


def score(label: str) -> forms.Field:
    return forms.ChoiceField(label=label, choices=Ability.choices, initial=Ability.BODY)


class PowerForm(forms.Form):
    name = LineField(max_length=40)
    description = LineField(max_length=300)
    kind = forms.ChoiceField(
        label="It is",
        choices={CatalogueEntry.Kind.SPECIAL: "An attribute", CatalogueEntry.Kind.ITEM: "An item"},
        initial=CatalogueEntry.Kind.SPECIAL,
    )
    price = number("Its price, in points", 3, 1)
    pay_from = score("Paid for from")
    does = forms.ChoiceField(label="What it does", choices=DOES, initial="clash")
    ability = score("Its user’s score")
    against = score("Against the target’s")
    amount = number("How much it adds or restores", 5, -LARGEST_MODIFIER)
    when = forms.ChoiceField(label="It counts", choices=When.choices, initial=When.ALWAYS)
    damage = forms.BooleanField(label="It deals damage", initial=True, required=False)
    targets = number("How many targets", 1, 1, MOST_TARGETS)
    skill_cost = number("Skill Points that it costs", 1, 0, 20)
    uses_up = forms.BooleanField(label="One use, and the item is gone", required=False)
    inflicts = forms.ChoiceField(label="A success leaves the target", required=False)
    state_name = LineField(label="The state’s name", max_length=40, required=False)
    turns = number("How many of their turns it lasts", 2, 1, LONGEST_STATE)
    allows = forms.ChoiceField(
        label="In it they can take", choices=StateKind.Allows.choices, initial=StateKind.Allows.ALL
    )
    state_ability = score("It changes their")
    state_amount = number("By how much", -5, -LARGEST_MODIFIER)

    def __init__(self, campaign: Campaign, data: Any, *, without: str = "", **more: Any) -> None:
        super().__init__(data, **more)
        self.campaign, self.states = campaign, {str(it.pk): it for it in states_in(campaign.pk)}
        inflicts: Any = self.fields["inflicts"]
        known = {key: state.name for key, state in self.states.items()}
        inflicts.choices = {"": "As they were", **known, NEW_STATE: "In a new state…"}
        for name in without.split():
            del self.fields[name]

    def clean(self) -> None:
        if self.errors:
            return
        self.power = self._rows(self.cleaned_data)
        if state := self.power.state:
            if not state.name:
                raise ValidationError({"state_name": "Give the new state a name."})
            try:
                state.clean()
            except ValidationError as error:
                raise ValidationError({"state_name": error.messages}) from error
        if self.cleaned_data["does"] in ("restores", "helps") and self.cleaned_data["amount"] < 1:
            raise ValidationError({"amount": "It must be at least 1."})
        for row in filter(None, (self.power.entry, self.power.move)):
            row.clean()

    def _rows(self, data: dict[str, Any]) -> Power:
        does, is_item = data["does"], data["kind"] == CatalogueEntry.Kind.ITEM
        common = {"campaign": self.campaign, "description": data["description"]}
        entry = CatalogueEntry(
            **common,
            name=data["name"],
            slug=own_slug(),
            kind=data["kind"],
            price=None if is_item else data.get("price"),
        )
        if does in ("words", "bonus"):
            figures = {name: data[name] for name in ("ability", "amount", "when")}
            effect = Effect(kind=Effect.Kind.MODIFIER, **figures) if does == "bonus" else None
            return Power(entry, effect, None, None, None)
        costs = {"skill_cost": data["skill_cost"], "uses_up": is_item and data["uses_up"]}
        move = MoveKind(**common, **costs, name=data["name"])
        state = modifier = None
        if does == "clash":
            move.actor_score, move.target_score = data["ability"], data["against"]
            move.bonus, move.damage, move.targets = data["amount"], data["damage"], data["targets"]
            if data["inflicts"] == NEW_STATE:
                figures = {name: data[name] for name in ("turns", "allows")}
                state = StateKind(**common, **figures, name=data["state_name"])
                modifier = StateModifier(ability=data["state_ability"], amount=data["state_amount"])
            move.inflicts = state or self.states.get(data["inflicts"])
        else:
            setattr(move, does, data["amount"])
        return Power(entry, Effect(kind=Effect.Kind.MOVE), move, state, modifier)
