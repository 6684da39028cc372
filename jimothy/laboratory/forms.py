from dataclasses import asdict
from typing import Any

from django import forms
from django.http import QueryDict

from board.forms.fields import LinesField
from jimothy.models import HouseRulesVersion
from jimothy.regions.describe_rules import COVERS, LABELS, in_words
from jimothy.rules.house_rules import HouseRules


class TrialForm(forms.ModelForm[HouseRulesVersion]):
    """Never saved. It uses the model's validators, so that any valid trial can be adopted."""

    cap_applies_to = forms.ChoiceField(label=LABELS["cap_applies_to"], choices=COVERS.items())

    class Meta:
        model = HouseRulesVersion
        fields = tuple(LABELS)
        labels = LABELS

    def __init__(self, query: QueryDict, today: HouseRules) -> None:
        """A figure missing from the query defaults to today's, so that old links still work."""
        given: dict[str, Any] = {name: query[name] for name in LABELS if query.get(name)}
        super().__init__(asdict(today) | given)
        for name, label in LABELS.items():
            self.fields[name].help_text = f"Today: {in_words(today)[label]}"

    def trial(self) -> HouseRules | None:
        return HouseRules(**self.cleaned_data) if self.is_valid() else None


class AdoptionForm(forms.Form):
    reason = LinesField(max_length=1000, help_text="Everyone can read this.")
