from dataclasses import asdict
from functools import cached_property
from typing import Any

from django import forms
from django.http import QueryDict

from board.forms.fields import LineField
from gank.catalogue import entries
from gank.characters import sheets
from gank.models import Campaign, CatalogueEntry, Character
from gank.rules import building
from gank.rules.building import Build
from gank.rules.character import ABILITIES

Kind = CatalogueEntry.Kind
MOST_COUNTED = 1000


def points(label: str, most: int, help_text: str = "") -> forms.IntegerField:
    return forms.IntegerField(
        label=label,
        min_value=0,
        max_value=most,
        required=False,
        help_text=help_text,
        widget=forms.NumberInput({"placeholder": "0", "inputmode": "numeric"}),
    )


class BuilderForm(forms.Form):
    name = LineField(max_length=40)
    species = forms.ChoiceField()
    species_name = LineField(label="Name your species", max_length=40, required=False)
    body_type = forms.ChoiceField()
    body_type_name = LineField(label="Name your body type", max_length=40, required=False)
    mind = points("Mind", 200)
    body = points("Body", 200)
    soul = points("Soul", 200)
    integrity = points("Extra Integrity", 200, f"{building.INTEGRITY_PRICE} points each")
    skill_points = points("Skill Points", 200, f"{building.SKILL_POINT_PRICE} points each")
    item = forms.ChoiceField(label="One item to start with", required=False)

    def __init__(
        self,
        data: QueryDict | None,
        start_from: Build | None,
        campaign: Campaign | None = None,
        **initial: str,
    ) -> None:
        self.catalogue = catalogue = entries.for_showing(campaign)
        super().__init__(
            data, initial={**(_as_fields(start_from) if start_from else {}), **initial}
        )
        self._list("species", catalogue.of_kind(Kind.SPECIES))
        self._list("body_type", catalogue.of_kind(Kind.BODY_TYPE))
        self._list("item", [each for each in catalogue.of_kind(Kind.ITEM) if each.starting_pick])
        self.for_sale = catalogue.for_sale(at_creation=True)
        for entry in self.for_sale:
            limit = f", up to {entry.most_ranks}" if entry.most_ranks > 1 else ""
            label = f"{entry} ({catalogue.price_of(entry)}{limit})"
            gives = catalogue.gives(entry)
            about = f"{entry.description} {gives and f'Gives {gives}.'}"
            self.fields[f"buy-{entry.slug}"] = (
                points(label, entry.most_ranks, about)
                if entry.most_ranks > 1
                else forms.BooleanField(label=label, help_text=about, required=False)
            )

    def _list(self, name: str, entries: list[CatalogueEntry]) -> None:
        field: Any = self.fields[name]
        options = [(e.slug, f"{e}: {self.catalogue.gives(e) or 'grants nothing'}") for e in entries]
        field.choices = options if field.required else [("", "None"), *options]
        field.initial = next((each.slug for each in entries if each.named_freely), None)

    @property
    def attribute_groups(self) -> dict[str, list[forms.BoundField]]:
        groups: dict[str, list[forms.BoundField]] = {}
        for entry in self.for_sale:
            groups.setdefault(entry.get_kind_display(), []).append(self[f"buy-{entry.slug}"])
        return groups

    def _value(self, name: str) -> Any:
        """Return the field's value, or its initial one if invalid, so any form can be counted.

        A number above its limit is returned as typed, so that the reckoning reports it.
        """
        field = self.fields[name]
        try:
            if isinstance(field, forms.IntegerField):
                return min(max(field.to_python(self[name].value()) or 0, 0), MOST_COUNTED)
            return field.clean(self[name].value())
        except forms.ValidationError:
            return field.initial

    @cached_property
    def build(self) -> Build:
        bought = {each.slug: int(self._value(f"buy-{each.slug}") or 0) for each in self.for_sale}
        return Build(
            species=self._value("species") or self.catalogue.of_kind(Kind.SPECIES)[0].slug,
            body_type=self._value("body_type") or self.catalogue.of_kind(Kind.BODY_TYPE)[0].slug,
            scores={ability: self._value(ability) or 0 for ability in ABILITIES},
            integrity=self._value("integrity") or 0,
            skill_points=self._value("skill_points") or 0,
            attributes={slug: ranks for slug, ranks in bought.items() if ranks},
            item=self._value("item") or "",
        )

    @property
    def choices_made(self) -> dict[str, Any]:
        """The arguments for the services. The form must be valid."""
        own_names = {name: self.cleaned_data[f"{name}_name"] for name in ("species", "body_type")}
        return {"name": self.cleaned_data["name"], "build": self.build, "own_names": own_names}

    @cached_property
    def tally(self) -> dict[str, Any]:
        reckoning = self.catalogue.reckon(self.build)
        character = Character(name="New").add(reckoning.lines)
        character.ranks = {slug: n for slug, n in character.ranks.items() if n > 0}
        items = [self.catalogue.entries[self.build.item]] if self.build.item else []
        return {
            "reckoning": reckoning,
            "sheet": sheets.at_full_strength(character, self.catalogue, items),
        }


def _as_fields(build: Build) -> dict[str, Any]:
    bought = {f"buy-{slug}": ranks for slug, ranks in build.attributes.items()}
    return asdict(build) | build.scores | bought
