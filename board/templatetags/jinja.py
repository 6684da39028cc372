"""The layout, a thread's page and the long lists are in Jinja2, which renders faster."""

from typing import Any

from django import template
from django.template.defaultfilters import linebreaksbr
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe
from django.utils.text import slugify
from jinja2 import ChainableUndefined, Environment, pass_context
from jinja2.runtime import Context

from accounts.addresses import url
from board.colours import on_light
from board.images import default_avatars
from board.referee import figure
from board.templatetags.board import and_back, form_tokens, static, when
from board.templatetags.composer import field_group, offered, picked_from_a_menu
from board.templatetags.identity import icon
from board.threads import unread

register = template.Library()


class PlainGlobals(Environment):
    def make_globals(self, d: Any) -> dict[str, Any]:
        """Jinja2's own is a ChainMap, which is slow to copy, and each include copies it."""
        return {**self.globals, **(d or {})}


def environment(**options: Any) -> Environment:
    options |= {"undefined": ChainableUndefined, "trim_blocks": True, "lstrip_blocks": True}
    jinja = PlainGlobals(**options)
    functions = form_tokens, icon, include_html, offered, picked_from_a_menu, static, url
    jinja.globals |= {each.__name__: each for each in functions}
    jinja.globals |= {"avatar_of": default_avatars.of, "mark_unread": unread.mark}
    filters = and_back, field_group, figure, linebreaksbr, on_light, slugify, when
    jinja.filters |= {each.__name__: each for each in filters}
    return jinja


@register.simple_tag(takes_context=True, name="jinja")
def include_jinja(context: template.Context, name: str, **more: object) -> str:
    """As `{% include %}`, for a Jinja2 template."""
    values: dict[Any, Any] = context.flatten()
    return mark_safe(render_to_string(name, values | more, using="jinja2"))


@pass_context
def include_html(context: Context, name: str, **more: object) -> str:
    """Lets a Jinja2 template include a Django one."""
    return render_to_string(name, context.get_all() | more, using="django")


@register.simple_block_tag
def capture(content: str) -> str:
    """`{% capture as name %}` puts what it holds in a variable."""
    return content
