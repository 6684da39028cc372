"""Which happenings in a fight are worth a notice, and to whom."""

from accounts.models import User
from board import access
from board.fights import games
from board.models import Match, Notice, Order, Post, Prompt
from board.notifications.notify import announce, notify, notify_on_site


def asked(prompt: Prompt) -> None:
    """Not sent in practice, nor if a standing order will answer, nor if nobody could yet."""
    match, seat, key = prompt.match, prompt.seat, (prompt.match_id, prompt.code)
    has_order = seat and hasattr(seat, "order") and seat.order.trigger == prompt.code
    is_barred = match.state is None and games.of(match).tasks.vet([key]).get(key) == ""
    if not (match.practice or has_order or is_barred):
        where = f"{seat}, in “{match}”" if seat else f"“{match}”"
        words = f"{games.wording(match.game, prompt.code)}: {where}"
        deadline = match.deadline if prompt.timed else None
        notify([prompt.player], Notice.Kind.TURN, words, match.thread, deadline)


def offered(match: Match, post: Post, headline: str, code: str = "draw") -> None:
    """An offer of a draw, or a request for a take-back, is told to those who can answer it."""
    others = User.objects.filter(prompts__match=match, prompts__code=code)
    words = f"{headline}, in “{match}”"
    notify(others.exclude(pk=post.author_id or 0), Notice.Kind.TURN, words, post, match.deadline)


def affected(match: Match, post: Post, headline: str, player_ids: list[int]) -> None:
    if (others := set(player_ids) - {post.author_id}) and not match.practice:
        words = f"{headline}, in “{match}”"
        notify(User.objects.filter(pk__in=others), Notice.Kind.NEWS, words, post)


def order_dropped(order: Order, why: str) -> None:
    match, words = order.seat.match, _stopped(order, why, order.lines)
    ping = f"There is news for you in “{match}”"
    notify(
        [order.seat.player], Notice.Kind.TURN, words, match.thread, match.deadline, in_public=ping
    )


def order_withdrawn(order: Order, why: str, *typed: str) -> None:
    """Nothing waits on the player, so it is not worth an email."""
    if any(unposted := [*order.lines[order.played :], *typed]):
        words = _stopped(order, why, unposted)
        notify_on_site(order.seat.player, Notice.Kind.TURN, words, order.seat.match.thread)


def _stopped(order: Order, why: str, lines: list[str]) -> str:
    """The notice carries the prose, which would otherwise be lost."""
    prose = "\n".join(filter(None, lines))
    words = f"Your standing order in “{order.seat.match}” has stopped. {why}"
    return f"{words}\n\nYou had written:\n{prose}" if prose else words


def opened(match: Match, headline: str) -> None:
    if not match.practice and access.is_public(match.thread):
        announce(f"{match}. {headline}.", match.get_absolute_url())


def ended(match: Match) -> None:
    if match.practice:
        return
    last = match.entries.get(number=match.entry_count)
    words = f"“{match}” is over. {match.summary}."
    if last.move and last.player_id is None:
        words += f" {last.outcome['headline']}."  # such as a forfeit, which no player posted
    # A narrator opened the thread, and may have no seat.
    ids = [match.thread.author_id, *(seat.player_id for seat in games.of(match).rules.seats(match))]
    notify(User.objects.filter(pk__in=ids), Notice.Kind.RESULT, words, match.thread)
    if match.opening:
        announce(words, match.thread)
