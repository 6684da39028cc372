from decimal import Decimal
from typing import Any

from django import forms

from board.forms.fields import LineField
from jimothy.models import Nation
from jimothy.nationstates import figures, names


class NationStatesNameField(LineField):
    def to_python(self, value: Any) -> str:
        return super().to_python(str(value or "").replace("_", " "))

    def validate(self, value: str) -> None:
        super().validate(value)
        if value and not names.is_valid(value):
            raise forms.ValidationError(
                "A NationStates name has up to 40 unaccented letters, digits, spaces and hyphens."
            )


class NationsField(LineField):
    """Nations of this site, named in any case, with commas between them."""

    is_published = False

    def clean(self, value: Any) -> list[Nation]:
        typed = [name.strip() for name in super().clean(value).split(",") if name.strip()]
        if self.required and not typed:
            raise forms.ValidationError("Name a nation.")
        found = Nation.objects.in_bulk(map(names.to_id, typed[:100]), field_name="slug")
        for name in typed:
            if names.to_id(name) not in found:
                raise forms.ValidationError(f"No nation called {name} plays here.")
        return [found[names.to_id(name)] for name in typed]


class DefenseForcesField(LineField):
    widget = forms.TextInput(attrs={"inputmode": "decimal", "autocomplete": "off"})
    is_published = False
    is_drafted = False  # a figure from an earlier turn must not come back in a later one

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(label="Defense Forces", max_length=30, **kwargs)

    def prepare_value(self, value: Any) -> Any:
        return f"{value:,.2f}".removesuffix(".00") if isinstance(value, Decimal) else value

    def clean(self, value: Any) -> Decimal | None:
        text = super().clean(value)
        try:
            return figures.defense_forces(text) if text else None
        except ValueError as error:
            raise forms.ValidationError(str(error)) from error
