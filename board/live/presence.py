"""Which of a campaign's members have one of its threads open, and who is writing.

It is kept on each member's row, so that every server process sees it. Open pages renew it.
"""

from collections import defaultdict
from collections.abc import Collection
from datetime import timedelta
from typing import NamedTuple

from accounts.models import User
from board.locks import unless_busy
from board.models import Member, Thread
from board.referee import listed
from board.time import now

HERE_FOR = timedelta(seconds=50)
WRITING_FOR = timedelta(seconds=7)
RENEWED_AFTER = timedelta(seconds=15)  # so that a page that polls does not write each time


class Present(NamedTuple):
    player_id: int
    name: str
    writing_in: int | None  # a thread's id


def report(player: User, thread: Thread, *, is_writing: bool) -> None:
    moment = now()
    member = Member.objects.filter(forum=thread.forum_id, player=player)
    changes = {"seen_at": moment, "writing_in": thread.pk if is_writing else None}
    if not is_writing:
        member = member.exclude(writing_in=None, seen_at__gt=moment - RENEWED_AFTER)
    if member.exists():
        with unless_busy():
            member.update(**changes)


def in_forums(forum_ids: Collection[int]) -> dict[int, tuple[Present, ...]]:
    found: defaultdict[int, tuple[Present, ...]] = defaultdict(tuple)
    moment = now()
    members = Member.objects.filter(forum__in=forum_ids, seen_at__gt=moment - HERE_FOR)
    rows = members.order_by("pk").values_list(
        "forum", "player", "player__username", "writing_in", "seen_at"
    )
    for forum_id, player_id, name, thread_id, seen_at in rows if forum_ids else ():
        is_writing = seen_at and seen_at > moment - WRITING_FOR
        found[forum_id] += (Present(player_id, name, thread_id if is_writing else None),)
    return found


def describe(present: Collection[Present], thread_id: int, reader_id: int | None) -> str:
    """Empty unless the reader is among them, which only a member can be."""
    others = [each for each in present if each.player_id != reader_id]
    if len(others) == len(present):
        return ""
    writing = [each.name for each in others if each.writing_in == thread_id]
    reading = [each.name for each in others if each.writing_in != thread_id]
    sentences = [
        f"{listed(names)} {'is' if len(names) == 1 else 'are'} {doing}"
        for names, doing in ((writing, "writing…"), (reading, "here."))
        if names
    ]
    return " ".join(sentences) or "Nobody else is here now."
