"""Which happenings on the board are worth a notice, and to whom."""

import re

from django.db import transaction
from django.db.models.functions import Lower

from accounts.models import User
from board.models import Match, Notice, Order, Post, ReadMarker, Ruling, Seat
from board.notices import discord
from board.notices.telling import note, tell

MENTION = re.compile(r"(?<![\w@/])@([\w.+-]*\w)")
MOST_MENTIONS = 10


def prompted(match: Match, seat: Seat) -> None:
    """Not for someone who has just moved and is looking, or whose standing order will answer."""
    has_order = hasattr(seat, "order") and seat.order.trigger == seat.prompt
    if not (match.practice or has_order or seat.player_id == match.mover_id):
        _nudge(match, seat, Notice.Kind.TURN, f"{seat.prompt}: {seat.name}, in “{match}”")


@transaction.atomic
def remind(match: Match) -> None:
    """Clearing the time first means that two clocks send one reminder."""
    due = Match.objects.filter(pk=match.pk, remind_at=match.remind_at)
    if due.update(remind_at=None) and not match.practice:
        for seat in match.seats.exclude(prompt=""):
            words = f"Time is running out. {seat.prompt}: {seat.name}, in “{match}”"
            _nudge(match, seat, Notice.Kind.REMINDER, words)


def _nudge(match: Match, seat: Seat, kind: Notice.Kind, words: str) -> None:
    tell([seat.player], kind, words, match.thread.last_post_url, match.deadline)


def offered(match: Match, post: Post, headline: str) -> None:
    """An offer of peace, or of a draw, puts nobody on the clock, so it would go unseen."""
    others = User.objects.filter(seats__match=match, seats__accepted=True, seats__offers_draw=False)
    words = f"{headline}, in “{match}”"
    tell(others.exclude(pk=post.author_id or 0), Notice.Kind.TURN, words, post.get_absolute_url())


def disputed(turn: Post, complaint: Post) -> None:
    """The thread's author may be its narrator, who has no seat and can settle it."""
    thread, by = turn.thread, complaint.author
    concerned = (thread.author, *User.objects.filter(seats__match=thread.pk))
    words, path = f"{by} disputes № {turn.number}, in “{thread}”", complaint.get_absolute_url()
    tell((each for each in concerned if each != by), Notice.Kind.RULING, words, path)


def order_dropped(order: Order, why: str) -> None:
    match, words = order.seat.match, _stopped(order, why, order.lines)
    path, ping = match.thread.last_post_url, f"There is news for you in “{match}”"
    tell([order.seat.player], Notice.Kind.TURN, words, path, match.deadline, in_public=ping)


def order_withdrawn(order: Order, why: str, *typed: str) -> None:
    """Nothing waits on the player, so it is not worth an email."""
    if any(unposted := [*order.lines[order.played :], *typed]):
        path = order.seat.match.thread.last_post_url
        note(order.seat.player, Notice.Kind.TURN, _stopped(order, why, unposted), path)


def _stopped(order: Order, why: str, lines: list[str]) -> str:
    """The notice carries the prose, which would otherwise be lost."""
    prose = "\n".join(filter(None, lines))
    words = f"Your standing order in “{order.seat.match}” has stopped. {why}"
    return f"{words}\n\nYou had written:\n{prose}" if prose else words


def opened(match: Match, headline: str) -> None:
    if not match.practice:
        discord.say(f"{match}. {headline}.", match.get_absolute_url())


def ended(match: Match) -> None:
    if match.practice:
        return
    words, path = f"“{match}” is over. {match.summary}.", match.thread.last_post_url
    tell(User.objects.filter(seats__match=match), Notice.Kind.RESULT, words, path)
    if match.opening:
        discord.say(words, path)


def ruled(ruling: Ruling, parties: list[User]) -> None:
    where = f" in “{ruling.thread}”" if ruling.thread else ""
    path = ruling.post.get_absolute_url() if ruling.post else "/rulings/"
    others = [each for each in parties if each != ruling.moderator]
    tell(others, Notice.Kind.RULING, f"A ruling{where}: {ruling}", path)


def posted(post: Post) -> None:
    """A follower hears of the first post that they have not read, and no more until they look."""
    thread, author = post.thread, post.author_id or 0
    names = [name.lower() for name in dict.fromkeys(MENTION.findall(post.text))][:MOST_MENTIONS]
    mentioned = _named(names, but=author) if names else []
    path = post.get_absolute_url()
    tell(mentioned, Notice.Kind.MENTION, f"{post.author} mentioned you in “{thread}”", path)
    up_to_date = ReadMarker.objects.filter(
        thread=thread.pk, following=True, last_read=post.number - 1
    )
    if ids := set(up_to_date.values_list("player", flat=True)) - {author}:
        followers = set(User.objects.filter(pk__in=ids)) - set(mentioned)
        tell(followers, Notice.Kind.REPLY, f"There is a new post in “{thread}”", path)


def _named(names: list[str], *, but: int) -> list[User]:
    players = User.objects.exclude(pk=but).alias(lower=Lower("username"))
    return list(players.filter(lower__in=names))
