"""Taking a deleted player's name out of the sentences that the site has written.

A player may be called "damage", or share a nation's name, so the name is replaced only inside the
phrases that name a player. A test fails for a sentence in the source that no phrase covers.
"""

import re
from functools import reduce
from operator import or_

from django.contrib.admin.models import LogEntry
from django.db import transaction
from django.db.models import Model

from accounts.models import User
from board.locks import sharing_the_lock
from board.markup import quotations
from board.markup.quotations import Quotation
from board.moderation.redaction import copies
from board.moderation.redaction.copies import Copies, Swap
from board.threads import posting, rerender

ANY_NAME = r"[^\n]{1,800}?"
SENTENCE_START = r"(?<![^\n])|(?<=[.:\]>] )"
NAME_END = r"(?![\w@+-]|\.\w)"

_phrases: list[str] = []


def register(*phrases: str) -> None:
    """Each has {} for the player's name, and * for any other.

    Stored rows keep their wording, so a phrase stays here when its sentence is reworded.
    """
    _phrases.extend(phrases)


class InPhrases(Swap):
    def __init__(self, old: str, new: str) -> None:
        super().__init__(old, new)
        self._patterns = [_pattern(phrase, old) for phrase in _phrases]

    def in_text(self, text: str) -> str:
        for pattern in self._patterns if self.old in text else ():
            text = pattern.sub(lambda found: found[1] + self.new, text)
        return text

    def in_name(self, name: str) -> str:
        return name  # a fighter's


def _pattern(phrase: str, name: str) -> re.Pattern[str]:
    before, after = (re.escape(it).replace(r"\*", ANY_NAME) for it in phrase.split("{}"))
    return re.compile(f"({before or SENTENCE_START}){re.escape(name)}{NAME_END}(?={after})")


def replace(player: User, new: str) -> None:
    """One row to a transaction. It can be run again if it is cut short."""
    swap = InPhrases(old := player.username, new)
    for each in copies.every():
        if fields := each.naming_players:
            in_a_phrase = reduce(or_, (copies.may_hold(it.format(old), fields) for it in _phrases))
            rows = each.model._base_manager.filter(copies.may_hold(old, fields)).filter(in_a_phrase)
            found = [row.pk for row in rows.only(*fields).iterator() if _changes(each, row, swap)]
            for pk in sharing_the_lock(found):
                _replace_in_row(each, pk, swap)

    def credited_anew(outer: Quotation) -> str:
        text = str(outer)
        for each in quotations.find(text):
            if each.speaker == old and player.posts.filter(pk=each.source or 0).exists():
                text = text.replace(each.opening, quotations.opening_tag(new, each.source))
        return text

    for thread_id in sharing_the_lock(set(player.posts.values_list("thread", flat=True))):
        with transaction.atomic():
            rerender.rewrite_quotations_of(
                player.posts.filter(thread=thread_id), old, credited_anew
            )
    about_them = LogEntry.objects.filter(content_type__model="user", object_id=str(player.pk))
    about_them.update(object_repr=new)


def _changes(each: Copies, row: Model, swap: Swap) -> dict[str, object]:
    values = {name: swap.in_column(row, name) for name in each.naming_players}
    return {name: value for name, value in values.items() if value != getattr(row, name)}


@transaction.atomic
def _replace_in_row(each: Copies, pk: int, swap: Swap) -> None:
    row = each.model._base_manager.filter(pk=pk)
    for thread_id in row.values_list(each.thread, flat=True) if each.thread else ():
        posting.raise_version(posting.lock(thread_id))
    for current in row.select_for_update(no_key=True):
        row.update(**_changes(each, current, swap))
        copies.follow_up([(each, pk)])
