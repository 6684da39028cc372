from typing import Any

from django import forms

from board.web.fields import LineField
from gank.models import Character
from gank.models.catalogue import Ability
from gank.models.characters import name_key


def character_called(name: str) -> Character:
    character = Character.objects.filter(name_key=name_key(name)).first()
    if character is None:
        raise forms.ValidationError(f"No character is called {name.strip()}.")
    return character


class CharacterField(LineField):
    is_published = False

    def clean(self, value: Any) -> Character:
        return character_called(super().clean(value))


class CharactersField(LineField):
    """Names with commas between them. Where a name has commas too, the longest one wins."""

    is_published = False

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(required=False, max_length=800, **kwargs)

    def clean(self, value: Any) -> list[Character]:
        parts, found = [part for part in super().clean(value).split(",") if part.strip()], []
        while parts:
            counts = {name_key(",".join(parts[:n])): n for n in range(1, len(parts[:20]) + 1)}
            known = Character.objects.filter(name_key__in=counts).values_list("name_key", flat=True)
            count = max((counts[key] for key in known), default=1)
            found.append(character_called(",".join(parts[:count])))
            del parts[:count]
        return found


class ScoreField(forms.ChoiceField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(choices=Ability.choices, **kwargs)


class ScoresField(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def __init__(self) -> None:
        super().__init__(label="Scores that it used", choices=Ability.choices)
