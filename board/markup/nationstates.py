"""Converts BBCode for NationStates. Its BBCode has no escape, so square brackets become round."""

from board.markup.tags import POST

# The tags that an RMB accepts, mapped from our names to its names.
KEPT = {
    name: name for name in ("b", "i", "u", "sub", "sup", "nation", "region", "spoiler", "quote")
}
KEPT |= {"s": "strike", "strike": "strike"}
# Replacements for the tags that an RMB lacks, so that words do not run together.
INSTEAD = {"*": "\n• ", "tr": "\n", "td": " ", "th": " "}


def without_brackets(text: str) -> str:
    return text.replace("[", "(").replace("]", ")")


def for_rmb(text: str) -> str:
    """Keeps the tags that a regional message board allows, and closes any left open."""
    parts: list[str] = []
    open_tags: list[str] = []
    address, tokens = "", POST.tokens(text)
    for token, following in zip(tokens, [*tokens[1:], tokens[0]], strict=True):
        name, option = KEPT.get(token.name), without_brackets(token.option)
        if token.name == "url":
            parts.append(f" ({address})" if token.is_end and address else "")
            address = option
        elif name is None:
            parts.append(_instead(token.name, token.is_end))
        elif token.is_end:
            while name in open_tags:
                parts.append(f"[/{open_tags.pop()}]")
                if parts[-1] == f"[/{name}]":
                    break
        elif name in ("nation", "region") and option and following.name != name:
            parts.append(f"[{name}]{option}[/{name}]")
        else:
            open_tags.append(name)
            parts.append(_start(name, option))
        parts.append(without_brackets(token.text))
    return "".join([*parts, *(f"[/{name}]" for name in reversed(open_tags))])


def _start(name: str, option: str) -> str:
    if name == "quote":  # the number of one of our posts would name another post there
        option = option.partition(";")[0]
    return f"[{name}={option}]" if option and name in ("quote", "spoiler") else f"[{name}]"


def _instead(name: str, is_end: bool) -> str:
    if name in INSTEAD:
        return "" if is_end else INSTEAD[name]
    return "\n" if name and POST.tags[name].is_block else ""
