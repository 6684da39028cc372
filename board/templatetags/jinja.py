"""A thread's page is the busiest, so its content is in Jinja2, which renders faster."""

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
from board.templatetags.composer import field_group, offered

register = template.Library()


def environment(**options: Any) -> Environment:
    options |= {"undefined": ChainableUndefined, "trim_blocks": True, "lstrip_blocks": True}
    jinja = Environment(**options)
    jinja.globals |= {each.__name__: each for each in (form_tokens, offered, static, url)}
    jinja.filters |= {each.__name__: each for each in (field_group, linebreaksbr, slugify, when)}
    return jinja


def url(name: str, *args: object) -> str:
    return reverse(name, args=args)


@register.simple_tag(takes_context=True, name="jinja")
def include_jinja(context: template.Context, name: str, **more: object) -> str:
    """As `{% include %}`, for a Jinja2 template."""
    values: dict[Any, Any] = context.flatten()
    return mark_safe(render_to_string(name, values | more, using="jinja2"))
