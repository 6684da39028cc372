from collections.abc import Iterable
from datetime import datetime

from django import template
from django.core.paginator import Page
from django.forms.utils import flatatt
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django.utils.text import normalize_newlines

from board import games, markup
from board.referee import counted, figure, signed
from board.time import now

register = template.Library()
register.filter(figure)
register.filter(signed)
register.filter(flatatt)

UNITS = (("year", 365 * 86400), ("month", 30 * 86400), ("day", 86400), ("hour", 3600))


@register.filter
def when(moment: datetime) -> str:
    """The time with its zone, and how far off it is. site.js keeps both right for the reader."""
    local = timezone.localtime(moment)
    return format_html(
        '<time datetime="{}"><span>{}</span> <small>({})</small></time>',
        moment.isoformat(timespec="seconds"),
        f"{local.day} {local:%b %Y, %H:%M %Z}",
        _distance((moment - now()).total_seconds()),
    )


def _distance(seconds: float) -> str:
    """Hours up to three days, since a turn is counted in them."""
    if abs(seconds) < 60:
        return "now"
    unit, size = next(
        ((unit, size) for unit, size in UNITS if abs(seconds) > 3 * size), ("minute", 60)
    )
    span = counted(round(abs(seconds) / size), unit)
    return f"in {span}" if seconds > 0 else f"{span} ago"


@register.filter
def initial(name: str) -> str:
    return next((letter for letter in name if letter.isalnum()), name[:1]).upper()


@register.filter
def game(slug: str) -> object:
    return games.get(slug) if slug else None


@register.filter
def bbcode(text: str) -> str:
    """For previews only: what is saved is rendered once, when it is saved."""
    return mark_safe(markup.render(normalize_newlines(text).strip()))


@register.filter
def page_links(page: "Page[object]") -> Iterable[int | str]:
    return page.paginator.get_elided_page_range(page.number, on_each_side=1, on_ends=1)
