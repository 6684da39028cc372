"""Fetching a thread for a view, with its forum and its permission check."""

from typing import TypeVar

from django.db import DEFAULT_DB_ALIAS
from django.db.models import F
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from accounts.models import User
from board import access
from board.models import Forum, ReadMarker, Thread

THREADS = Thread.objects.select_related("forum").annotate(fight_game=F("fight__game"))  # type: ignore[no-redef]

# A thread's page is the busiest, and the ORM takes ten times as long to build this as to run it.
# The joined tables have only numbers, flags and text, which need no converting.
COLUMNS = {model: [it.attname for it in model._meta.fields] for model in (Forum, ReadMarker)}
JOINED = ", ".join(
    f"{model._meta.db_table}.{name} AS {model._meta.db_table}_{name}"
    for model, names in COLUMNS.items()
    for name in names
)
WITH_MARKER = f"""
    SELECT board_thread.*, {JOINED},
        (SELECT game FROM board_fight WHERE thread_id = board_thread.id) AS fight_game,
        EXISTS (SELECT 1 FROM board_fighttask WHERE player_id = %(reader)s) AS reader_has_tasks,
        EXISTS (
            SELECT 1 FROM board_notification
            WHERE player_id = %(reader)s AND thread_id = board_thread.id AND NOT is_read
        ) AS may_have_unread_notifications
    FROM board_thread
    JOIN board_forum ON board_forum.id = board_thread.forum_id
    LEFT JOIN board_readmarker
        ON board_readmarker.thread_id = board_thread.id AND player_id = %(reader)s
    WHERE board_thread.id = %(thread)s
"""
LARGEST_ID = 2**63 - 1

M = TypeVar("M", Forum, ReadMarker)


def thread_or_404(request: HttpRequest, pk: int) -> Thread:
    return get_object_or_404(access.readable(request.user, THREADS), pk=pk)


def with_marker_or_404(request: HttpRequest, pk: int) -> Thread:
    """As `thread_or_404`, with the reader's marker."""
    ids = {"reader": request.user.pk or 0, "thread": min(pk, LARGEST_ID)}
    for thread in Thread.objects.raw(WITH_MARKER, ids):
        if isinstance(request.user, User):
            request.user.may_have_fight_tasks = vars(thread).pop("reader_has_tasks")
        thread.forum, marker = _joined(thread, Forum), _joined(thread, ReadMarker)
        thread.marker = marker if marker.pk else None
        if access.may_read(request.user, thread):
            return thread
    raise Http404


def _joined(thread: Thread, model: type[M]) -> M:
    values = [vars(thread).pop(f"{model._meta.db_table}_{name}") for name in COLUMNS[model]]
    return model.from_db(DEFAULT_DB_ALIAS, COLUMNS[model], values)
