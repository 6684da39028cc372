from io import BytesIO
from typing import Any

from django import forms

from accounts.models import User
from board.forms.fields import LineField, LinesField
from board.forms.pages import attempt
from board.referee import listed
from board.signup.forms import SignupForm
from jimothy.importing import stat_blocks, text_files, workbooks
from jimothy.models import Nation
from jimothy.nations.fields import DefenseForcesField
from jimothy.rules.stat_block import HIGHEST_LEVEL, StatBlock


def yes_or_no(label: str) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label=label,
        choices=[(True, "Yes"), (False, "No")],
        coerce=lambda value: value == "True",
        widget=forms.RadioSelect,
    )


class PasteForm(forms.Form):
    source = LinesField(
        label="Your old stat block",
        is_published=False,
        max_length=stat_blocks.LONGEST,
        widget=forms.Textarea({"rows": 10}),
    )


class BlockForm(forms.Form):
    source = LinesField(
        max_length=stat_blocks.LONGEST, widget=forms.HiddenInput, is_published=False
    )
    level = forms.IntegerField(min_value=0, max_value=HIGHEST_LEVEL)
    max_hp = forms.IntegerField(label="Maximum HP", min_value=1, max_value=100_000)
    modifier = forms.IntegerField(label="Damage modifier", min_value=0, max_value=100_000)
    association = yes_or_no("In the Battle Association")
    advanced = yes_or_no("On advanced combat")

    @property
    def block(self) -> StatBlock | None:
        values = [self.cleaned_data.get(name) for name in ("level", "max_hp", "modifier")]
        return None if None in values else StatBlock(*values)  # type: ignore[arg-type]


class RosterForm(forms.Form):
    roster = LinesField(
        label="Paste the rows", required=False, strip=False, widget=forms.Textarea({"rows": 10})
    )
    file = forms.FileField(label="Or upload them, as .xlsx, .ods or CSV", required=False)

    def clean(self) -> None:
        if not (upload := self.cleaned_data.get("file")):
            return
        content = upload.read()
        if content.startswith(b"\xd0\xcf\x11\xe0"):
            raise forms.ValidationError("That is an old or locked workbook. Save it as .xlsx.")
        with attempt(self):
            if content.startswith(b"PK\x03\x04"):
                self.cleaned_data["roster"] = workbooks.as_text(content)
            else:
                self.cleaned_data["roster"] = text_files.read(BytesIO(content), "That file")


class ClaimForm(forms.Form):
    defense_forces = DefenseForcesField(
        help_text="Its military score on NationStates, such as 9,400.5, which decides its damage. "
        "You can correct it at every attack."
    )
    message = LineField(
        label="A word to the officers (optional)",
        max_length=300,
        required=False,
        is_published=False,
    )

    def __init__(
        self, data: Any, nation: Nation, player: User | None, *, asks_an_officer: bool
    ) -> None:
        super().__init__(data)
        if asks_an_officer and player and (others := player.claims.exclude(nation=nation)):
            label = f"Withdraw my claim to {listed(str(each.nation) for each in others)}"
            self.fields["drops_others"] = forms.BooleanField(
                label=label, required=False, initial=True
            )
        self.fields[
            "defense_forces"
        ].required = asks_an_officer  # or it is not listed when approved
        if nation.defense_forces is not None:
            del self.fields["defense_forces"]
        if not asks_an_officer:
            del self.fields["message"]


class ClaimantForm(SignupForm):
    applies = False  # its claim is what the moderators decide
