"""The notifications that a fight sends, and their recipients."""

from collections.abc import Collection

from django.conf import settings
from django.db.models import Q
from django.urls import reverse

from accounts.models import User
from board import access
from board.fights import games
from board.fights.interfaces import DRAW
from board.models import Fight, FightTask, Notification, Order, Post, Seat
from board.notifications import discord
from board.notifications.notify import announce, notify, notify_on_site
from board.referee import listed
from board.threads import read_markers


def asked(task: FightTask) -> None:
    """Notifies of a new task, unless it is practice, is barred, or has a standing order."""
    fight, seat, key = task.fight, task.seat, (task.fight_id, task.code)
    has_order = seat and hasattr(seat, "order") and seat.order.trigger == task.code
    is_barred = fight.state is None and games.of(fight).tasks.barred_tasks([key]).get(key) == ""
    if not (fight.practice or has_order or is_barred):
        where = f"{seat}, in “{fight}”" if seat else f"“{fight}”"
        words = f"{games.wording(fight.game, task.code)}: {where}"
        deadline = fight.deadline if task.timed else None
        notify([task.player], Notification.Kind.TURN, words, fight.thread, deadline)


def no_longer_asked(fight: Fight, player_ids: Collection[int]) -> None:
    """A turn that has passed is no longer news. A player who moved has read the thread anyway."""
    if not player_ids:
        return
    kinds = Notification.Kind.TURN, Notification.Kind.REMINDER
    about_it = Q(thread=fight.pk, kind__in=kinds, returns_text=False)
    for player in User.objects.filter(pk__in=player_ids, has_unread_notifications=True):
        read_markers.mark_notifications_read(player, about_it, may_skip=False)


def offered(fight: Fight, post: Post, headline: str, code: str = DRAW) -> None:
    """Notifies the players who can answer an offer of a draw or a request for a take-back."""
    others = User.objects.filter(fight_tasks__fight=fight, fight_tasks__code=code)
    others = others.exclude(pk=post.author_id or 0)
    notify(others, Notification.Kind.TURN, f"{headline}, in “{fight}”", post, fight.deadline)


def affected(fight: Fight, post: Post, headline: str, player_ids: list[int]) -> None:
    if (others := set(player_ids) - {post.author_id}) and not fight.practice:
        words = f"{headline}, in “{fight}”"
        notify(User.objects.filter(pk__in=others), Notification.Kind.NEWS, words, post)


def order_dropped(order: Order, why: str) -> None:
    fight, prose = order.seat.fight, "\n".join(filter(None, order.lines))
    notify(
        [order.seat.player],
        Notification.Kind.TURN,
        _stopped(fight, why),
        fight.thread,
        fight.deadline,
        in_public=f"There is news for you in “{fight}”",
        unposted=prose,
    )


def order_withdrawn(order: Order, why: str, *typed: str) -> None:
    """Returns an order's unposted text to its player, on the site only."""
    if prose := "\n".join(filter(None, [*order.lines[order.played :], *typed])):
        player, fight = order.seat.player, order.seat.fight
        words = _stopped(fight, why)
        notify_on_site(player, Notification.Kind.TURN, words, fight.thread, unposted=prose)


def _stopped(fight: Fight, why: str) -> str:
    return f"Your standing order in “{fight}” has stopped. {why}"


def opened(fight: Fight, headline: str) -> None:
    if not fight.practice and access.is_public(fight.thread):
        announce(f"{fight}. {headline}.", fight.get_absolute_url())


def ended(fight: Fight) -> None:
    if fight.practice:
        return
    last = fight.entries.get(number=fight.entry_count)
    how = f"{fight.summary}."
    if last.move and last.player_id is None:
        how += f" {last.outcome['headline']}."  # such as a forfeit, which no player posted
    words = f"“{fight}” is over. {how}"
    # A narrator opened the thread, and may have no seat.
    ids = [fight.thread.author_id, *(seat.player_id for seat in games.of(fight).rules.seats(fight))]
    notify(User.objects.filter(pk__in=ids), Notification.Kind.RESULT, words, fight.thread)
    if fight.opening and access.is_public(fight.thread):
        seats = games.of(fight).rules.seats(fight)
        sides = {it.label: [each.name for each in seats if each.result == it] for it in Seat.Result}
        fields = [(result, listed(names)) for result, names in sides.items() if names]
        picture = settings.SITE_URL + reverse("avatars_png", args=[fight.pk])
        discord.show(f"“{fight}” is over", how, fight.thread.last_post_url, fields, picture)
