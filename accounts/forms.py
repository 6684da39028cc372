"""allauth's forms, changed so that only a confirmed email address counts as taken."""

from contextlib import suppress
from typing import Any

from allauth.account import forms
from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from django.core.exceptions import ValidationError

from accounts import reserved
from accounts.models import User, is_name_letter, player_called

EMAIL_IS_BARRED = "That address belongs to an account that is muted, banned, suspended or removed."


class NewAccountChecks(forms.BaseSignupForm):  # type: ignore[misc]
    """For signing up with a password or with Discord."""

    def clean_username(self) -> str:
        """A name with a space or an apostrophe is refused, and the nearest free one filled in."""
        try:
            return str(super().clean_username())
        except ValidationError as refusal:
            typed = self.cleaned_data["username"]
            if all(map(is_name_letter, typed)) or not (nearest := nearest_free_name(typed)):
                raise
            self.data: Any = self.data.copy()
            self.data["username"] = nearest
            offer = f"“{nearest}” is free, so it is filled in for you."
            raise ValidationError([*refusal.messages, offer]) from refusal

    def validate_unique_email(self, value: str) -> str:
        if EmailAddress.objects.is_verified(value):
            raise ValidationError("An account has this address. Sign in, or reset its password.")
        if reserved.is_email_barred(value):
            raise ValidationError(EMAIL_IS_BARRED)
        return value


class AddEmailForm(forms.AddEmailForm):  # type: ignore[misc]
    def clean_email(self) -> str:
        email: str = super().clean_email()
        if reserved.is_email_barred(email, asking=self.user):
            raise ValidationError(EMAIL_IS_BARRED)
        return email


class ResetPasswordForm(forms.ResetPasswordForm):  # type: ignore[misc]
    def clean_email(self) -> str:
        email: str = super().clean_email()
        confirmed = EmailAddress.objects.filter(email=email.lower(), verified=True)
        self.users = list(User.objects.filter(pk__in=confirmed.values("user"), is_active=True))
        return email


def as_a_username(typed: str) -> str:
    return "".join(filter(is_name_letter, "_".join(typed.split())))[:28].strip("_")


def nearest_free_name(typed: str) -> str:
    stem = as_a_username(typed)
    for name in (stem, f"{stem}2", f"{stem}3") if stem else ():
        with suppress(ValidationError):
            return str(get_adapter().clean_username(name))
    return ""


def likely_free_name(typed: str) -> str:
    """For a form's first value. It skips the search for look-alikes, which reads every name."""
    with suppress(ValidationError):
        name: str = get_adapter().clean_username(as_a_username(typed), shallow=True)
        if not (player_called(name) or reserved.is_name_reserved(name)):
            return name
    return nearest_free_name(typed)
