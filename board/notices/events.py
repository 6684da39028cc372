"""Which happenings on the board are worth a notice, and to whom."""

from django.db import transaction
from django.db.models import Q
from django.urls import reverse

from accounts.models import User
from board import games, inbox
from board.models import Case, Match, Notice, Order, Post, Prompt, ReadMarker, Ruling, Seat
from board.notices import discord
from board.notices.mentions import mentioned_in
from board.notices.telling import note, tell
from board.prepared import Blank, Prepared

PLAYER = Prepared(lambda: User.objects.filter(pk=Blank("pk")))
UNTOLD_FOLLOWERS = Prepared(
    lambda: ReadMarker.objects.filter(
        thread=Blank("thread"), following=True, was_told=False
    ).values_list("player", flat=True)
)


def asked(prompt: Prompt) -> None:
    """Not for someone who has just moved and is looking, or whose standing order will answer."""
    match, seat = prompt.match, prompt.seat
    has_order = seat and hasattr(seat, "order") and seat.order.trigger == prompt.code
    if match.status == Match.Status.PROPOSED:
        task = inbox.Task(
            game="", title="", who="", prompt="", url="", match_id=match.pk, code=prompt.code
        )
        if not list(games.get(match.game).vet([task])):
            return
    if not (match.practice or has_order or prompt.player_id == match.mover_id):
        where = f"{seat}, in “{match}”" if seat else f"“{match}”"
        words = f"{games.wording(match.game, prompt.code)}: {where}"
        deadline = match.deadline if prompt.timed else None
        tell(
            PLAYER(pk=prompt.player_id),
            Notice.Kind.TURN,
            words,
            match.thread.last_post_url,
            deadline,
        )


def prompted(match: Match, seat: Seat) -> None:
    """Tell a seat's player again of the move that it owes."""
    asked(Prompt(match=match, player_id=seat.player_id, seat=seat, code=seat.prompt, timed=True))


@transaction.atomic
def remind(match: Match) -> None:
    """Clearing the time first means that two clocks send one reminder."""
    due = Match.objects.filter(pk=match.pk, remind_at=match.remind_at)
    if not due.update(remind_at=None) or match.practice:
        return
    for player in User.objects.filter(prompts__match=match).distinct():
        tasks = [t for t in inbox.waiting_on(player) if t.match_id == match.pk and t.deadline]
        if tasks:
            owed = "; ".join(f"{task.prompt}: {task.who}" for task in tasks)
            words = f"Time is running out. {owed}, in “{match}”"
            tell([player], Notice.Kind.REMINDER, words, tasks[0].url, tasks[0].deadline)


def offered(match: Match, post: Post, headline: str, code: str = "draw") -> None:
    """An offer of a draw, or a request for a take-back, is told to those who can answer it."""
    others = User.objects.filter(prompts__match=match, prompts__code=code)
    words, path = f"{headline}, in “{match}”", post.get_absolute_url()
    tell(others.exclude(pk=post.author_id or 0), Notice.Kind.TURN, words, path, match.deadline)


def affected(match: Match, post: Post, headline: str, player_ids: list[int]) -> None:
    if (others := set(player_ids) - {post.author_id}) and not match.practice:
        words, path = f"{headline}, in “{match}”", post.get_absolute_url()
        tell(User.objects.filter(pk__in=others), Notice.Kind.NEWS, words, path)


def disputed(turn: Post, complaint: Post) -> None:
    """The thread's author may be its narrator, who has no seat and can settle it."""
    thread, by = turn.thread, complaint.author
    concerned = (thread.author, *User.objects.filter(seats__match=thread.pk, seats__accepted=True))
    words, path = f"{by} disputes № {turn.number}, in “{thread}”", complaint.get_absolute_url()
    tell((each for each in concerned if each != by), Notice.Kind.RULING, words, path)


def brought(case: Case) -> None:
    """To those who may settle it. The notice does not say who brought it."""
    moderators = User.objects.filter(Q(is_staff=True) | Q(is_superuser=True), is_active=True)
    judges = (m for m in moderators.exclude(pk=case.player_id) if inbox.cases_for(m).contains(case))
    about = f"“{case.post.thread}”" if case.post else case.appealed
    path = reverse("admin:board_case_change", args=[case.pk])
    words = f"Settle the {case.kind}: {about}"
    tell(judges, Notice.Kind.TURN, words, path, in_public=None)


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
    last = match.entries.get(number=match.entry_count)
    if last.player_id is None and last.outcome["headline"] != match.summary:
        words += f" {last.outcome['headline']}."  # such as a forfeit, which no player posted
    # Whoever opened the thread may have no seat: a narrator.
    seated = [seat.player_id for seat in games.get(match.game).seats(match)]
    tell(
        User.objects.filter(pk__in=[*seated, match.thread.author_id]),
        Notice.Kind.RESULT,
        words,
        path,
    )
    if match.opening:
        discord.say(words, path)


def ruled(ruling: Ruling, parties: list[User]) -> None:
    where = f" in “{ruling.thread}”" if ruling.thread else ""
    path = ruling.post.get_absolute_url() if ruling.post else "/rulings/"
    others = [each for each in parties if each != ruling.moderator]
    tell(others, Notice.Kind.RULING, f"A ruling{where}: {ruling}", path)


def posted(post: Post) -> None:
    """A follower hears of one new post, and of no more until they look."""
    thread, author = post.thread, post.author_id or 0
    mentioned = [each for each in mentioned_in(post.html) if each.pk != author]
    path = post.get_absolute_url()
    tell(mentioned, Notice.Kind.MENTION, f"{post.author} mentioned you in “{thread}”", path)
    if ids := set(UNTOLD_FOLLOWERS(thread=thread.pk)) - {author}:
        thread.markers.filter(player__in=ids).update(was_told=True)
        followers = set(User.objects.filter(pk__in=ids)) - set(mentioned)
        tell(followers, Notice.Kind.REPLY, f"There is a new post in “{thread}”", path)
