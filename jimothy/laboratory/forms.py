from dataclasses import asdict
from typing import Any

from django import forms
from django.http import QueryDict

from board.forms.fields import LinesField
from jimothy.models import HouseRulesVersion
from jimothy.regions.describe_rules import COVERS, LABELS, in_words
from jimothy.rules.house_rules import HouseRules


class TrialForm(forms.ModelForm[HouseRulesVersion]):
    """It is never saved. The model lends its limits, so any trial can be adopted."""

    cap_applies_to = forms.ChoiceField(label=LABELS["cap_applies_to"], choices=COVERS.items())

    class Meta:
        model = HouseRulesVersion
        fields = tuple(LABELS)
        labels = LABELS

    def __init__(self, query: QueryDict, today: HouseRules) -> None:
        """A figure that is left out is today's, as in a link that is older than its rule."""
        given: dict[str, Any] = {name: query[name] for name in LABELS if query.get(name)}
        super().__init__(asdict(today) | given)
        for name, label in LABELS.items():
            self.fields[name].help_text = f"Today: {in_words(today)[label]}"

    def trial(self) -> HouseRules | None:
        return HouseRules(**self.cleaned_data) if self.is_valid() else None


class AdoptionForm(forms.Form):
    reason = LinesField(max_length=1000, help_text="Everyone can read this.")


class PageForm(forms.Form):
    """Which page of past wars."""

    before = forms.IntegerField(min_value=1, max_value=2**62)
