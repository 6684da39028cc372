"""Users' text, for NationStates. Its BBCode has no escape, so square brackets become round."""

from board.markup.dialect import with_quoted_options
from board.markup.posts import POST

KEPT = ("b", "i", "nation")


def without_brackets(text: str) -> str:
    return text.replace("[", "(").replace("]", ")")


def for_message_board(text: str) -> str:
    """Keeps the tags that a regional message board allows, and closes any left open."""
    parser, parts = POST.parser, []
    open_tags: list[str] = []
    address = ""
    for kind, tag, options, raw in parser.tokenize(with_quoted_options(text)):
        if tag is None:
            parts.append(without_brackets(raw))
        elif kind == parser.TOKEN_TAG_START:
            address = options.get("url", address)
            if tag in KEPT:
                open_tags.append(tag)
                parts.append(f"[{tag}]")
        elif tag == "url" and address:
            parts.append(f" ({without_brackets(address)})")
            address = ""
        while kind == parser.TOKEN_TAG_END and tag in open_tags:
            parts.append(f"[/{open_tags.pop()}]")
            if parts[-1] == f"[/{tag}]":
                break
    return "".join([*parts, *(f"[/{tag}]" for tag in reversed(open_tags))])
