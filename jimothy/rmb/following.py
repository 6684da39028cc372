"""Reading followed RMBs from the scheduler, a page at a time. Nothing is written to them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from django.core.cache import cache
from django.db import transaction
from django.db.models import Max, Q

from accounts import site_settings
from accounts.models import User
from board import roles
from board.errors import log_errors
from board.fights import outages
from board.locks import in_turns
from board.models import Fight
from board.referee import Refusal
from board.time import now
from jimothy.models import Region, Rmb, RmbWar
from jimothy.nationstates import client
from jimothy.nationstates.responses import Message, Unavailable
from jimothy.rmb import assign_posts, confirming, corrections, mirroring
from jimothy.rules.readings import Kind

POLL_EVERY = timedelta(seconds=30)
RESCAN_EVERY = timedelta(minutes=10)
RETRY_AFTER = timedelta(minutes=1)  # after an error, or if a process died while reading
API_LAG = timedelta(minutes=1)  # a post may appear in the API later than its timestamp
PACE, SECONDS_BETWEEN_PAGES = "message-board:pace", 2  # shared by all RMBs and processes


def follow(*, governor: User, region: Region, is_on: bool) -> None:
    """Starts or stops following. With no running war, reading restarts at the latest posts."""
    roles.check_governor(governor, "chooses which boards are followed")
    if is_on and not client.is_on():
        raise Refusal("This site is not linked to NationStates.")
    with transaction.atomic():
        rmb = Rmb.objects.select_for_update().get_or_create(region=region)[0]
        has_wars = RmbWar.objects.filter(rmb=rmb, war__status=Fight.Status.RUNNING).exists()
        if is_on and not (rmb.is_followed or has_wars):
            rmb.newest_id = rmb.rescan_began = rmb.rescan_from = rmb.read_until = None
        rmb.is_followed, rmb.due_at, rmb.trouble = is_on, now(), ""
        rmb.save()


def work() -> None:
    """The scheduler's job. Pasted wars are played even if NationStates is not linked."""
    for rmb_war in RmbWar.objects.filter(counts_at_once=True):
        with log_errors(rmb_war):
            mirroring.catch_up(rmb_war)
    if rmb := _claim():
        _read_a_page(rmb)
    corrections.compare_forces()
    _drop_lapsed_wars()


def _claim() -> Rmb | None:
    waits = Q(due_at__gt=now(), due_at__lte=now() + RETRY_AFTER)  # later means a wrong clock
    due = Rmb.objects.filter(is_followed=True).exclude(waits)
    is_on = client.is_on() and "jimothy" not in site_settings.current().games_off
    rmb = due.order_by("due_at").first() if is_on else None
    if not (rmb and cache.add(PACE, 1, SECONDS_BETWEEN_PAGES)):
        return None
    is_ours = due.filter(pk=rmb.pk, due_at=rmb.due_at).update(due_at=now() + RETRY_AFTER)
    return rmb if is_ours else None


def _read_a_page(rmb: Rmb) -> None:
    """The position is saved only after the whole page. Reading a page twice is harmless."""
    if not rmb.rescan_began and (not rmb.read_until or abs(now() - rmb.read_until) > RESCAN_EVERY):
        rmb.rescan_began, rmb.rescan_from = now(), _next_to_rescan(rmb, after=0)
    start = rmb.rescan_from or rmb.newest_id
    try:
        page = client.messages(rmb.region.slug, start)
    except Unavailable as error:
        Rmb.objects.filter(pk=rmb.pk).update(trouble=str(error))
        return
    _store_page(rmb, page)
    _save_position(rmb, page, is_the_last=start is None or len(page) < client.POSTS_A_PAGE)
    live = Q(war__status=Fight.Status.RUNNING) | Q(war__isnull=False, posts__is_judged=False)
    for rmb_war in RmbWar.objects.filter(live, rmb=rmb).distinct():
        with log_errors(rmb_war):
            mirroring.catch_up(rmb_war)


def _store_page(rmb: Rmb, page: Sequence[Message]) -> None:
    kept = {it.number: it for it in rmb.posts.filter(number__in=[each.id for each in page])}
    for message in in_turns(page):
        post = kept.get(message.id)
        edited_at = message.edited_at
        if post and (post.text, post.is_taken_down) != (message.text, message.is_taken_down):
            with transaction.atomic():
                post.refresh_from_db()
                corrections.revise(post, message)
        elif post is None and (message.id or 0) > (rmb.newest_id or 0):
            with transaction.atomic():
                assign_posts.add(rmb, message)
        elif post is None and edited_at and rmb.read_until and edited_at > rmb.read_until:
            with transaction.atomic():
                assign_posts.add(rmb, replace(message, at=edited_at))


def _save_position(rmb: Rmb, page: Sequence[Message], *, is_the_last: bool) -> None:
    last = max((each.id or 0 for each in page), default=0)
    rmb.newest_id = max(rmb.newest_id or 0, last) or None
    rmb.rescan_from = None if is_the_last or not rmb.rescan_began else _next_to_rescan(rmb, last)
    if is_the_last and rmb.rescan_began:
        if outages.is_date_trusted() and rmb.rescan_began <= now():
            rmb.read_until = rmb.rescan_began - API_LAG
            assign_posts.forget_the_old(rmb)
        rmb.rescan_began = None
    rmb.due_at, rmb.trouble = now() + POLL_EVERY * is_the_last, ""
    place = ("newest_id", "rescan_began", "rescan_from", "read_until", "due_at", "trouble")
    rmb.save(update_fields=place)


def _next_to_rescan(rmb: Rmb, after: int) -> int | None:
    """The ID of the next post that a rescan must fetch. Posts that are only talk are skipped."""
    recent = rmb.posts.filter(number__gt=after, at__gt=now() - assign_posts.MATTERS_FOR)
    recent = recent.exclude(rmb_war=None, kind__in=(Kind.TALK, Kind.UNCLEAR), is_queued=False)
    return recent.order_by("number").values_list("number", flat=True).first()


def _drop_lapsed_wars() -> None:
    """Deletes unconfirmed wars that have had no post for `MATTERS_FOR`."""
    since = now() - assign_posts.MATTERS_FOR
    old = RmbWar.objects.filter(war=None, proposed_at__lt=since).annotate(last=Max("posts__at"))
    lapsed = old.exclude(last__gt=since)
    for rmb_war in lapsed if lapsed and outages.is_date_trusted() else ():
        with log_errors(rmb_war), confirming.locked(rmb_war) as current:
            confirming.drop(current)
