"""What allauth asks of the gate, and of the governor's settings for Discord."""

from typing import Any

from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialApp
from django.http import Http404, HttpRequest

from accounts import adapter, site_settings
from accounts.models import User
from board.signup import gate


class AccountAdapter(adapter.AccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return gate.status_for(request.session) is not None

    def new_user(self, request: HttpRequest) -> User:
        """It can do nothing until `gate.let_in` has admitted it."""
        return User(status=User.Status.WAITING)


class DiscordAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def list_apps(self, request: HttpRequest, *args: Any, **kwargs: Any) -> list[SocialApp]:
        site = site_settings.current()
        keys = {"client_id": site.discord_client_id, "secret": site.discord_secret}
        return [SocialApp(provider="discord", **keys)] if site.has_discord_sign_in else []

    def get_app(self, request: HttpRequest, *args: Any, **kwargs: Any) -> SocialApp:
        if not (apps := self.list_apps(request)):
            raise Http404
        return apps[0]

    def populate_user(self, request: HttpRequest, sociallogin: Any, data: dict[str, Any]) -> User:
        """Only the name is taken from Discord, as a suggestion."""
        player: User = sociallogin.user
        player.username = data.get("username") or ""
        return player
