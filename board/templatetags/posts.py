from collections.abc import Iterable
from html import escape
from typing import Any

from django import template
from django.utils.safestring import mark_safe

from board.threads import rendering, search
from board.web import faces

register = template.Library()
register.filter(rendering.shown)
register.filter(search.excerpt)


@register.filter
def list_items(lines: Iterable[str]) -> str:
    return mark_safe("".join(f"<li>{escape(line)}</li>" for line in lines))


@register.simple_tag
def face(kind: str, who: Any) -> str:
    return faces.of(kind, who.name, who.picture_id)
