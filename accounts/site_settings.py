"""What the governor sets in the admin. It is here because names and sign-ups depend on it."""

import secrets
import time
from typing import Any

from django.conf import settings
from django.db import models, transaction


class SiteSettings(models.Model):
    """It has one row, or none until something is set."""

    class SignUp(models.TextChoices):
        OPEN = "open", "Anyone"
        INVITATION = "invitation", "Only people with an invitation link"
        APPROVAL = "approval", "Anyone, once an officer has approved them"
        VERIFIED = "verified", "Only verified nations of the region and its embassies"
        CLOSED = "closed", "Nobody"

    class ForDiscord(models.TextChoices):
        ANNOUNCEMENTS = "announcements", "Announcements"
        RULINGS = "rulings", "Public rulings"
        NEWS = "news", "The week’s news, each Monday"

    own_name = models.CharField(max_length=40, blank=True)
    tagline = models.CharField(max_length=120, blank=True)
    logo = models.BinaryField(default=b"")  # a WebP
    has_logo = models.BooleanField(default=False)
    accent = models.CharField(max_length=7, blank=True)  # as "#274f86"
    region_url = models.URLField(blank=True)
    discord_url = models.URLField(blank=True)

    games_off = models.JSONField(default=list)  # their slugs
    sign_up = models.CharField(max_length=10, choices=SignUp, default=SignUp.OPEN)

    discord_client_id = models.CharField(max_length=30, blank=True)
    discord_secret = models.CharField(max_length=100, blank=True)
    own_webhook = models.URLField(blank=True)
    for_discord = models.JSONField(default=list)
    news_sent_on = models.DateField(null=True)

    steps_done = models.JSONField(default=list)  # of the set-up checklist
    footer_pages = models.JSONField(default=list)  # the slug and the title of each that is shown
    # Changes with the row. It is in cache keys and in files' addresses.
    version = models.CharField(max_length=8, blank=True)

    class Meta:
        verbose_name = verbose_name_plural = "site settings"

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return self.own_name or str(settings.SITE_NAME)

    @property
    def has_own_icon(self) -> bool:
        return bool(self.has_logo or self.accent or self.own_name)

    @property
    def webhook(self) -> str:
        return self.own_webhook or str(settings.DISCORD_WEBHOOK)

    @property
    def has_discord_sign_in(self) -> bool:
        return bool(self.discord_client_id and self.discord_secret)


_last: tuple[float, SiteSettings] | None = None  # when this process last read them, and what


def stored() -> SiteSettings:
    """Reads them afresh, as any check of what is allowed must."""
    return SiteSettings.objects.defer("logo").first() or SiteSettings()


def current() -> SiteSettings:
    """For showing. Another process's change can take SECONDS_SITE_SETTINGS_ARE_KEPT to appear."""
    global _last
    last = _last
    if last is None or time.monotonic() - last[0] > settings.SECONDS_SITE_SETTINGS_ARE_KEPT:
        last = _last = time.monotonic(), stored()
    return last[1]


def last_read() -> SiteSettings:
    """Makes no query, for an error page."""
    return _last[1] if _last else SiteSettings()


def forget() -> None:
    global _last
    _last = None


@transaction.atomic
def change(step_done: str = "", **fields: Any) -> None:
    """The caller has checked who is asking."""
    row = SiteSettings.objects.select_for_update().get_or_create(pk=1)[0]
    if step_done and step_done not in row.steps_done:
        fields["steps_done"] = [*row.steps_done, step_done]
    SiteSettings.objects.update(version=secrets.token_hex(4), **fields)
    transaction.on_commit(forget)
