"""A quotation follows the post that it quotes.

Words that the post's author deletes or edits out go from its quotations for good. A post that is
hidden, or that the quotation's readers may not read, is left out of it for as long as that lasts.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping

from board.markup import POST, quotations
from board.markup.quotations import Quotation
from board.models import Location, Post
from board.referee import Refusal
from board.threads import terms, voices, whispers

MOST_QUOTED = 50  # posts
HIDDEN = "[i]A moderator has hidden this text.[/i]"
DELETED = "[i]This text has been deleted.[/i]"
PRIVATE = "[i]This text is from a private post.[/i]"
CUT = "[…]"
RUN_OF_CUTS = re.compile(r"\[…](?:[^\w\[\]\n]*+\[…])++")

Sources = Mapping[int | None, Post]  # the quoted posts, by id


def quote(post: Post) -> str:
    """What the Quote link puts in the text box."""
    text = quotations.replace(post.text, lambda inner: "" if _is_left_out(inner) else None)
    opening = quotations.opening_tag(voices.speaker_of(post), post.pk)
    return f"{opening}{quotations.with_blocks_closed(text.strip())}[/quote]\n"


def source_ids(text: str) -> set[int]:
    return {each.source for each in quotations.find(text) if each.source}


def sources_of(text: str) -> Sources:
    """They are locked, so that nobody hides or deletes one and misses this quotation of it."""
    if not (ids := source_ids(text)):
        return {}
    posts = Post.objects.filter(pk__in=ids).order_by("pk")
    list(posts.select_for_update(no_key=True).values("pk"))
    return {post.pk: post for post in posts.select_related("thread__forum").defer("html")}


def as_stored(text: str, sources: Sources) -> str:
    """Without the words that their authors have taken back."""
    for source in sources.values():
        if source.deleted_at or source.edited_at:
            text = _without_words_taken_back(text, source)
    return text


def as_shown(text: str, sources: Sources, location: Location) -> str:
    def left_out(quotation: Quotation) -> str | None:
        source = sources.get(quotation.source)
        note = source and _why_left_out(source, location)
        return quotation.with_body(note) if note else None

    return quotations.replace(text, left_out) if sources else text


def with_left_out_put_back(text: str, earlier: str, location: Location) -> str:
    """An edit form shows a note in place of such a quotation, and saving must not lose it."""
    sources, bodies = sources_of(earlier), defaultdict(list)

    def collect(quotation: Quotation) -> str | None:
        if (source := sources.get(quotation.source)) and _why_left_out(source, location):
            bodies[source.pk].append(quotation.body)
            return ""
        return None

    def put_back(quotation: Quotation) -> str | None:
        kept = bodies[quotation.source or 0]
        return quotation.with_body(kept.pop(0)) if kept and _is_left_out(quotation) else None

    quotations.replace(earlier, collect)
    return quotations.replace(text, put_back)


def check(
    text: str, earlier: str, sources: Sources, location: Location, audience: Collection[int | None]
) -> None:
    """A new quotation may have no reader that its post has not. `audience` is a whisper's."""
    if len(sources) > MOST_QUOTED:
        raise Refusal(f"A post quotes at most {MOST_QUOTED} others. Split it in two.")
    unchanged = {str(each) for each in quotations.find(earlier)}
    for quotation in quotations.find(text):
        if (source := sources.get(quotation.source)) is None or str(quotation) in unchanged:
            continue
        if not quotation.closing:
            raise Refusal(f"“{quotation.opening}” has no end. Put [/quote] after what it quotes.")
        if source.deleted_at:
            continue
        if source.is_whisper and (
            _is_private(source, location) or not whispers.was_heard_by_all(source, audience)
        ):
            raise Refusal(
                "That quotes a whisper to people who did not hear it. "
                "Whisper it to those who did, or take the quotation out."
            )
        if _is_private(source, location):
            raise Refusal("That quotes a members-only post outside its campaign. Take it out.")


def _is_private(source: Post, location: Location) -> bool:
    is_elsewhere = source.thread.forum_id != location.forum_id
    if source.is_whisper:
        return is_elsewhere or not location.is_whisper
    return is_elsewhere and source.thread.forum.members_only


def _why_left_out(source: Post, location: Location) -> str:
    if source.deleted_at:
        return DELETED
    if source.hidden or (source.thread.hidden and source.thread_id != location.thread_id):
        return HIDDEN
    return PRIVATE if _is_private(source, location) else ""


def _is_left_out(quotation: Quotation) -> bool:
    return quotation.body.strip() in (HIDDEN, DELETED, PRIVATE)


def _without_words_taken_back(text: str, source: Post) -> str:
    def shortened(quotation: Quotation) -> str | None:
        if quotation.source != source.pk:
            return None
        return quotation.with_body(DELETED if source.deleted_at else _cut(quotation.body, source))

    return quotations.replace(text, shortened)


def _cut(body: str, source: Post) -> str:
    """Each word that an earlier version of the post had, and this one has not, becomes “[…]”."""
    if not (not_there := _words(body) - _words(source.as_written) - _words(source.text)):
        return body
    gone: set[str] = set()
    for version in source.revisions.values_list("text", flat=True):
        gone |= not_there & _words(
            quotations.replace(version, lambda it: " " if it.source else None)
        )

    def without_them(text: str) -> str:
        return terms.WORD.sub(lambda word: CUT if word[0].casefold() in gone else word[0], text)

    parts, in_a_picture = [], False
    for token in POST.tokens(body):
        is_picture = token.name == "img" and not token.is_end
        if in_a_picture and token.name == "img" and token.is_end:
            parts.append(without_them(token.text))
        elif is_picture and (_words(token.option) | _words(token.text)) & gone:
            parts.append(CUT)
        elif token.name != "quote" and _words(token.option) & gone:
            parts += [f"[{token.name}]", without_them(token.text)]
        else:
            parts += [token.raw, without_them(token.text)]
        in_a_picture = is_picture and parts[-1] == CUT
    return RUN_OF_CUTS.sub(CUT, "".join(parts))


def _words(text: str) -> set[str]:
    return {word.casefold() for word in terms.WORD.findall(text)}
