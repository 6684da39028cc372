import secrets
from datetime import datetime

from django import template
from django.contrib.staticfiles.storage import staticfiles_storage
from django.http import HttpRequest
from django.utils import timezone
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.safestring import mark_safe

from board import markup
from board.fights import games
from board.forms import idempotency
from board.forms.fields import ProseField
from board.images import resize
from board.models import Post
from board.referee import counted, figure, signed
from board.time import now

_PROSE = ProseField()
TOKENS = (
    '<input type="hidden" name="csrfmiddlewaretoken" value="{}">'
    f'<input type="hidden" name="{idempotency.TOKEN}" value="{{}}">'
)

register = template.Library()
register.filter(figure)
register.filter(signed)

# Each unit, its seconds, and how many of it before it is used. Turns are counted in hours.
UNITS = (
    ("year", 365 * 86400, 2),
    ("month", 30 * 86400, 2),
    ("day", 86400, 3),
    ("hour", 3600, 1),
    ("minute", 60, 0),
)


@register.simple_tag(takes_context=True)
def csrf_token(context: template.Context) -> str:
    """Stands in for Django's tag, so that every form gets a one-time token, the admin's too."""
    return form_tokens(context.get("csrf_token", ""))


@register.simple_tag
def static(name: str) -> str:
    return str(staticfiles_storage.url(name))


def form_tokens(csrf: object) -> str:
    return format_html(TOKENS, str(csrf), secrets.token_urlsafe(16))


@register.filter
def when(moment: datetime) -> str:
    """The time with its zone, and how far off it is. site.js keeps both right for the reader."""
    local, exactly = timezone.localtime(moment), moment.isoformat(timespec="seconds")
    return mark_safe(
        f'<time datetime="{exactly}">'
        f"<span>{local.day} {local:%b %Y, %H:%M %Z}</span> "
        f"<small>({_distance((moment - now()).total_seconds())})</small></time>"
    )


def _distance(seconds: float) -> str:
    if abs(seconds) < 60:
        return "now"
    unit, size = next((unit, size) for unit, size, least in UNITS if abs(seconds) > least * size)
    span = counted(round(abs(seconds) / size), unit)
    return f"in {span}" if seconds > 0 else f"{span} ago"


@register.simple_tag
def largest_picture() -> str:
    return str(resize.LARGEST_FILE)


@register.filter
def game(slug: str) -> object:
    return games.get(slug) if slug else None


@register.filter
def shared(post: Post) -> str:
    return games.of(post.thread.fight).pages.shared(post)


@register.filter
def bbcode(text: str) -> str:
    """For previews only: what is saved is rendered once, when it is saved."""
    return mark_safe(markup.render(_PROSE.to_python(text)))


@register.filter
def and_back(request: HttpRequest | str) -> str:
    """The query that brings a visitor back after signing in: here, or where they were going."""
    if not isinstance(request, HttpRequest):  # the 500 page is rendered without one
        return ""
    here = "" if request.path.startswith("/accounts/") else request.get_full_path()
    then = here or request.GET.get("next")
    return f"?{urlencode({'next': then})}" if then else ""
