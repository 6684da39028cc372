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
    about_it = Q(thread=fight.pk, kind__in=kinds) & ~Notification.RETURNS_TEXT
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
    fight, words = order.seat.fight, _stopped(order, why, order.lines)
    players, ping = [order.seat.player], f"There is news for you in “{fight}”"
    notify(players, Notification.Kind.TURN, words, fight.thread, fight.deadline, in_public=ping)


def order_withdrawn(order: Order, why: str, *typed: str) -> None:
    """Returns an order's unposted text to its player, on the site only."""
    if any(unposted := [*order.lines[order.played :], *typed]):
        words = _stopped(order, why, unposted)
        notify_on_site(order.seat.player, Notification.Kind.TURN, words, order.seat.fight.thread)


def _stopped(order: Order, why: str, lines: list[str]) -> str:
    """The notification's text. It includes the order's prose, which would otherwise be lost."""
    prose = "\n".join(filter(None, lines))
    words = f"Your standing order in “{order.seat.fight}” has stopped. {why}"
    return f"{words}\n\nYou had written:\n{prose}" if prose else words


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
