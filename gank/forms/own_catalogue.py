"""Forms for a campaign's own catalogue. The models hold the validation, as for the admin."""

import secrets
from typing import Any, NamedTuple

from django import forms
from django.db import models

from board.web.fields import LineField
from gank.models import Campaign, CatalogueEntry, Effect, MoveKind, StateKind, StateModifier
from gank.models.catalogue import Described

MOST_PARTS, BLANK_PARTS = 8, 2  # effects of an entry, or modifiers of a state
Kind = CatalogueEntry.Kind


class Sort(NamedTuple):
    """What a narrator can add."""

    model: type[Described]
    fields: str
    kinds: tuple[str, ...] = ()


SORTS = {
    "species": Sort(CatalogueEntry, "", (Kind.SPECIES,)),
    "body-type": Sort(CatalogueEntry, "", (Kind.BODY_TYPE,)),
    "attribute": Sort(
        CatalogueEntry, "price most_ranks paid_in requires", CatalogueEntry.ATTRIBUTES
    ),
    "item": Sort(CatalogueEntry, "starting_pick", (Kind.ITEM,)),
    "move": Sort(
        MoveKind,
        "for_everyone actor_score target_score bonus skill_cost damage inflicts surprise "
        "requires enters",
    ),
    "state": Sort(StateKind, "allows turns stacks score_name score escape"),
}
PARTS: dict[type[Described], tuple[Any, str, str]] = {
    CatalogueEntry: (
        Effect,
        "entry",
        "kind ability amount per_rank attribute when optional skill_cost move",
    ),
    StateKind: (StateModifier, "state", "ability amount when"),
}


def sort_of(row: Described) -> str:
    kind = getattr(row, "kind", None)
    return next(
        name
        for name, sort in SORTS.items()
        if isinstance(row, sort.model) and kind in (sort.kinds or (None,))
    )


def new_row(campaign: Campaign, sort: Sort) -> Described:
    """A slug stays in sheets for good, so it holds nobody's words."""
    if not sort.kinds:
        return sort.model(campaign=campaign)
    slug = f"own-{secrets.token_hex(8)}"
    return CatalogueEntry(campaign=campaign, kind=sort.kinds[0], slug=slug)


class InCampaign(forms.ModelForm[Any]):
    """It offers only what its campaign knows."""

    def __init__(self, *args: Any, campaign_id: int | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            if isinstance(field, forms.ModelChoiceField):
                rows: Any = field.queryset
                field.queryset = rows.known_in(campaign_id)


class OwnForm(InCampaign):
    parts: Any = None  # a formset

    def is_valid(self) -> bool:
        return super().is_valid() and (self.parts is None or self.parts.is_valid())

    def write(self) -> bool:
        """Returns whether anything changed."""
        self.save()
        if self.parts is not None:
            self.parts.save()
        return self.has_changed() or (self.parts is not None and self.parts.has_changed())


def form_for(row: Described, data: Any) -> OwnForm:
    sort, scope = SORTS[sort_of(row)], {"campaign_id": row.campaign_id}
    kind = ["kind"] if len(sort.kinds) > 1 and not row.pk else []  # sheets depend on it
    fields = ["name", *kind, "description", *sort.fields.split(), *["withdrawn"] * bool(row.pk)]
    shape: Any = forms.modelform_factory(sort.model, OwnForm, fields, formfield_callback=_field)
    form: OwnForm = shape(data, instance=row, **scope)
    if kind:
        form.fields["kind"] = forms.ChoiceField(choices={it: Kind(it).label for it in sort.kinds})
    if sort.model in PARTS:
        model, parent, names = PARTS[sort.model]
        formset = forms.inlineformset_factory(
            sort.model,
            model,
            InCampaign,
            fk_name=parent,
            fields=names.split(),
            extra=BLANK_PARTS,
            max_num=MOST_PARTS,
            absolute_max=MOST_PARTS,
            validate_max=True,
        )
        form.parts = formset(data, instance=row, form_kwargs=scope)
    return form


def _field(field: models.Field[Any, Any], **options: Any) -> Any:
    if isinstance(field, models.ManyToManyField):
        options["widget"] = forms.CheckboxSelectMultiple
        options["limit_choices_to"] = ~models.Q(kind=Kind.ITEM)
    elif isinstance(field, models.CharField) and not field.choices:
        options["form_class"] = LineField
    return field.formfield(**options)
