from allauth.account.admin import EmailAddress
from allauth.mfa.admin import Authenticator
from django.contrib import admin, messages
from django.contrib.auth.admin import Group  # type: ignore[attr-defined]
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path

from accounts import services
from accounts.admin_access import ModeratorsRead
from accounts.models import User, signed_in

# Imported from their admin modules, so that they are registered before this runs.
admin.site.unregister([Authenticator, EmailAddress, Group])


class UserAdmin(ModeratorsRead):
    """Registered by the board, which adds its punishments and notices."""

    list_display = ["username", "role", "date_joined", "last_login"]
    list_filter = ["is_staff", "is_active"]
    search_fields = ["username"]
    ordering = ["username"]
    actions = ["issue_reset_links", "appoint_officers", "dismiss_officers"]
    set_officer = staticmethod(services.set_officer)

    def action_applies(self, action: str, row: User) -> bool:
        applies = {"appoint_officers": not row.is_staff, "dismiss_officers": row.is_staff}
        return action not in applies or (applies[action] and not row.is_superuser)

    @admin.action(description="Issue a password reset link", permissions=["view"])
    def issue_reset_links(
        self, request: HttpRequest, players: QuerySet[User]
    ) -> HttpResponse | None:
        try:
            links = {
                player.username: services.reset_link(moderator=signed_in(request), player=player)
                for player in players
            }
        except PermissionDenied as refusal:
            messages.error(request, str(refusal))
            return None
        for player in players:
            self.log_change(request, player, "Issued a password reset link.")
        request.session["reset_links"] = links
        return redirect("admin:reset_links")

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.reset_links)
        return [path("reset-links/", view, name="reset_links"), *super().get_urls()]

    def reset_links(self, request: HttpRequest) -> HttpResponse:
        """Those that were last issued. A page of its own, so that reloading issues no more."""
        links = request.session.get("reset_links", {})
        context = self.admin_site.each_context(request) | {"title": "Reset links", "links": links}
        return TemplateResponse(request, "accounts/reset_links.html", context)

    @admin.action(description="Appoint as officer", permissions=["governor"])
    def appoint_officers(self, request: HttpRequest, players: QuerySet[User]) -> None:
        self._set_officers(request, players, is_officer=True)

    @admin.action(description="Dismiss as officer", permissions=["governor"])
    def dismiss_officers(self, request: HttpRequest, players: QuerySet[User]) -> None:
        self._set_officers(request, players, is_officer=False)

    def _set_officers(
        self, request: HttpRequest, players: QuerySet[User], is_officer: bool
    ) -> None:
        for player in players:
            try:
                self.set_officer(governor=signed_in(request), player=player, is_officer=is_officer)
            except PermissionDenied as refusal:
                messages.error(request, str(refusal))
            else:
                self.log_change(request, player, f"Role: {player.role}.")
                messages.success(request, f"{player} is now: {player.role}.")
