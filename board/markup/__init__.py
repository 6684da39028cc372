"""BBCode: to HTML that is safe to put in a page, and to the dialects of other sites."""

from collections.abc import Callable

from board.markup.dialect import LONGEST_POST
from board.markup.dispatches import DISPATCH
from board.markup.outgoing import for_message_board, without_brackets
from board.markup.posts import POST

render = POST.render


def add_link_tag(name: str, address_of: Callable[[str], str | None]) -> None:
    """Make `[name]text[/name]` a link to wherever that text leads, if anywhere."""
    for dialect in (POST, DISPATCH):
        dialect.add_link_tag(name, address_of)
