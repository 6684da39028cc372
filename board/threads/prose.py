"""Writes BBCode into a row: a post, a revision, lore, a pitch or a handout.

The row is linked to the posts that it quotes, so that it follows their changes, and to the images
that it shows, so that its readers can see them. Call these in a transaction.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from accounts.models import User
from board import access, markup, permissions, rate_limits
from board.markup.images import SHOWN
from board.markup.parser import plain
from board.models import Post, PostImage, Prose
from board.newcomers import PastALimit
from board.notifications.mentions import named_in
from board.referee import Refusal
from board.threads import holding, quotations


def save(row: Prose, text: str, *, writer: User) -> None:
    """Saves the whole row, which the caller has locked. If the text is held, the old one stays."""
    try:
        write(row, text, writer=writer)
    except PastALimit as limit:
        row.save()
        holding.hold(writer, text, limit, **holding.place_of(row))
    else:
        row.save()
        link(row)


def write(row: Prose, text: str, *, writer: User, audience: Collection[int | None] = ()) -> None:
    """As `check_and_set`, within a new account's limits. Past one, the fields stay as they were."""
    with _counted(row, writer):
        check_and_set(row, text, writer=writer, audience=audience)


def write_checked(row: Prose, text: str, *, writer: User) -> None:
    """As `write`, for text that was checked when it was left as a standing order."""
    with _counted(row, writer):
        set_text(row, text)


@contextmanager
def _counted(row: Prose, writer: User) -> Iterator[None]:
    text_field, html_field = row.prose_fields
    before = {name: getattr(row, name) for name in (text_field, html_field, "full_text")}
    yield
    if not writer.is_limited or getattr(row, text_field) == before[text_field]:
        return
    try:
        holding.count(
            writer, row, before[html_field], quotations.sources_of(row.as_written).values()
        )
    except PastALimit:
        vars(row).update(before)
        raise
    for held in writer.held_texts.filter(**holding.place_of(row)):
        holding.hand_back(held, "Your new text has replaced one that was held.")


def check_and_set(
    row: Prose, text: str, *, writer: User, audience: Collection[int | None] = ()
) -> None:
    """Checks what a player typed, and sets the row's fields. `audience` is a whisper's."""
    markup.render(text)  # first, since it refuses what is past a limit
    location = row.location
    if row.full_text:
        text = quotations.restore_left_out(text, row.full_text, location)
    sources = quotations.sources_of(text)
    quotations.check(text, row.as_written, sources, location, audience)
    pictures_before, named_before = _pictures_in(row), _named_in(row)
    _set_fields(row, quotations.apply_source_edits(text, sources), sources)
    threads = {location.thread_id, *(source.thread_id for source in sources.values())}
    typed, html = (getattr(row, name) for name in row.prose_fields)
    permissions.check_not_removed(writer, [typed, plain(html)], filter(None, threads))
    if new_pictures := _pictures_in(row) - pictures_before:
        _check_may_show(writer, new_pictures)
    if newly_named := _named_in(row) - named_before:
        rate_limits.use(rate_limits.MENTIONS, writer.pk, len(newly_named))


def set_text(row: Prose, text: str) -> None:
    """Sets the row's fields to text that has been checked before. It never refuses."""
    _set_fields(row, text, quotations.sources_of(text))


def save_text(row: Prose) -> None:
    row.save(update_fields=[*row.prose_fields, "full_text"])
    link(row)


def link(row: Prose, *, is_new: bool = False) -> None:
    """Updates a saved row's links to the posts that it quotes and the images that it shows."""
    if (ids := quotations.source_ids(row.as_written)) or not is_new:
        row.quoted_posts.set(Post.objects.filter(pk__in=ids).values_list("pk", flat=True))
    if (keys := _pictures_in(row)) or not is_new:
        row.post_images.set(PostImage.objects.filter(key__in=keys).values_list("pk", flat=True))


def _set_fields(row: Prose, text: str, sources: quotations.Sources) -> None:
    shown = quotations.as_shown(text, sources, row.location)
    text_field, html_field = row.prose_fields
    setattr(row, text_field, shown)
    setattr(row, html_field, markup.render_stored(shown))
    row.full_text = "" if shown == text else text


def _pictures_in(row: Prose) -> set[str]:
    return set(SHOWN.findall(getattr(row, row.prose_fields[1])))


def _named_in(row: Prose) -> set[str]:
    """The names that a post mentions or quotes. No other row notifies anyone."""
    return set().union(*named_in(row.html)) if isinstance(row, Post) and row.html else set()


def _check_may_show(writer: User, keys: Collection[str]) -> None:
    """Refuses images that the writer cannot see, since posting one would make it visible."""
    for picture in PostImage.objects.filter(key__in=keys).defer("large", "small"):
        if not access.may_see_picture(writer, picture):
            raise Refusal(f"The picture at {picture.url} is not one that you can see. Take it out.")
