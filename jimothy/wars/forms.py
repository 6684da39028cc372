from typing import Any

from django import forms

from accounts.models import User
from board.forms.fields import LineField, ProseField
from jimothy.models import Nation
from jimothy.nations.fields import DefenseForcesField, NationsField
from jimothy.rules.damage import Blow

LONGEST_STAKES = 500


class DeclarationForm(forms.Form):
    nation = forms.ModelChoiceField(Nation.objects.none(), label="Your nation", empty_label=None)
    enemies = NationsField(
        label="Declare war on",
        help_text="A nation's name. For more than one, put commas between them.",
        widget=forms.TextInput({"list": "rivals", "autocomplete": "off"}),
    )
    text = ProseField(label="Your declaration (optional)", required=False)
    stakes = LineField(
        max_length=LONGEST_STAKES,
        required=False,
        help_text="What the loser must do. Levels are always at stake; these need everyone's word.",
    )
    allies = NationsField(required=False, help_text="Nations that you ask to fight on your side.")
    free_for_all = forms.BooleanField(
        label="Free-for-all", required=False, help_text="Your enemies fight each other too."
    )
    first_to_strike = forms.BooleanField(
        required=False, help_text="Whoever attacks first goes first. Anyone may decline this."
    )

    def __init__(self, player: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["nation"].queryset = player.nations.all()  # type: ignore[attr-defined]

    def clean(self) -> None:
        if self.cleaned_data.get("free_for_all") and self.cleaned_data.get("allies"):
            self.add_error("allies", "In a free-for-all every nation is a side of its own.")

    @property
    def terms(self) -> list[forms.BoundField]:
        return [self[name] for name in ("stakes", "allies", "free_for_all", "first_to_strike")]

    @property
    def has_terms(self) -> bool:
        return any(field.value() for field in self.terms)


class CalculatorForm(forms.Form):
    defense_forces = DefenseForcesField()
    modifier = forms.IntegerField(label="Damage modifier", min_value=0, max_value=1000)
    blow = forms.TypedChoiceField(
        label="Attack",
        coerce=Blow,
        choices=[
            (Blow.ORDINARY, "Ordinary"),
            (Blow.ADVANCED, "Ordinary, on advanced combat"),
            (Blow.SPECIAL, "Special"),
        ],
    )
