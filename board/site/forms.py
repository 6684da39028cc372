import re
from dataclasses import dataclass
from typing import Any

from django import forms
from django.conf import settings
from django.core.validators import RegexValidator
from django.utils.text import slugify

from accounts.site_settings import SiteSettings
from board import colours, identity
from board.fights import games
from board.forms.fields import LineField, ProseField
from board.images.fields import PictureField
from board.images.limits import Box
from board.models import Page

LOGO = Box(1024, 512)
WEBHOOK = (
    r"https://(?:\w+\.)?discord(?:app)?\.com/api/(?:v\d+/)?webhooks/\d+/[\w-]+(\?thread_id=\d+)?"
)
SignUp = SiteSettings.SignUp


@dataclass
class Logo:
    """What a file input needs to show the current picture."""

    url: str

    def __str__(self) -> str:
        return "your logo"


class LinkField(forms.URLField):
    def __init__(self, **kwargs: Any) -> None:
        widget = forms.TextInput({"inputmode": "url", "autocapitalize": "none"})
        super().__init__(
            required=False, max_length=200, assume_scheme="https", widget=widget, **kwargs
        )

    def validate(self, value: str) -> None:
        if value and not value.startswith(("https://", "http://")):
            raise forms.ValidationError("A link begins with https://.")


class IdentityForm(forms.Form):
    own_name = LineField(label="Name", max_length=40, help_text="At the top of every page.")
    logo = PictureField(box=LOGO)
    accent = forms.RegexField(
        r"^#[0-9a-fA-F]{6}$",
        label="Accent colour",
        widget=forms.ColorInput,
        help_text="For links and buttons. It is made darker or lighter, to stay readable.",
        error_messages={"invalid": "Write the colour like #274f86."},
    )
    has_no_accent = forms.BooleanField(label="Go back to each game’s own colour", required=False)
    tagline = LineField(
        label="Headline",
        max_length=120,
        required=False,
        help_text="One line for the front page, and for links to the site in chat apps.",
    )
    text = ProseField(label="Front-page text", required=False)
    region_url = LinkField(label="Link to your region")
    discord_url = LinkField(label="Invitation link to your Discord")

    def __init__(self, data: Any, files: Any, site: SiteSettings) -> None:
        initial = vars(site) | {
            "own_name": site.name,
            "logo": Logo(identity.icon_url(site, "logo")) if site.has_logo else None,
            "accent": site.accent or colours.INK,
            "text": Page.objects.filter(slug=Page.FRONT).values_list("text", flat=True).first(),
        }
        super().__init__(data, files, initial=initial)
        self.fields["logo"].help_text = "It also becomes the site’s icon. A square one works best."
        if not site.accent:
            del self.fields["has_no_accent"]

    def clean(self) -> None:
        """A colour input cannot be empty, so its first value stands for no colour."""
        data = self.cleaned_data
        accent = data.get("accent", "").lower()
        data["accent"] = "" if data.pop("has_no_accent", False) or accent == colours.INK else accent
        if data.get("own_name") == settings.SITE_NAME:
            data["own_name"] = ""


class GamesForm(forms.Form):
    played = forms.MultipleChoiceField(
        label="Games played here",
        choices=lambda: [(game.slug, game.slug.title()) for game in games.every()],
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text="A game that is off leaves the menus, and nothing new starts in it. "
        "Its threads can still be read, and fights that have begun go on.",
    )

    def __init__(self, data: Any, site: SiteSettings) -> None:
        super().__init__(data, initial={"played": _other_games(site.games_off)})

    def clean(self) -> dict[str, Any]:
        return {"off": _other_games(self.cleaned_data.get("played", []))}


def _other_games(slugs: list[str]) -> list[str]:
    return [game.slug for game in games.every() if game.slug not in slugs]


class SignUpForm(forms.Form):
    sign_up = forms.ChoiceField(label="Who may sign up", choices=SignUp, widget=forms.RadioSelect)

    def __init__(self, data: Any, site: SiteSettings) -> None:
        super().__init__(data, initial=vars(site))

    def clean_sign_up(self) -> str:
        choice: str = self.cleaned_data["sign_up"]
        if choice == SignUp.VERIFIED and not settings.NATIONSTATES_CONTACT:
            raise forms.ValidationError(
                "Nations can be verified only once this site is linked to NationStates. "
                "Whoever hosts it must set BROADSIDE_NATIONSTATES_CONTACT."
            )
        return choice


class DiscordForm(forms.Form):
    own_webhook = LinkField(
        label="Webhook address",
        help_text="In Discord: Edit Channel, Integrations, Webhooks, Copy Webhook URL. "
        "That channel gets declarations, results, and pings for the players who ask for them.",
    )
    for_discord = forms.MultipleChoiceField(
        label="Also send",
        choices=SiteSettings.ForDiscord,
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    discord_client_id = LineField(
        label="Client ID",
        required=False,
        validators=[RegexValidator(r"^[0-9]{15,20}$", "A client ID is 15 to 20 digits.")],
        widget=forms.TextInput({"autocomplete": "off"}),
    )
    discord_secret = forms.CharField(
        label="Client secret",
        max_length=100,
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def __init__(self, data: Any, site: SiteSettings) -> None:
        super().__init__(data, initial=vars(site))
        self.site = site
        if site.discord_secret:
            self.fields[
                "discord_secret"
            ].help_text = "Leave it empty to keep the one that is saved."
        if settings.DISCORD_WEBHOOK:
            self.fields[
                "own_webhook"
            ].help_text = "Leave it empty for the one that your host has set."

    def clean_own_webhook(self) -> str:
        """The site calls it, so it can only be Discord's."""
        address: str = self.cleaned_data["own_webhook"]
        if address and not re.fullmatch(WEBHOOK, address, re.ASCII):
            raise forms.ValidationError("It must begin with https://discord.com/api/webhooks/.")
        return address

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        secret = data["discord_secret"] or self.site.discord_secret
        data["discord_secret"] = secret if data["discord_client_id"] else ""
        if data["discord_client_id"] and not secret:
            self.add_error("discord_secret", "Signing in needs the secret too.")
        if data["for_discord"] and not (data["own_webhook"] or settings.DISCORD_WEBHOOK):
            self.add_error("own_webhook", "Without it there is nowhere to send those.")


class PageForm(forms.Form):
    title = LineField(max_length=60)
    slug = LineField(
        label="Address", max_length=50, required=False, help_text="Leave it empty to use the title."
    )
    text = ProseField(required=False, help_text="With no text, the page is not shown.")
    rulebook = forms.ChoiceField(
        label="Also show it in a rulebook",
        choices=lambda: [("", "No"), *((it.slug, it.slug.title()) for it in games.every())],
        required=False,
        help_text="Each change is then announced to the players.",
    )
    note = LineField(label="What has changed, for the announcement", max_length=300, required=False)

    def __init__(self, data: Any, page: Page) -> None:
        super().__init__(data, initial=vars(page))
        if page.pk:
            del self.fields["slug"]  # links depend on it
        if not (page.rulebook and page.text):
            del self.fields["note"]
        if page.slug == Page.PRIVACY:
            del self.fields["rulebook"]
            help_text = "Such as whom to contact. Under it, the site says what it stores and sends."
            self.fields["text"].help_text = help_text

    def clean_slug(self) -> str:
        slug: str = slugify(self.cleaned_data["slug"] or self.cleaned_data.get("title", ""))[:50]
        if not slug and "title" in self.cleaned_data:
            raise forms.ValidationError("Give it an address of plain letters or digits.")
        if other := Page.objects.filter(slug=slug).first():
            raise forms.ValidationError(f"The page “{other}” already has the address {slug}.")
        return slug
