"""All the rules on who may read a row."""

from collections.abc import Collection
from functools import cache
from typing import TypeVar

from django.apps import apps
from django.contrib.auth.models import AnonymousUser
from django.db.models import Exists, Model, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.shortcuts import get_object_or_404

from accounts.models import User
from board.models import (
    Case,
    Entrant,
    Entry,
    Fight,
    Forum,
    Page,
    Picture,
    Post,
    PostImage,
    Punishment,
    Revision,
    Ruling,
    Season,
    Seat,
    Thread,
    Tournament,
)
from board.referee import NotAllowed

Reader = User | AnonymousUser | None
R = TypeVar("R", bound=Model)
# Most queries include these, and the ORM would take as long to build them as all the rest.
JOINED_FORUMS = "SELECT forum_id FROM board_member WHERE player_id = %s"
NARRATED_FORUMS = f"{JOINED_FORUMS} AND narrates_since IS NOT NULL"
CLOSED_FORUMS = f"""
    SELECT id FROM board_forum WHERE members_only AND NOT %s AND id NOT IN ({JOINED_FORUMS})
"""
THREADS_IN = "SELECT id FROM board_thread WHERE forum_id IN ({})"
WHISPERED_TO = "SELECT post_id FROM board_post_recipients WHERE user_id = %s"
POST_IDS = Post.objects.values_list("pk", flat=True).order_by()
# The lookups from each model to its forum. A game adds its models with `register`. An unregistered
# model raises, so that nothing is public by accident.
FORUM_LOOKUPS: dict[type[Model], tuple[str, ...]] = {
    Forum: ("pk",),
    Thread: ("forum",),
    Post: ("thread__forum",),
    Fight: ("thread__forum",),
    Entry: ("fight__thread__forum",),
    Ruling: ("thread__forum", "forum"),
    Case: ("post__thread__forum",),
    Seat: ("fight__thread__forum",),
    Tournament: ("forum",),
    Entrant: ("tournament__forum",),
    Season: (),
    Page: (),
    Punishment: (),  # each is in the public log of rulings
    User: (),
}
FOR_NARRATORS: dict[type[Model], Q] = {}  # the rows that only their forum's narrators read
FOR_MODERATORS: set[type[Model]] = set()
# The rows that only moderators read. The only fights that are hidden are a spam account's.
HIDDEN: dict[type[Model], Q] = {
    Thread: Q(hidden=True),
    Post: Q(thread__hidden=True),
    Ruling: Q(thread__hidden=True),
    Fight: Q(thread__hidden=True),
    Seat: Q(fight__thread__hidden=True),
    User: Q(status=User.Status.SPAM),
}


def register(model: type[Model], forum: str, *, for_narrators: Q | None = None) -> None:
    """`forum` is the lookup from a row to its forum. Where it is null, the row is public."""
    FORUM_LOOKUPS[model] = (forum,)
    if for_narrators:
        FOR_NARRATORS[model] = for_narrators


def register_hidden(model: type[Model], rows: Q) -> None:
    HIDDEN[model] = rows


def register_public(*models: type[Model]) -> None:
    FORUM_LOOKUPS.update(dict.fromkeys(models, ()))


def register_for_moderators(*models: type[Model]) -> None:
    FORUM_LOOKUPS.update(dict.fromkeys(models, ()))
    FOR_MODERATORS.update(models)


def _forum_lookups(model: type[Model]) -> tuple[str, ...]:
    for each in model.__mro__:
        if each in FORUM_LOOKUPS:
            return FORUM_LOOKUPS[each]
    raise LookupError(f"Nothing says who may read {model.__name__}. Register it in board.access.")


def forum_id_of(row: Model) -> int | None:
    if not (lookups := _forum_lookups(type(row))):
        return None
    found = type(row)._base_manager.filter(pk=row.pk).values_list(*lookups).first()
    return next(filter(None, found or ()), None)


def _is_moderator(reader: Reader) -> bool:
    return isinstance(reader, User) and reader.is_moderator


def _id_of(reader: Reader) -> int:
    return reader.pk if isinstance(reader, User) else 0


def _narrated_by(reader: Reader) -> RawSQL:
    return RawSQL(NARRATED_FORUMS, [_id_of(reader)])


def closed_forums(reader: Reader) -> RawSQL:
    """The ids of the forums that this reader may not see. A moderator may open any."""
    return RawSQL(CLOSED_FORUMS, [_is_moderator(reader), _id_of(reader)])


def readable(reader: Reader, rows: QuerySet[R], through: str = "") -> QuerySet[R]:
    """Filters `rows` for a reader. `through` is a relation to a fight that must be readable too."""
    if rows.model is Revision:
        return rows.filter(_earlier_versions_for(reader))
    lookups = (*_forum_lookups(rows.model), *([f"{through}__thread__forum"] if through else []))
    if not _is_moderator(reader):
        if rows.model in FOR_MODERATORS:
            return rows.none()
        for model in HIDDEN.keys() & rows.model.__mro__:
            rows = rows.exclude(HIDDEN[model])
        for lookup in lookups:
            rows = rows.exclude(**{f"{lookup}__in": closed_forums(reader)})
    if rows.model is Post:
        return rows.filter(Q(is_whisper=False) | _whispers_for(reader))
    if secret := FOR_NARRATORS.get(rows.model):
        return rows.filter(~secret | Q(**{f"{lookups[0]}__in": _narrated_by(reader)}))
    return rows


def _earlier_versions_for(reader: Reader) -> Q:
    """A post's author, narrators and moderators read its revisions. Once deleted, moderators do."""
    post = readable(reader, Post.objects.filter(pk=OuterRef("post")))
    if not _is_moderator(reader):
        narrated = _narrated_by(reader)
        own = Q(author=_id_of(reader))
        post = post.filter(own | Q(thread__forum__in=narrated, hidden=False), deleted_at=None)
    return Q(Exists(post))


def _whispers_for(reader: Reader) -> Q:
    """Its author and recipients read a whisper while they are members, and narrators read all.
    A moderator reads one once it is reported."""
    if not isinstance(reader, User):
        return Q(pk__in=[])
    to_them = RawSQL(WHISPERED_TO, [reader.pk])
    joined = RawSQL(THREADS_IN.format(JOINED_FORUMS), [reader.pk])
    allowed = (Q(author=reader.pk) | Q(pk__in=to_them)) & Q(thread__in=joined)
    allowed |= Q(thread__in=RawSQL(THREADS_IN.format(NARRATED_FORUMS), [reader.pk]))
    if reader.is_moderator:
        allowed |= Q(pk__in=Case.objects.filter(post__is_whisper=True).values("post"))
    return allowed


def readable_whispers(reader: Reader, ids: Collection[int]) -> set[int]:
    """The ids that the reader may read. The caller has checked access to their thread."""
    if not (ids and isinstance(reader, User)):
        return set()
    return set(POST_IDS.filter(_whispers_for(reader), pk__in=ids))


def all_readable(reader: Reader, model: type[R]) -> QuerySet[R]:
    return readable(reader, model._default_manager.all())


def get_or_404(reader: Reader, model: type[R], **lookup: object) -> R:
    """Raises the same 404 for a forbidden row as for a missing one."""
    return get_object_or_404(all_readable(reader, model), **lookup)


def may_enter(reader: Reader, forum: Forum) -> bool:
    if not forum.members_only or _is_moderator(reader):
        return True
    return reader is not None and reader.pk in forum.members_by_id


def may_read(reader: Reader, thread: Thread) -> bool:
    is_hidden = thread.hidden and not _is_moderator(reader)
    return not is_hidden and may_enter(reader, thread.forum)


def may_see(reader: Reader, row: Model) -> bool:
    """Whether the reader may read this row, of any registered model."""
    if isinstance(row, Thread):
        return may_read(reader, row)
    if isinstance(row, Post) and not row.is_whisper:
        return may_read(reader, row.thread)
    return all_readable(reader, type(row)).filter(pk=row.pk).exists()


def may_see_picture(reader: Reader, picture: Picture | PostImage) -> bool:
    """A picture is visible to its owner, and to anyone who can read a row that shows it."""
    if isinstance(picture, PostImage):
        is_gone = picture.is_deleted or picture.player.status == User.Status.SPAM
        if is_gone and not _is_moderator(reader):
            return False
        if reader and reader.pk == picture.player_id:
            return True
    for model, field in _fields_pointing_to(type(picture)):
        rows = model._base_manager.filter(**{field: picture.pk})
        if model is Post and not _is_moderator(reader):
            rows = rows.filter(hidden=False)
        if readable(reader, rows).exists():
            return True
    return False


@cache
def _fields_pointing_to(kind: type[Model]) -> list[tuple[type[Model], str]]:
    """The relations to this model. Post and Seat come first, as they hold most pictures."""
    models = sorted(apps.get_models(), key=lambda model: model not in (Post, Seat))
    return [
        (model, field.name)
        for model in models
        for field in (*model._meta.local_fields, *model._meta.local_many_to_many)
        if field.related_model is kind
    ]


def check_may_read(player: User, thread: Thread) -> None:
    if not may_read(player, thread):
        raise NotAllowed("That thread is closed to you.")


def is_public(thread: Thread) -> bool:
    """Whether a visitor may read it. Feeds, embeds and Discord carry only such threads."""
    return may_read(None, thread)


def cases_shown_to(moderator: User, among: QuerySet[Case] | None = None) -> QuerySet[Case]:
    """An officer sees no appeal, and no report in which they have a part."""
    cases = readable(moderator, Case.objects.all() if among is None else among)
    if moderator.is_governor:
        return cases
    has_a_part = (
        Q(post__author=moderator)
        | Q(post__thread__in=moderator.seats.values("fight"))
        | Q(pk__in=moderator.reports_against.values("pk"))
    )
    return cases.exclude(Q(kind=Case.Kind.REPORT) & has_a_part).exclude(kind=Case.Kind.APPEAL)


def cases_for(moderator: User, among: QuerySet[Case] | None = None) -> QuerySet[Case]:
    """The open reports, disputes and appeals that this moderator may settle."""
    cases = cases_shown_to(moderator, among).filter(is_open=True)
    if moderator.is_governor:
        return cases
    is_above = Q(post__author__is_superuser=True) | Q(accused__is_superuser=True)
    governor_has_ruled = Ruling.by_the_governor("thread", "post__thread", since="opened_at")
    return (
        cases.exclude(governor_has_ruled, kind=Case.Kind.DISPUTE)
        .exclude(Q(kind=Case.Kind.REPORT) & is_above)
        .exclude(post__thread__in=moderator.seats.values("fight"))
    )
