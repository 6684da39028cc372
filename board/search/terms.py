"""Text as the search index holds it. The words are split here, so both databases agree on them."""

import re
import unicodedata

from Stemmer import Stemmer

from board.markup.parser import plain

# These scripts have no spaces, so each character is a term and a word is a phrase.
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
WORD = re.compile(rf"[{UNSPACED}]|(?:[^\W_{UNSPACED}][\u0300-\u036f]*){{1,60}}")
ACCENT = re.compile("[\u0300-\u036f]")
UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "\u0131": "i"})

BLOCK_EDGE = re.compile(
    r"</?(?:br|hr|img|cite|summary|details|blockquote|[ou]l|li|table|t[dhr]|div|aside|pre)\b"
    r'[^>"]*(?:"[^"]*"[^>"]*)*>'
)
Phrase = list[str]


def terms(text: str) -> list[str]:
    return stems(WORD.findall(unicodedata.normalize("NFC", text)))


def stems(words: list[str]) -> list[str]:
    """The stem of each word, with no case, accent or English ending."""
    line = unaccented(" ".join(words))
    return list(Stemmer("english", 0).stemWords(line.split()))  # threads cannot share a stemmer


def unaccented(text: str) -> str:
    """In lower case too."""
    if (text := text.casefold()).isascii():
        return text
    return ACCENT.sub("", unicodedata.normalize("NFD", text)).translate(UNACCENTED)


def of_html(html: str) -> str:
    return plain(BLOCK_EDGE.sub(" ", html))


def in_thread(thread_id: int) -> str:
    """The index term for a thread. No typed text produces a "§"."""
    return f"§t{thread_id}"


def by_player(player_id: int | None) -> str:
    return f"§p{player_id}"


def index_row(vendor: str, *, title: str, html: str, thread_id: int, player_id: int | None) -> str:
    found = [in_thread(thread_id), *terms(title), by_player(player_id), *terms(of_html(html))]
    if vendor == "postgresql":
        return " ".join(f"'{term}':{place}" for place, term in enumerate(found, 1))
    return " ".join(found)


def index_query(vendor: str, choices: list[list[Phrase]]) -> str:
    """A query for the rows that have all the phrases of any one choice."""
    if vendor == "postgresql":
        either, both, spelt = " | ", " & ", lambda it: " <-> ".join(f"'{term}'" for term in it)
    else:
        either, both, spelt = " OR ", " AND ", lambda it: f'"{" ".join(it)}"'
    return either.join(f"({both.join(map(spelt, phrases))})" for phrases in choices)
