from typing import Any

from django import forms

from accounts.models import User
from board.forms.fields import LineField, ProseField
from gank.characters.forms.fields import CharactersField
from gank.models import Character
from gank.models.campaigns import TURN_HOURS

TERMS = ("title", "allies", "free_for_all", "narrate", "free_pairing", "turn_hours")


class EncounterForm(forms.Form):
    character = forms.ModelChoiceField(
        Character.objects.none(),
        label="Your character",
        required=False,
        empty_label="None: I only narrate",
    )
    opponents = CharactersField(
        label="Invite as opponents",
        help_text="A character's name. For more than one, put commas between them.",
        widget=forms.TextInput({"list": "rivals", "autocomplete": "off"}),
    )
    open_to_all = forms.BooleanField(
        required=False, help_text="Anyone may join, even after it has begun."
    )
    lasting = forms.BooleanField(
        required=False,
        help_text="Damage reaches the sheet and a victory earns a point. "
        "Otherwise it is a spar, fought on copies.",
    )
    text = ProseField(label="Set the scene (optional)", required=False)
    title = LineField(max_length=120, required=False)
    allies = CharactersField(label="Invite as allies")
    free_for_all = forms.BooleanField(
        label="Free-for-all", required=False, help_text="Each opponent is a side of its own."
    )
    narrate = forms.BooleanField(
        label="I will narrate",
        required=False,
        help_text="You can add creatures and override anything, in the open.",
    )
    free_pairing = forms.BooleanField(
        required=False, help_text="Any score may clash with any other, not just like with like."
    )
    turn_hours = forms.TypedChoiceField(
        label="Time for a turn",
        choices=[(TURN_HOURS, f"{TURN_HOURS} hours"), ("", "No limit")],
        coerce=int,
        empty_value=None,
        required=False,
        initial=TURN_HOURS,
    )

    def __init__(self, player: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        own = player.characters.in_lobby().active()
        self.fields["character"].queryset = own  # type: ignore[attr-defined]

    def clean(self) -> None:
        self.cleaned_data["narrate"] |= self.cleaned_data.get("character") is None

    @property
    def terms(self) -> list[forms.BoundField]:
        return [self[name] for name in TERMS]

    @property
    def has_terms(self) -> bool:
        return self.is_bound and any(name in self.changed_data for name in TERMS)


class CalculatorForm(forms.Form):
    score = forms.IntegerField(label="Actor's score", min_value=0, max_value=1000)
    bonus = forms.IntegerField(
        label="Its modifiers", min_value=-1000, max_value=1000, required=False
    )
    against = forms.IntegerField(label="Target's score", min_value=0, max_value=1000)
    defence = forms.IntegerField(
        label="Its modifiers and Reaction", min_value=-1000, max_value=1000, required=False
    )
