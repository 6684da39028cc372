from collections.abc import Sequence
from typing import Any

from django import forms
from django.db.models import Model, QuerySet
from django.utils.safestring import mark_safe

from board.forms.fields import LineField, LinesField
from board.images.fields import PictureField
from board.threads.page_cache import remembered
from gank.campaigns.cast import COPIED, STATS, Details
from gank.catalogue.entries import Catalogue
from gank.characters.forms.sheet import DescriptionForm
from gank.models import CatalogueEntry, MoveKind

LARGEST_STAT = 10_000


def stat(label: str, least: int = 0) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=least, max_value=LARGEST_STAT)


def ticks() -> Any:
    return forms.ModelMultipleChoiceField(None, required=False, widget=forms.CheckboxSelectMultiple)


class CastForm(DescriptionForm):
    name = LineField(max_length=40)
    species = LineField(max_length=40, required=False)
    recurs = forms.BooleanField(
        label="A recurring character",
        required=False,
        help_text="One of a kind, whose wounds last. Otherwise each fight gets fresh copies.",
    )
    mind, body, soul = stat("Mind"), stat("Body"), stat("Soul")
    natural_integrity, natural_skill_points = stat("Integrity", 1), stat("Skill Points")
    moves, items = ticks(), ticks()
    portrait = PictureField()
    notes = LinesField(
        max_length=600,
        required=False,
        help_text="Players can read this once the character has appeared.",
    )

    def __init__(
        self, catalogue: Catalogue, start: Details, *args: Any, portrait: Any = None
    ) -> None:
        super().__init__(*args)
        self.initial = vars(start) | dict(start.stats) | {"portrait": portrait}
        assert catalogue.campaign
        fields: Any = self.fields
        known = MoveKind.objects.known_in(catalogue.campaign.pk)
        moves = known.filter(for_everyone=False, withdrawn=False)
        items = CatalogueEntry.items_in(catalogue.campaign.pk)
        fields["moves"].queryset = _and_held(moves, start.moves)
        fields["items"].queryset = _and_held(items, start.items)
        fields["moves"].label_from_instance = lambda it: (
            f"{it}: {catalogue.listed_move(it.pk).effect}"
        )
        fields["items"].label_from_instance = lambda it: _with_what_it_gives(catalogue, it)
        self.start, self.attributes = start, catalogue.of_kind(*CatalogueEntry.ATTRIBUTES)
        for entry in self.attributes:
            ranks, label = start.ranks.get(entry.slug, 0), _with_what_it_gives(catalogue, entry)
            fields[f"has-{entry.slug}"] = (
                forms.IntegerField(
                    label=label, min_value=0, max_value=100, required=False, initial=ranks or None
                )
                if entry.most_ranks > 1
                else forms.BooleanField(label=label, required=False, initial=bool(ranks))
            )

    def ranks_as_html(self) -> str:
        """There are dozens of these fields, so they are kept while nobody has touched them."""
        ranks = [self[f"has-{each.slug}"] for each in self.attributes]

        def render() -> str:
            return mark_safe("".join(each.as_field_group() for each in ranks))

        looks = [(it.name, it.label, it.widget_type, it.initial) for it in ranks]
        return render() if self.is_bound else remembered(repr(looks), render)

    @property
    def details(self) -> Details:
        """The cleaned data as Details. The form must be valid."""
        data = self.cleaned_data
        ranks = {each.slug: int(data[f"has-{each.slug}"] or 0) for each in self.attributes}
        return Details(
            **{name: data[name] for name in ("name", *COPIED)},
            portrait=data["portrait"],
            stats={name: data[name] for name in STATS},
            ranks={slug: count for slug, count in {**self.start.ranks, **ranks}.items() if count},
            moves=list(data["moves"]),
            items=list(data["items"]),
        )


def _and_held(offered: QuerySet[Any], held: Sequence[Model]) -> QuerySet[Any]:
    """Add withdrawn entries that the sheet already has, so that they stay until unticked."""
    kept: QuerySet[Any] = offered.model.objects.filter(pk__in=[each.pk for each in held])
    return offered | kept


def _with_what_it_gives(catalogue: Catalogue, entry: CatalogueEntry) -> str:
    gives = catalogue.gives(catalogue.by_id[entry.pk])
    return f"{entry}: {gives}" if gives else entry.name
