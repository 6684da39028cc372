from functools import cache
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import BaseModelAdmin
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.admin_access import ModeratorsEdit, PartOfItsParent
from board import site_cache
from gank.models import CatalogueEntry, Effect, MoveKind, StateKind, StateModifier


class SiteEntriesOnly(BaseModelAdmin[Any]):
    """Leaves campaigns' own entries out of the admin's choices."""

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        """Also leaves out the pop-up icons beside each, which are slow and crowd a phone."""
        if not db_field.is_relation:
            return super().formfield_for_dbfield(db_field, request, **kwargs)
        kwargs |= {"queryset": _choices(db_field), "limit_choices_to": None}
        if db_field.many_to_many:
            return self.formfield_for_manytomany(db_field, request, **kwargs)
        return self.formfield_for_foreignkey(db_field, request, **kwargs)


@cache
def _choices(field: Any) -> Any:
    """With its `limit_choices_to`, which Django would otherwise add again for each form."""
    rows = field.related_model.objects.known_in(None).only("name")
    return rows.filter(**field.get_limit_choices_to())


class CatalogueAdmin(SiteEntriesOnly, ModeratorsEdit):
    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).filter(campaign=None)

    def get_search_fields(self, request: HttpRequest) -> Any:
        """A type-to-pick box shows only names, so a match in a description would be puzzling."""
        is_picking = request.resolver_match and request.resolver_match.url_name == "autocomplete"
        return ["name"] if is_picking else self.search_fields

    def save_model(self, *args: Any) -> None:
        super().save_model(*args)
        site_cache.expire()


class EffectInline(SiteEntriesOnly, PartOfItsParent, admin.StackedInline[Effect, CatalogueEntry]):
    model = Effect
    fk_name = "entry"
    template = "admin/gank/effects.html"
    autocomplete_fields = ["attribute", "move"]
    fields = [
        *("kind", "ability", "amount", "per_rank", "attribute"),
        *("when", "optional", "move", "skill_cost"),
    ]

    def get_extra(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> int:
        return 0 if obj and obj.effects.exists() else 1  # "Add another" gives more


class StateModifierInline(PartOfItsParent, admin.TabularInline[StateModifier, StateKind]):
    model = StateModifier
    extra = 1


@admin.register(CatalogueEntry)
class CatalogueEntryAdmin(CatalogueAdmin):
    list_display = ["name", "kind", "price", "withdrawn"]
    list_filter = ["kind", "withdrawn", "published"]
    search_fields = ["name", "description"]
    fields = [
        *("name", "slug", "kind", "description", "published", "withdrawn"),
        *("price", "paid_in", "requires", "most_ranks", "named_freely", "starting_pick"),
    ]
    autocomplete_fields = ["requires"]
    inlines = [EffectInline]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["slug", "kind"] if obj else []  # sheets depend on them

    def get_prepopulated_fields(self, request: HttpRequest, obj: Any = None) -> dict[str, Any]:
        return {} if obj else {"slug": ["name"]}


@admin.register(MoveKind)
class MoveKindAdmin(CatalogueAdmin):
    list_display = ["name", "actor_score", "target_score", "skill_cost", "damage", "for_everyone"]
    list_filter = ["for_everyone", "damage"]
    search_fields = ["name", "description"]
    fields = [
        *("name", "description", "published", "withdrawn"),
        *("for_everyone", "actor_score", "target_score"),
        *("bonus", "skill_cost", "damage", "inflicts", "surprise", "requires", "enters"),
        *("targets", "restores", "helps", "guards", "uses_up"),
    ]


@admin.register(StateKind)
class StateKindAdmin(CatalogueAdmin):
    list_display = ["name", "allows", "turns", "stacks"]
    list_filter = ["allows"]
    search_fields = ["name", "description"]
    fields = [
        *("name", "description", "published", "withdrawn"),
        *("allows", "stacks", "turns", "score_name", "score", "escape"),
    ]
    inlines = [StateModifierInline]
