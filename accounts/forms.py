"""allauth's forms, changed so that only a confirmed email address counts as taken."""

from allauth.account import forms
from allauth.account.models import EmailAddress
from django.core.exceptions import ValidationError

from accounts import reserved
from accounts.models import User

EMAIL_IS_BARRED = "That address belongs to an account that is muted, banned or suspended."


class SignupForm(forms.SignupForm):  # type: ignore[misc]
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
