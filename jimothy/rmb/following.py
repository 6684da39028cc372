"""Reading the followed boards from the ticker, a page at a time. Nothing is ever written there."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from django.core.cache import cache
from django.db import transaction
from django.db.models import Max, Q

from accounts.models import User
from board.errors import contained
from board.fights import downtime
from board.locks import in_turns
from board.models import Match
from board.referee import NotAllowed, Refusal
from board.time import now
from jimothy.models import BoardWar, MessageBoard, Region
from jimothy.nationstates import client
from jimothy.nationstates.replies import Message, Unavailable
from jimothy.rmb import assign_posts, confirming, corrections, mirroring
from jimothy.rules.readings import Kind

LOOK_EVERY = timedelta(seconds=30)
SWEEP_EVERY = timedelta(minutes=10)
AFTER_TROUBLE = timedelta(minutes=1)  # and after a process that died while reading
THEIR_LAG = timedelta(minutes=1)  # a post may show a little after the time that it bears
PACE, SECONDS_BETWEEN_PAGES = "message-board:pace", 2  # for every board and process together


def follow(*, governor: User, region: Region, is_on: bool) -> None:
    """With no war to carry on, it starts again from the latest posts."""
    if not governor.is_governor:
        raise NotAllowed("Only the governor chooses which boards are followed.")
    if is_on and not client.is_on():
        raise Refusal("This site is not linked to NationStates.")
    with transaction.atomic():
        board = MessageBoard.objects.select_for_update().get_or_create(region=region)[0]
        has_wars = BoardWar.objects.filter(board=board, war__status=Match.Status.RUNNING).exists()
        if is_on and not (board.is_followed or has_wars):
            board.newest_id = board.sweep_began = board.sweep_from = board.read_until = None
        board.is_followed, board.due_at, board.trouble = is_on, now(), ""
        board.save()


def work() -> None:
    """The ticker's job. A pasted war is played out whether or not there is a link."""
    for board_war in BoardWar.objects.filter(counts_at_once=True):
        with contained(board_war):
            mirroring.catch_up(board_war)
    if board := _claim():
        _read_a_page(board)
    corrections.compare_forces()
    _let_lapse()


def _claim() -> MessageBoard | None:
    waits = Q(due_at__gt=now(), due_at__lte=now() + AFTER_TROUBLE)  # any longer was a wrong clock
    due = MessageBoard.objects.filter(is_followed=True).exclude(waits)
    board = due.order_by("due_at").first() if client.is_on() else None
    if not (board and cache.add(PACE, 1, SECONDS_BETWEEN_PAGES)):
        return None
    is_ours = due.filter(pk=board.pk, due_at=board.due_at).update(due_at=now() + AFTER_TROUBLE)
    return board if is_ours else None


def _read_a_page(board: MessageBoard) -> None:
    """Its place is saved only once the whole page is, and reading a page twice does no harm."""
    if not board.sweep_began and (
        not board.read_until or abs(now() - board.read_until) > SWEEP_EVERY
    ):
        board.sweep_began, board.sweep_from = now(), _next_that_matters(board, after=0)
    start = board.sweep_from or board.newest_id
    try:
        page = client.messages(board.region.slug, start)
    except Unavailable as error:
        MessageBoard.objects.filter(pk=board.pk).update(trouble=str(error))
        return
    _take(board, page)
    _move_on(board, page, is_the_last=start is None or len(page) < client.POSTS_A_PAGE)
    live = Q(war__status=Match.Status.RUNNING) | Q(war__isnull=False, posts__is_judged=False)
    for board_war in BoardWar.objects.filter(live, board=board).distinct():
        with contained(board_war):
            mirroring.catch_up(board_war)


def _take(board: MessageBoard, page: Sequence[Message]) -> None:
    kept = {it.number: it for it in board.posts.filter(number__in=[each.id for each in page])}
    for message in in_turns(page):
        post = kept.get(message.id)
        is_newly_edited = (
            message.edited_at and board.read_until and message.edited_at > board.read_until
        )
        if post and (post.text, post.is_taken_down) != (message.text, message.is_taken_down):
            with transaction.atomic():
                post.refresh_from_db()
                corrections.revise(post, message)
        elif post is None and (message.id or 0) > (board.newest_id or 0):
            with transaction.atomic():
                assign_posts.add(board, message)
        elif post is None and is_newly_edited:
            with transaction.atomic():
                assign_posts.add(board, replace(message, at=message.edited_at))


def _move_on(board: MessageBoard, page: Sequence[Message], *, is_the_last: bool) -> None:
    last = max((each.id or 0 for each in page), default=0)
    board.newest_id = max(board.newest_id or 0, last) or None
    board.sweep_from = (
        None if is_the_last or not board.sweep_began else _next_that_matters(board, last)
    )
    if is_the_last and board.sweep_began:
        if downtime.is_date_trusted() and board.sweep_began <= now():
            board.read_until = board.sweep_began - THEIR_LAG
            assign_posts.forget_the_old(board)
        board.sweep_began = None
    board.due_at, board.trouble = now() + LOOK_EVERY * is_the_last, ""
    place = ("newest_id", "sweep_began", "sweep_from", "read_until", "due_at", "trouble")
    board.save(update_fields=place)


def _next_that_matters(board: MessageBoard, after: int) -> int | None:
    """A sweep skips long runs of chatter."""
    recent = board.posts.filter(number__gt=after, at__gt=now() - assign_posts.MATTERS_FOR)
    recent = recent.exclude(board_war=None, kind__in=(Kind.TALK, Kind.UNCLEAR), is_queued=False)
    return recent.order_by("number").values_list("number", flat=True).first()


def _let_lapse() -> None:
    """A war that nobody has confirmed, and in which nobody has posted, for a long time."""
    since = now() - assign_posts.MATTERS_FOR
    old = BoardWar.objects.filter(war=None, proposed_at__lt=since).annotate(last=Max("posts__at"))
    lapsed = old.exclude(last__gt=since)
    for board_war in lapsed if lapsed and downtime.is_date_trusted() else ():
        with contained(board_war), confirming.locked(board_war) as current:
            confirming.drop(current)
