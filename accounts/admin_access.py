"""Admin permissions. They follow from a user's role, and Django's permission rows are unused."""

from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from accounts.admin_queues import Queue


class ModeratorsRead(admin.ModelAdmin[Any]):
    """Read-only for moderators. Every change is an admin action that calls a service."""

    change_form_template = "admin/row.html"
    list_per_page = 25
    show_full_result_count = False
    queues: Sequence[Queue] = ()  # for the front page
    queues_hold_up_players = False  # if so, queued rows also appear in moderators' inboxes

    def may_edit(self, request: HttpRequest) -> bool:
        return False

    def address_in_queue(self, row: Any) -> str:
        return reverse(f"admin:{self.opts.app_label}_{self.opts.model_name}_change", args=[row.pk])

    def buttons(self, request: HttpRequest, row: Any) -> Sequence[object]:
        return ()

    def action_applies(self, action: str, row: Any) -> bool:
        return True

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        """Puts every applicable action on the row's own page, as a button."""
        if row := context["original"]:
            context["tools"] = self.buttons(request, row)
            actions = self.get_action_choices(request, [])
            context["row_actions"] = [each for each in actions if self.action_applies(each[0], row)]
        context |= {"show_save_and_add_another": False, "show_save_and_continue": False}
        if not self.may_edit(request):
            context |= {"title": row, "subtitle": None}
        return super().render_change_form(request, context, *args, **kwargs)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        """Defaults to the columns of the list, so that no field is shown by accident."""
        return self.fields or self.list_display

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return getattr(request.user, "is_moderator", False)

    def has_governor_permission(self, request: HttpRequest) -> bool:
        return getattr(request.user, "is_governor", False)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.may_edit(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.may_edit(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ModeratorsEdit(ModeratorsRead):
    def may_edit(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)


class GovernorEdits(ModeratorsRead):
    def may_edit(self, request: HttpRequest) -> bool:
        return self.has_governor_permission(request)


class PartOfItsParent:
    """Permissions for an inline. The parent's page has already checked the user."""

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True
