"""Taking a deleted player's name out of the sentences that the site has written.

A player may be called "damage", or share a nation's name, so the name is replaced only inside the
phrases that name a player. A test fails for a sentence in the source that no phrase covers.
"""

import re
from functools import reduce
from operator import or_

from django.contrib.admin.models import LogEntry
from django.db import transaction

from accounts.models import User
from board.locks import in_turns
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
    """Register phrases, with {} for the player's name and * for any other name.

    Stored rows keep their wording, so keep the old phrase when a sentence is reworded.
    """
    _phrases.extend(phrases)


class PhraseSwap(Swap):
    def __init__(self, old: str, new: str) -> None:
        super().__init__(old, new)
        self._patterns = [_pattern(phrase, old) for phrase in _phrases]

    def in_text(self, text: str) -> str:
        for pattern in self._patterns if self.old in text else ():
            text = pattern.sub(lambda found: found[1] + self.new, text)
        return text

    def in_name(self, name: str) -> str:
        return name  # name keys hold fighters' names, never players'


def _pattern(phrase: str, name: str) -> re.Pattern[str]:
    before, after = (re.escape(it).replace(r"\*", ANY_NAME) for it in phrase.split("{}"))
    return re.compile(f"({before or SENTENCE_START}){re.escape(name)}{NAME_END}(?={after})")


def replace(player: User, new: str) -> None:
    """Replace the name, with one transaction for each row. Safe to run again if interrupted."""
    swap = PhraseSwap(old := player.username, new)
    for each in copies.every():
        if fields := each.naming_players:
            in_a_phrase = reduce(or_, (copies.may_hold(it.format(old), fields) for it in _phrases))
            rows = each.model._base_manager.filter(copies.may_hold(old, fields)).filter(in_a_phrase)
            found = [it.pk for it in rows.only(*fields).iterator() if swap.changes_in(it, fields)]
            for pk in in_turns(found):
                _replace_in_row(each, pk, swap)

    def with_new_name(outer: Quotation) -> str:
        text = str(outer)
        for each in quotations.find(text):
            if each.speaker == old and player.posts.filter(pk=each.source or 0).exists():
                text = text.replace(each.opening, quotations.opening_tag(new, each.source))
        return text

    for thread_id in in_turns(set(player.posts.values_list("thread", flat=True))):
        with transaction.atomic():
            rerender.rewrite_quotations_of(
                player.posts.filter(thread=thread_id), old, with_new_name
            )
    about_them = LogEntry.objects.filter(content_type__model="user", object_id=str(player.pk))
    about_them.update(object_repr=new)


@transaction.atomic
def _replace_in_row(each: Copies, pk: int, swap: Swap) -> None:
    row = each.model._base_manager.filter(pk=pk)
    for thread_id in row.values_list(each.thread, flat=True) if each.thread else ():
        posting.raise_version(posting.lock(thread_id))
    for current in row.select_for_update(no_key=True):
        row.update(**swap.changes_in(current, each.naming_players))
        copies.follow_up([(each, pk)])
