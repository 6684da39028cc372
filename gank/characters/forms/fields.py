from collections.abc import Collection
from typing import Any

from django import forms
from django.db.models import QuerySet

from board.forms.fields import LineField
from gank.models import Character
from gank.models.catalogue import Ability
from gank.models.characters import name_key
from gank.models.scenes import MOST_OF_ONE
from gank.rules.fighter import Fighter


def character_called(name: str, among: QuerySet[Character] | None = None) -> Character:
    """Find a character by name in `among`, which defaults to the lobby."""
    among = Character.objects.in_lobby() if among is None else among
    character = among.filter(name_key=name_key(name)).first()
    if character is None:
        raise forms.ValidationError(f"No character is called {name.strip()}.")
    return character


class CharacterField(LineField):
    is_published = False
    among: QuerySet[Character] | None = None

    def clean(self, value: Any) -> Character:
        return character_called(super().clean(value), self.among)


class CharactersField(LineField):
    """Comma-separated names. If a name contains commas, the longest match is used."""

    is_published = False

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(required=False, max_length=800, **kwargs)

    def clean(self, value: Any) -> list[Character]:
        parts, found = [part for part in super().clean(value).split(",") if part.strip()], []
        while parts:
            counts = {name_key(",".join(parts[:n])): n for n in range(1, len(parts[:20]) + 1)}
            known = Character.objects.in_lobby().filter(name_key__in=counts).only("name_key")
            count = max((counts[each.name_key] for each in known), default=1)
            found.append(character_called(",".join(parts[:count])))
            del parts[:count]
        return found


class ScoresField(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def __init__(self) -> None:
        super().__init__(label="Scores that it used", choices=Ability.choices)


class ModifiersField(forms.MultipleChoiceField):
    """A fighter's optional modifiers, with the positive ones ticked."""

    widget = forms.CheckboxSelectMultiple

    def __init__(self, fighter: Fighter, abilities: Collection[str]) -> None:
        optional = [it for it in fighter.all_modifiers if it.optional and it.ability in abilities]
        super().__init__(
            choices={it.name: f"{it.name}, {it.amount:+} {it.ability.title()}" for it in optional},
            initial=[each.name for each in optional if each.amount > 0],
            required=False,
        )


class CountField(forms.IntegerField):
    def __init__(self, label: str = "How many") -> None:
        super().__init__(label=label, min_value=1, max_value=MOST_OF_ONE, initial=1)


def describe_pairing(ours: str, theirs: str) -> str:
    return ours.title() if ours == theirs else f"{ours.title()} against {theirs.title()}"


class BySidesField(forms.BooleanField):
    def __init__(self) -> None:
        label = "Take turns by sides: a whole side acts at once, in any order"
        super().__init__(label=label, initial=True, required=False)
