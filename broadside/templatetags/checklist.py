"""The governor's set-up checklist, on the admin's front page until each step is done or skipped."""

from typing import NamedTuple

from django import template
from django.urls import reverse

from accounts import site_settings
from accounts.models import moderators
from board.models import Page

register = template.Library()


class Step(NamedTuple):
    code: str
    label: str
    about: str
    url: str
    is_done: bool = False


@register.inclusion_tag("admin/_checklist.html", takes_context=True)
def checklist(context: template.Context) -> dict[str, object]:
    site = site_settings.stored()
    steps = [
        step._replace(is_done=step.is_done or step.code in site.steps_done)
        for step in _steps()
        if step.code != "roster" or "jimothy" not in site.games_off
    ]
    left = sum(not step.is_done for step in steps)
    return {"steps": steps, "left": left, "csrf_token": context["csrf_token"]}


def _steps() -> list[Step]:
    def settings(section: str) -> str:
        return reverse("admin:settings", args=[section])

    rules = Page.objects.get(slug="rules")
    return [
        Step("identity", "Name your site", "With a logo and a colour", settings("identity")),
        Step("games", "Choose its games", "Jimothy, Gank or both", settings("games")),
        Step(
            "rules",
            "Write your own rules",
            "They appear in the rulebook",
            reverse("admin:board_page_change", args=[rules.pk], query={"checklist": 1}),
            bool(rules.text),
        ),
        Step("sign-up", "Choose who may sign up", "Keep strangers out", settings("sign-up")),
        Step(
            "roster",
            "Move your region in",
            "Paste its roster, and get one link for everyone",
            reverse("jimothy:roster"),
        ),
        Step("discord", "Connect Discord", "Results, pings and signing in", settings("discord")),
        Step(
            "officer",
            "Appoint an officer",
            "Once they have an account, from their page",
            reverse("admin:accounts_user_changelist"),
            moderators().count() > 1,
        ),
    ]
