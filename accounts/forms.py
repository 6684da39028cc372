"""An address belongs to whoever has confirmed it. Typing one in gives no claim to it."""

from allauth.account import forms
from allauth.account.models import EmailAddress
from django.core.exceptions import ValidationError

from accounts.models import User


class SignupForm(forms.SignupForm):  # type: ignore[misc]
    def validate_unique_email(self, value: str) -> str:
        if EmailAddress.objects.is_verified(value):
            raise ValidationError("An account has this address. Sign in, or reset its password.")
        return value


class ResetPasswordForm(forms.ResetPasswordForm):  # type: ignore[misc]
    def clean_email(self) -> str:
        email: str = super().clean_email()
        confirmed = EmailAddress.objects.filter(email=email.lower(), verified=True)
        self.users = list(User.objects.filter(pk__in=confirmed.values("user"), is_active=True))
        return email
