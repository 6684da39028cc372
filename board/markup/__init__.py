"""BBCode: to HTML that is safe to put in a page, and to the dialects of other sites."""

from collections.abc import Callable
from functools import lru_cache

from django.template.defaultfilters import linebreaksbr

from board.markup.nationstates import for_rmb, without_brackets
from board.markup.parser import LONGEST_POST
from board.markup.tags import POST
from board.referee import Refusal


@lru_cache(maxsize=16)
def render(text: str) -> str:
    """Cached, so that text that a form has validated is not rendered again under the write lock."""
    return POST.render(text)


def render_stored(text: str) -> str:
    """Renders stored text, which may exceed today's limits. It falls back to plain text."""
    try:
        return render(text[:LONGEST_POST])
    except Refusal:
        return linebreaksbr(text[:LONGEST_POST], autoescape=True)


def add_link_tag(name: str, address_of: Callable[[str], str | None]) -> None:
    """Make `[name]text[/name]` a link to wherever that text leads, if anywhere."""
    POST.add_link_tag(name, address_of)
    render.cache_clear()
