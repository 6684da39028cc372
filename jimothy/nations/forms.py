from datetime import date, datetime, time, timedelta
from typing import Any

from django import forms
from django.utils import timezone

from board.forms.fields import LineField, ProseField
from board.images.fields import PictureField
from jimothy.nations.fields import DefenseForcesField, NationStatesNameField

LONGEST_SUSPENSION = timedelta(days=365)


class NationDetailsForm(forms.Form):
    region = NationStatesNameField(help_text="Where it is on NationStates. If nowhere, leave this.")
    defense_forces = DefenseForcesField(
        required=False,
        help_text="Its military score on NationStates, such as 9,400.5, which decides its damage. "
        "With no nation there, enter 5,000. You can correct it at every attack.",
    )


class FoundNationForm(NationDetailsForm):
    name = NationStatesNameField(help_text="As on NationStates, without its title. Or make one up.")
    field_order = ["name"]


class RenameForm(forms.Form):
    name = NationStatesNameField(help_text="As on NationStates, without its title.")


class EditNationForm(NationDetailsForm):
    full_name = LineField(max_length=120, required=False, help_text="Such as The Duchy of Ice.")
    flag = PictureField()
    text = ProseField(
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
    message = LineField(
        label="A word to the officers (optional)",
        max_length=300,
        required=False,
        is_published=False,
    )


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
