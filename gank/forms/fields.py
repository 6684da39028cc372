from typing import Any

from django import forms

from board.fields import LineField
from gank.models import Character
from gank.models.catalogue import Ability
from gank.models.characters import name_key


def character_called(name: str) -> Character:
    character = Character.objects.filter(name_key=name_key(name)).first()
    if character is None:
        raise forms.ValidationError(f"No character is called {name.strip()}.")
    return character


class CharacterField(LineField):
    def clean(self, value: Any) -> Character:
        return character_called(super().clean(value))


class CharactersField(LineField):
    """Names with commas between them. A name with a comma in it works on its own."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(required=False, max_length=800, **kwargs)

    def clean(self, value: Any) -> list[Character]:
        text = super().clean(value)
        whole = list(Character.objects.filter(name_key=name_key(text)))
        return whole or [character_called(name) for name in text.split(",") if name.strip()]


class ScoreField(forms.ChoiceField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(choices=Ability.choices, **kwargs)


class ScoresField(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def __init__(self) -> None:
        super().__init__(label="Scores that it used", choices=Ability.choices)
