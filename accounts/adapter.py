"""The site's changes to allauth's handling of usernames and mail."""

import unicodedata
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.mfa.adapter import DefaultMFAAdapter
from django.contrib.auth.backends import ModelBackend
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from accounts import names, reserved, site_settings
from accounts.models import User, names_taken, player_called


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        site = {"site_settings": site_settings.current()}
        super().send_mail(template_prefix, email, context | site)

    def format_email_subject(self, subject: str) -> str:
        return f"[{site_settings.current().name}] {subject}"

    def clean_username(
        self, username: str, shallow: bool = False, *, may_be_official: bool = False
    ) -> str:
        name: str = super().clean_username(unicodedata.normalize("NFKC", username), shallow=True)
        taken = () if shallow else names_taken()
        if reason := names.why_not(name, taken, may_be_official=may_be_official):
            raise ValidationError(reason)
        if not shallow and reserved.is_name_reserved(name):
            raise ValidationError(reserved.NAME_IS_RESERVED)
        return name


class TwoFactorAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    def get_totp_issuer(self) -> str:
        return site_settings.current().name


class AccentedNameBackend(ModelBackend):
    """Signs in by a non-ASCII name in any letter case, which databases fold differently.

    It also accepts a player's original name after a moderator has removed that name.
    """

    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **others: Any,
    ) -> User | None:
        if not (username and password and (player := player_called(username))):
            return None
        if username.isascii() and player.username.lower() == username.lower():
            return None  # allauth tries that one
        return player if player.check_password(password) and player.is_active else None
