from collections.abc import Iterable
from html import escape
from typing import Any

from django import template
from django.utils.safestring import mark_safe

from board.images import default_avatars
from board.search import index
from board.threads import rendering

register = template.Library()
register.filter(rendering.shown)
register.filter(index.excerpt)


@register.filter
def list_items(lines: Iterable[str]) -> str:
    return mark_safe("".join(f"<li>{escape(line)}</li>" for line in lines))


@register.simple_tag
def avatar(kind: str, who: Any) -> str:
    return default_avatars.of(kind, who.name, who.picture_id)
