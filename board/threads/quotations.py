"""Keeps quotations in step with the posts that they quote.

Words that the author deletes or edits out are cut from quotations permanently. While a post is
hidden, or private to other readers, its quotations show a note in place of its text.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping

from board import personas
from board.markup import quotations, render_stored
from board.markup.parser import plain
from board.markup.quotations import Quotation
from board.models import Location, Post
from board.referee import Refusal
from board.threads import whispers
from board.threads.removed_words import RemovedWords, words_of

MOST_QUOTED = 50  # posts
HIDDEN = "[i]A moderator has hidden this text.[/i]"
DELETED = "[i]This text has been deleted.[/i]"
PRIVATE = "[i]This text is from a private post.[/i]"

Sources = Mapping[int | None, Post]  # the quoted posts, by id


def quote(post: Post) -> str:
    """What the Quote link puts in the text box."""
    text = quotations.replace(post.text, lambda inner: "" if _is_left_out(inner) else None)
    opening = quotations.opening_tag(personas.speaker_of(post), post.pk)
    return f"{opening}{quotations.with_blocks_closed(text.strip())}[/quote]\n"


def source_ids(text: str) -> set[int]:
    return {each.source for each in quotations.find(text) if each.source}


def sources_of(text: str) -> Sources:
    """The quoted posts. They are locked, so that hiding or deleting one cannot miss this text."""
    if not (ids := source_ids(text)):
        return {}
    posts = Post.objects.filter(pk__in=ids).order_by("pk")
    list(posts.select_for_update(no_key=True).values("pk"))
    return {post.pk: post for post in posts.select_related("thread__forum").defer("html")}


def after_changes(text: str, changed: Mapping[int | None, tuple[Post, RemovedWords]]) -> str:
    """Cuts from the text's quotations the words that were removed from these posts."""
    for source_id in source_ids(text).intersection(changed):
        text = _without(text, *changed[source_id])
    return text


def apply_source_edits(text: str, sources: Sources) -> str:
    """Cuts removed words from a quotation that was copied before its post was edited.

    It does so only if most of the words that the post lacks are in its revisions. Otherwise a
    player could quote a list of guesses, and learn from the cuts what the revisions said.
    """
    quoted = defaultdict[int | None, set[str]](set)
    for quotation in quotations.find(text):
        quoted[quotation.source].update(words_of(quotation.body))
    for source in sources.values():
        if source.edited_at and (lacking := quoted[source.pk] - set(words_of(source.as_written))):
            versions = list(source.revisions.values_list("text", flat=True))
            if 2 * len(lacking.intersection(words_of(" ".join(versions)))) >= len(lacking):
                text = _without(text, source, RemovedWords(versions, source.as_written))
    return text


def as_shown(text: str, sources: Sources, location: Location) -> str:
    def left_out(quotation: Quotation) -> str | None:
        source = sources.get(quotation.source)
        note = source and _why_left_out(source, location)
        return quotation.with_body(note) if note else None

    return quotations.replace(text, left_out) if sources else text


def restore_left_out(text: str, earlier: str, location: Location) -> str:
    """Restores the quotations that an edit form showed as notes, so that saving keeps them."""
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
    """Refuses a new quotation that would reach more readers than its post does."""
    if len(sources) > MOST_QUOTED:
        raise Refusal(f"A post quotes at most {MOST_QUOTED} others. Split it in two.")
    unchanged = {str(each) for each in quotations.find(earlier)}
    for quotation in quotations.find(text):
        if (source := sources.get(quotation.source)) is None or str(quotation) in unchanged:
            continue
        if not quotation.closing:
            raise Refusal(f"“{quotation.opening}” has no end. Put [/quote] after what it quotes.")
        if source.deleted_at and _is_left_out(quotation):
            continue
        if source.deleted_at:
            raise Refusal(f"The post in “{quotation.opening}” has been deleted. Take it out.")
        if source.is_whisper and (
            _is_private(source, location) or not whispers.was_sent_to_all(source, audience)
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


def _without(text: str, source: Post, removed: RemovedWords) -> str:
    def shortened(quotation: Quotation) -> str | None:
        if quotation.source != source.pk:
            return None
        if not source.deleted_at:
            return quotation.with_body(removed.cut_from(quotation.body))
        # Words that the quoter added are moved after the quotation, unless it is hidden.
        theirs = removed.cut_from(quotations.own_words(quotation.body))
        has_words = words_of(plain(render_stored(theirs)))
        is_kept = has_words and not (source.hidden or _is_left_out(quotation))
        after = f"{quotations.with_blocks_closed(theirs.strip())}\n" if is_kept else ""
        return quotation.with_body(DELETED) + after

    return quotations.replace(text, shortened)
