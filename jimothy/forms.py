from datetime import date, datetime, time, timedelta
from typing import Any

from django import forms
from django.utils import timezone

from accounts.models import User
from board import markup
from board.fields import LineField, PictureField, ProseField
from jimothy.fields import DefenseForcesField, NationsField, NationStatesNameField
from jimothy.models import Nation
from jimothy.rules.damage import Blow

LONGEST_STAKES = 500
LONGEST_SUSPENSION = timedelta(days=365)


class NationDetailsForm(forms.Form):
    region = NationStatesNameField(help_text="Where the nation is on NationStates.")
    defense_forces = DefenseForcesField(
        required=False,
        help_text="Its score on that NationStates scale, such as 9,400.5. "
        "You can correct it at every attack.",
    )


class FoundNationForm(NationDetailsForm):
    name = NationStatesNameField(help_text="As on NationStates, without its title.")
    field_order = ["name"]


class RenameForm(forms.Form):
    name = NationStatesNameField(help_text="As on NationStates, without its title.")


class EditNationForm(NationDetailsForm):
    full_name = LineField(max_length=120, required=False, help_text="Such as The Duchy of Ice.")
    flag = PictureField()
    text = ProseField(
        markup.DISPATCH,
        label="Lore",
        required=False,
        help_text="BBCode. You can paste a NationStates dispatch.",
    )

    def __init__(self, *args: Any, linked: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in ("region", "defense_forces", "full_name"):
            if linked:
                self.fields[name].disabled = True
                self.fields[name].help_text = "From NationStates."


class EmbassyForm(forms.Form):
    message = LineField(label="A word to the officers (optional)", max_length=300, required=False)


class SuspensionForm(forms.Form):
    until = forms.DateField(
        label="Membership resumes on",
        input_formats=["%Y-%m-%d"],
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        error_messages={"invalid": "Write the date year first, like 2031-04-30."},
    )

    def clean_until(self) -> datetime:
        day: date = self.cleaned_data["until"]
        if not timezone.localdate() < day <= timezone.localdate() + LONGEST_SUSPENSION:
            raise forms.ValidationError("Pick a day from tomorrow to a year ahead.")
        return timezone.make_aware(datetime.combine(day, time()))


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
