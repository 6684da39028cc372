from allauth.account.admin import EmailAddress
from allauth.mfa.admin import Authenticator
from allauth.socialaccount.admin import SocialAccount, SocialApp, SocialToken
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
admin.site.unregister([Authenticator, EmailAddress, Group, SocialAccount, SocialApp, SocialToken])


class UserAdmin(ModeratorsRead):
    """A base class. The board registers a subclass that adds punishments and notifications."""

    list_display = ["username", "role", "status", "date_joined", "last_login"]
    list_filter = ["status", "is_staff", "is_active"]
    search_fields = ["username"]
    ordering = ["username"]
    actions = ["issue_reset_links"]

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
        """Shows the links last issued. It is a separate page, so a reload issues no more."""
        links = request.session.get("reset_links", {})
        context = self.admin_site.each_context(request) | {"title": "Reset links", "links": links}
        return TemplateResponse(request, "accounts/reset_links.html", context)
