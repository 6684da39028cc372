"""A hidden post's words do not live on in quotations of it.

The quoting post keeps its text. They are left out wherever that text is rendered or quoted again.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from django.db.models import Q, QuerySet

from accounts.models import User
from board import markup
from board.models import Post
from board.threads import voices

TAG = re.compile(r"\[quote(?:=([^\[\]\n]*))?]|\[/quote]", re.IGNORECASE)
ANY_TAG = re.compile(r"\[/?[a-z*]+(?:=[^\[\]\n]*)?]", re.IGNORECASE)
HIDDEN = "A moderator has hidden this text."
MOST_SPEAKERS = 20
RUN = 5  # words in a row that mark a quotation, whoever it is credited to


class Quotation(NamedTuple):
    speaker: str
    start: int
    end: int


def speaker_of(post: Post) -> str:
    return _credited(voices.speaker_of(post))


def quoting(post: Post) -> str:
    return f'[quote="{speaker_of(post)}"]{as_shown(post.text, post.thread_id)}[/quote]\n'


def as_shown(text: str, thread_id: int) -> str:
    if not (found := sorted(_quotations(text), key=lambda each: each.start)):
        return text
    speakers = list(dict.fromkeys(each.speaker for each in found))[:MOST_SPEAKERS]
    near = Q(thread=thread_id) | Q(author__username__in=speakers) | Q(seat__name__in=speakers)
    near |= ~Q(voice="")
    hidden = Post.objects.filter(near, hidden=True).select_related("seat", "author")
    originals = [_Original(post) for post in hidden.prefetch_related("revisions")]
    parts, done = [], 0
    for speaker, start, end in found if originals else ():
        if start >= done and any(each.is_quoted_by(speaker, text[start:end]) for each in originals):
            parts += [text[done:start], f"[i]{HIDDEN}[/i]"]
            done = end
    return "".join([*parts, text[done:]])


def quoted_among(posts: Iterable[Post], text: str) -> list[Post]:
    found = [(each.speaker, text[each.start : each.end]) for each in _quotations(text)]
    originals = {post: _Original(post) for post in posts}
    return [post for post, it in originals.items() if any(it.is_quoted_by(*each) for each in found)]


def may_quote(post: Post) -> QuerySet[Post]:
    """Posts in its thread that quote or may once have, and any elsewhere that name its speaker."""
    near = Q(thread=post.thread_id) & (Q(text__icontains="[quote") | Q(edited_at__isnull=False))
    for mark in ('"', ""):
        near |= Q(text__icontains=f"[quote={mark}{speaker_of(post)}")
    return Post.objects.filter(near).exclude(pk=post.pk).order_by("thread", "number")


class _Original:
    def __init__(self, post: Post) -> None:
        versions = [post.text, *(each.text for each in post.revisions.all())]
        self.speakers = {"", speaker_of(post), str(post.author)}
        self.wholes = [f" {' '.join(_words(each))} " for each in versions]
        self.runs = {run for each in versions for run in _runs(each)}

    def is_quoted_by(self, speaker: str, text: str) -> bool:
        words = " ".join(_words(text))
        is_part = bool(words) and any(f" {words} " in whole for whole in self.wholes)
        return (is_part and speaker in self.speakers) or not self.runs.isdisjoint(_runs(text))


def _quotations(text: str) -> Iterator[Quotation]:
    """Inner ones first. One that is never closed runs to the end."""
    unclosed: list[tuple[str, int]] = []
    for tag in TAG.finditer(text):
        if not tag[0].startswith("[/"):
            unclosed.append(((tag[1] or "").strip('"').partition(";")[0], tag.end()))
        elif unclosed:
            yield Quotation(*unclosed.pop(), tag.start())
    yield from (Quotation(*each, len(text)) for each in unclosed)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+|[^\w\s.,;:!?…'’\"“”]", ANY_TAG.sub(" ", text).casefold())


def own_words(text: str) -> str:
    """With spaces in place of all that it quotes."""
    for _, start, end in list(_quotations(text)):
        text = text[:start] + " " * (end - start) + text[end:]
    return TAG.sub("", text)


def _runs(text: str) -> set[tuple[str, ...]]:
    words = _words(own_words(text))
    return {tuple(words[at : at + RUN]) for at in range(len(words) - RUN + 1)}


def players_behind(speakers: Collection[str], thread_id: int) -> list[User]:
    """Only those who spoke under that name in this thread: a story may quote anyone it likes."""
    if not speakers:
        return []
    posts = Post.objects.filter(thread=thread_id, author__isnull=False)
    rows = set(posts.values_list("author", "author__username", "seat__name", "voice").distinct())
    names = {key: voice.name for key, voice in voices.by_key(row[3] for row in rows).items()}
    wanted = {name.casefold() for name in speakers}
    return list(
        User.objects.filter(
            pk__in=[
                player
                for player, own, seat, voice in rows
                if wanted
                & {_credited(each).casefold() for each in (own, seat, names.get(voice)) if each}
            ]
        )
    )


def _credited(name: str) -> str:
    """As a quotation's tag can hold it."""
    return markup.without_brackets(name).replace('"', "'")
