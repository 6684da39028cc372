"""A thread's page is the busiest, so its content is in Jinja2, which renders faster."""

from functools import lru_cache
from typing import Any

from django import template
from django.template.defaultfilters import linebreaksbr
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils.safestring import mark_safe
from django.utils.text import slugify
from jinja2 import ChainableUndefined, Environment

from board.templatetags.board import form_tokens, when
from board.templatetags.composer import field_group, offered, picked_from_a_menu

ANY_ID = 987654321

register = template.Library()


def environment(**options: Any) -> Environment:
    options |= {"undefined": ChainableUndefined, "trim_blocks": True, "lstrip_blocks": True}
    jinja = Environment(**options)
    functions = form_tokens, offered, picked_from_a_menu, static, url
    jinja.globals |= {each.__name__: each for each in functions}
    jinja.filters |= {each.__name__: each for each in (field_group, linebreaksbr, slugify, when)}
    return jinja


def url(name: str, *args: object) -> str:
    """`reverse` is slow, so a route with one id is reversed only once."""
    if len(args) == 1 and isinstance(args[0], int):
        return _reversed(name, ANY_ID).replace(str(ANY_ID), str(args[0]))
    return _reversed(name, *args)


@lru_cache(maxsize=1024)
def _reversed(name: str, *args: object) -> str:
    return reverse(name, args=args)


@register.simple_tag(takes_context=True, name="jinja")
def include_jinja(context: template.Context, name: str, **more: object) -> str:
    """As `{% include %}`, for a Jinja2 template."""
    values: dict[Any, Any] = context.flatten()
    return mark_safe(render_to_string(name, values | more, using="jinja2"))
