from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.conf import settings
from django.forms.renderers import TemplatesSetting
from django.http import QueryDict

from accounts.models import User
from board.fields import LineField, LinesField, ProseField
from board.models import Notice

NOT_PLACES = {"localtime", "Factory"}  # files among the system's zones, which no browser knows


def whole_number(text: str | None) -> int:
    """For numbers that our own pages send. Anything else is 0."""
    return int(text) if text and text.isdecimal() and len(text) < 10 else 0


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class ThreadForm(forms.Form):
    title = LineField(max_length=120)
    text = ProseField(label="First post")


class PostForm(forms.Form):
    text = ProseField(label="Your post", required=False)

    def __init__(self, *args: Any, in_character: bool = False, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if in_character:
            self.fields["text"].label = "Tell the story"


class CaseForm(forms.Form):
    text = LinesField(label="What is wrong?", max_length=2000)


class PreferencesForm(forms.Form):
    time_zone = forms.ChoiceField(
        required=False,
        choices=lambda: [
            ("", "My browser's own"),
            *((zone, zone) for zone in sorted(available_timezones() - NOT_PLACES)),
        ],
    )
    no_email_for = forms.MultipleChoiceField(
        label="Email me when",
        choices=Notice.Kind.choices,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Only to an address that you have confirmed.",
    )
    discord_id = forms.RegexField(
        r"^[0-9]{15,20}$",
        label="Ping me on Discord when it is my turn",
        required=False,
        strip=True,
        help_text="Your Discord user ID. Leave it empty for no pings.",
        error_messages={"invalid": "A Discord user ID is 15 to 20 digits, and not your name."},
    )

    def __init__(self, player: User, data: QueryDict | None) -> None:
        initial = {"time_zone": player.time_zone, "discord_id": player.discord_id}
        super().__init__(data, initial=initial | {"no_email_for": _others(player.no_email_for)})
        if not settings.SENDS_MAIL:
            del self.fields["no_email_for"]
        if not settings.DISCORD_WEBHOOK:
            del self.fields["discord_id"]

    def clean_no_email_for(self) -> list[str]:
        """People tick what they want. What is stored is the rest, so a new kind starts on."""
        return _others(self.cleaned_data["no_email_for"])


def _others(kinds: list[str]) -> list[str]:
    return [kind for kind in Notice.Kind.values if kind not in kinds]
