"""Taking a deleted player's name out of the sentences that the site has written.

A player may be called "damage", or share a nation's name, so the name is replaced only inside the
phrases that name a player. A test fails for a sentence in the source that no phrase covers.
"""

import re
from functools import reduce
from operator import or_

from django.contrib.admin.models import LogEntry
from django.db import transaction
from django.db.models import F

from accounts.models import User
from board.locks import in_batches
from board.markup import quotations
from board.markup.quotations import Quotation
from board.models import Post, Thread
from board.moderation.redaction import copies
from board.moderation.redaction.copies import Copies, Swap
from board.threads import rerender

AT_ONCE, POSTS_AT_ONCE = 50, 1000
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
    """Replace the name, with one transaction for each batch. It is safe to run again."""
    swap = PhraseSwap(old := player.username, new)
    for each in copies.every():
        if fields := each.naming_players:
            in_a_phrase = reduce(or_, (copies.may_hold(it.format(old), fields) for it in _phrases))
            rows = each.model._base_manager.filter(copies.may_hold(old, fields)).filter(in_a_phrase)
            found = [it.pk for it in rows.only(*fields).iterator() if swap.changes_in(it, fields)]
            for ids in in_batches(found, AT_ONCE):
                _replace_in_rows(each, ids, swap)

    def with_new_name(outer: Quotation) -> str:
        text = str(outer)
        for each in quotations.find(text):
            if each.speaker == old and player.posts.filter(pk=each.source or 0).exists():
                text = text.replace(each.opening, quotations.opening_tag(new, each.source))
        return text

    for ids in in_batches(player.posts.values_list("pk", flat=True), POSTS_AT_ONCE):
        with transaction.atomic():
            rerender.rewrite_quotations_of(Post.objects.filter(pk__in=ids), old, with_new_name)
    about_them = LogEntry.objects.filter(content_type__model="user", object_id=str(player.pk))
    about_them.update(object_repr=new)


@transaction.atomic
def _replace_in_rows(each: Copies, ids: list[int], swap: Swap) -> None:
    rows, fields = each.model._base_manager.filter(pk__in=ids), each.naming_players
    if each.thread:
        threads = Thread.objects.filter(pk__in=rows.values(each.thread))
        list(threads.select_for_update(no_key=True).order_by("pk").values("pk"))
        threads.update(version=F("version") + 1)
    changed = list(rows.select_for_update(no_key=True).order_by("pk").only(*fields))
    for row in changed:
        vars(row).update(swap.changes_in(row, fields))
    each.model._base_manager.bulk_update(changed, fields)
    copies.follow_up([(each, row.pk) for row in changed])
