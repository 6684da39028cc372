from typing import Any

from allauth.account import forms as account_forms
from allauth.core import context
from allauth.socialaccount import forms as discord_forms
from django.conf import settings
from django.http import HttpRequest

from accounts.forms import NewAccountChecks
from accounts.models import User
from board.forms.fields import LinesField
from board.notifications import pings
from board.signup import gate


class Gated(NewAccountChecks):
    applies = True  # for approval, if it is not let in at once

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.applies and gate.status_for(context.request.session) == User.Status.WAITING:
            self.fields["message"] = LinesField(
                label="Who are you?",
                help_text="An officer approves each account. Name your nation, or who sent you.",
                max_length=500,
                is_published=False,
            )

    def custom_signup(self, request: HttpRequest, user: User) -> None:
        message = self.cleaned_data.get("message", "")
        gate.let_in(request.session, user, message=message, applies=self.applies)


class SignupForm(Gated, account_forms.SignupForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # allauth hides it with an inline style, which the content security policy would block.
        honeypot = self.fields[settings.ACCOUNT_SIGNUP_FORM_HONEYPOT_FIELD]
        honeypot.template_name = "forms/honeypot.html"


class DiscordSignupForm(Gated, discord_forms.SignupForm):  # type: ignore[misc]
    pass


class UnlinkDiscordForm(discord_forms.DisconnectForm):  # type: ignore[misc]
    def save(self) -> None:
        super().save()
        pings.set_pings(player=self.request.user, is_on=False)
