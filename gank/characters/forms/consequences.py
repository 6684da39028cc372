"""The two fields that say what a stunt or a challenge does."""

from django import forms

from gank.models import StateKind
from gank.models.catalogue import LARGEST_MODIFIER
from gank.rules.character import ABILITIES, Modifier
from gank.rules.stunts import Consequence


class ConsequenceFields:
    """Adds its fields to a form, as `name` and `name_amount`."""

    def __init__(
        self,
        form: forms.BaseForm,
        name: str,
        label: str,
        states: list[StateKind],
        initial: Consequence,
        source: str,
    ) -> None:
        self.form, self.name, self.source = form, name, source
        self.states = {f"state:{each.name}": each for each in states}
        choices = {
            "nothing": "Only what the story says",
            "damage": "Damage",
            "heal": "Integrity is restored",
            "leave": "They give up, or leave",
            **{f"modifier:{score}": f"A modifier to {score.title()}" for score in ABILITIES},
            **{key: f"They are {state}" for key, state in self.states.items()},
        }
        detail = (
            initial.state.name if initial.state else initial.modifier and initial.modifier.ability
        )
        key = f"{initial.kind}:{detail}" if detail else initial.kind
        form.fields[name] = forms.ChoiceField(label=label, choices=choices, initial=key)
        form.fields[f"{name}_amount"] = forms.IntegerField(
            label="How much",
            min_value=-LARGEST_MODIFIER,
            max_value=LARGEST_MODIFIER,
            initial=initial.amount or 1,
            required=False,
            widget=forms.NumberInput({"data-amount": True}),
        )

    def read(self) -> Consequence:
        """Call it from the form's `clean`. It raises a ValidationError."""
        key = self.form.cleaned_data.get(self.name, "nothing")
        amount = self.form.cleaned_data.get(f"{self.name}_amount") or 0
        kind, _, score = key.partition(":")
        if kind == "state":
            return Consequence(kind=kind, state=self.states[key].frozen)
        if kind in ("nothing", "leave"):
            return Consequence(kind=kind)
        if amount == 0 or (amount < 0 and kind != "modifier"):
            raise forms.ValidationError("Say how much. Only a modifier can be below 1.")
        if kind == "modifier":
            modifier = Modifier(name=self.source, ability=score, amount=amount)
            return Consequence(kind=kind, amount=amount, modifier=modifier)
        return Consequence(kind=kind, amount=amount)


def states_in(campaign_id: int | None) -> list[StateKind]:
    return list(StateKind.objects.known_in(campaign_id).filter(withdrawn=False))
