"""Forms for a campaign's own catalogue. Validation is in the models, shared with the admin."""

from typing import Any, NamedTuple

from django import forms
from django.db import models

from board.forms.fields import LineField
from gank.models import Campaign, CatalogueEntry, Effect, MoveKind, StateKind, StateModifier
from gank.models.catalogue import Described, own_slug

MOST_PARTS, BLANK_PARTS = 8, 2  # effects of an entry, or modifiers of a state
Kind = CatalogueEntry.Kind


class Sort(NamedTuple):
    """A kind of catalogue row that a narrator can add."""

    model: type[Described]
    fields: str
    kinds: tuple[str, ...] = ()


class Wording(NamedTuple):
    label: str
    help_text: str = ""
    empty: str = ""  # the label of the empty choice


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
        "requires enters targets restores helps guards uses_up",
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
# These replace the models' labels and help texts, which are written for the admin.
WORDING: dict[type[models.Model], dict[str, Wording]] = {
    CatalogueEntry: {
        "kind": Wording("What kind of attribute", "A Natural one is bought only with the build."),
        "price": Wording(
            "What a rank costs",
            "Leave it empty if it is not for sale. At 0, anyone who has what it needs gets it.",
        ),
        "most_ranks": Wording("How many ranks a character can have"),
        "paid_in": Wording(
            "It is paid for with", "Points, or ranks of another attribute.", "Points"
        ),
        "requires": Wording("A character first needs"),
        "starting_pick": Wording("A new character may start with it"),
    },
    MoveKind: {
        "for_everyone": Wording(
            "Everyone can use it",
            "Otherwise it comes with an attribute or an item, or you give it to one of the cast.",
        ),
        "actor_score": Wording("Its user clashes with", empty="No clash"),
        "target_score": Wording("The target defends with", empty="No clash"),
        "bonus": Wording("Added to its user’s score"),
        "skill_cost": Wording("Skill Points that it costs"),
        "damage": Wording("It deals damage"),
        "inflicts": Wording("A success leaves the target", empty="As they were"),
        "surprise": Wording(
            "It takes them by surprise", "That state lands before the clash, whatever the result."
        ),
        "requires": Wording("Its user must first be", "The move ends that state.", "In any state"),
        "enters": Wording("Afterwards its user is", empty="As they were"),
        "targets": Wording("How many targets its clash can have"),
        "restores": Wording("Integrity that it restores to an ally or its user"),
        "helps": Wording("What it adds to their next clash"),
        "guards": Wording("Its user takes the next attack meant for an ally"),
        "uses_up": Wording("It uses up the item that gives it"),
    },
    StateKind: {
        "allows": Wording("A fighter in it can take"),
        "turns": Wording(
            "How many of their turns it lasts", "Leave it empty if it does not wear off."
        ),
        "stacks": Wording("It can be held along with other states"),
        "score_name": Wording(
            "What an escape is up against", "Such as Grip. Leave it empty for no escape."
        ),
        "score": Wording("The number to beat"),
        "escape": Wording("The score to escape with", empty="No escape"),
    },
    Effect: {
        "kind": Wording("It gives", empty="Nothing"),
        "ability": Wording("Which score", empty="Pick one"),
        "amount": Wording("How much"),
        "per_rank": Wording("That much for each rank"),
        "attribute": Wording(
            "Which attribute", "The one that is given, or whose ranks are counted.", "No other"
        ),
        "when": Wording("It counts"),
        "optional": Wording("Only if its player picks it for a clash"),
        "skill_cost": Wording("Skill Points that it costs"),
        "move": Wording("Which move", empty="Pick one"),
    },
    StateModifier: {
        "ability": Wording("Which score", empty="None"),
        "amount": Wording("How much", "Below 0 for a penalty."),
        "when": Wording("It counts"),
    },
}
WITHDRAWN = Wording("No longer offer it", "Sheets and fights that have it keep it.")


def sort_of(row: Described) -> str:
    kind = getattr(row, "kind", None)
    return next(
        name
        for name, sort in SORTS.items()
        if isinstance(row, sort.model) and kind in (sort.kinds or (None,))
    )


def new_row(campaign: Campaign, sort: Sort) -> Described:
    """Return an unsaved row."""
    if not sort.kinds:
        return sort.model(campaign=campaign)
    return CatalogueEntry(campaign=campaign, kind=sort.kinds[0], slug=own_slug())


class InCampaign(forms.ModelForm[Any]):
    """A form whose choices are limited to one campaign's catalogue, labelled from WORDING."""

    def __init__(self, *args: Any, campaign_id: int | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            if isinstance(field, forms.ModelChoiceField):
                rows: Any = field.queryset
                field.queryset = rows.known_in(campaign_id)
        wordings = WORDING[type(self.instance)] | {"withdrawn": WITHDRAWN}
        for name in wordings.keys() & self.fields.keys():
            _reword(self.fields[name], wordings[name])


def _reword(field: Any, wording: Wording) -> None:
    field.label, field.help_text = wording.label, wording.help_text
    if wording.empty and isinstance(field, forms.ModelChoiceField):
        field.empty_label = wording.empty
    elif wording.empty:
        field.choices = [
            (value, label if value else wording.empty) for value, label in field.choices
        ]


class Parts(forms.BaseInlineFormSet[Any, Any, Any]):
    def add_fields(self, form: Any, index: int | None) -> None:
        super().add_fields(form, index)
        form.fields["DELETE"].label = "Take this away"


class OwnForm(InCampaign):
    parts: Any = None  # a formset

    def is_valid(self) -> bool:
        return super().is_valid() and (self.parts is None or self.parts.is_valid())

    def write(self) -> bool:
        """Save the form and its formset, and return whether anything changed."""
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
        form.fields["kind"].choices = {it: Kind(it).label for it in sort.kinds}  # type: ignore[attr-defined]
    if sort.model in PARTS:
        model, parent, names = PARTS[sort.model]
        formset = forms.inlineformset_factory(
            sort.model,
            model,
            InCampaign,
            Parts,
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
