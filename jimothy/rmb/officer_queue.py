"""The officers' queue of RMB posts and wars."""

from datetime import timedelta

from django.db.models import F, Q, QuerySet

from accounts.models import User, moderators
from board import stored_tasks
from board.models import Notification
from board.moderation import rulings
from board.notifications.notify import notify_on_site
from board.referee import why_refused
from board.time import now
from jimothy.models import RmbPost, RmbWar
from jimothy.rmb import line_ups

HELD_FOR_LONG = timedelta(hours=1)


def ask_about(post: RmbPost, query: str) -> None:
    """Queues the post. Questions about it accumulate until an officer has looked."""
    was_queued = post.is_queued
    if query not in post.query or not was_queued:
        post.query, post.is_queued = f"{post.query} {query}" if was_queued else query, True
        post.save(update_fields=["query", "is_queued"])
    if not (was_queued or post.rmb is None):
        tell_officers("A post on the message board needs a look.", post.get_absolute_url())


def tell_officers(words: str, path: str) -> None:
    for moderator in moderators():
        notify_on_site(moderator, Notification.Kind.NEWS, words, path)
    stored_tasks.expire()


def parties(row: RmbWar | RmbPost) -> list[User]:
    if isinstance(row, RmbWar):
        return line_ups.players(row.line_up)
    if row.rmb_war:
        return parties(row.rmb_war)
    return [nation.owner for nation in line_ups.known([row.nation]).values()]


def check_may_rule(moderator: User, row: RmbWar | RmbPost) -> None:
    rulings.check_may_rule(moderator, parties(row))


def may_rule(player: User, row: RmbWar | RmbPost) -> bool:
    return player.is_moderator and not why_refused(check_may_rule, player, row)


def held(running: QuerySet[RmbWar]) -> QuerySet[RmbWar]:
    """Overdue wars that wait for a copy, for an unclear post, or for NationStates."""
    put_off = Q(war__entries__number=F("war__last_move"), war__entries__move__type="clock")
    uncopied = running.filter(put_off, awaits_copy=True).values("pk")
    is_held = Q(war__deadline__lt=now() - HELD_FOR_LONG) | Q(pk__in=uncopied)
    return running.filter(is_held, awaits_reading=False)
