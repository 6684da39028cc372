"""Plays a confirmed RMB war's posts in its thread here, in the RMB's order and at its times."""

from dataclasses import replace
from datetime import datetime, timedelta
from itertools import count

from accounts.services import nobody
from board import markup, permissions
from board.fights import lifecycle, log, notifications
from board.fights.choice import Submission
from board.locks import in_turns
from board.markup.parser import LONGEST_POST
from board.models import Fight
from board.referee import Slip, why_refused
from board.threads import posting
from board.time import now
from jimothy.models import RmbPost, RmbWar, War
from jimothy.rmb import copies, line_ups, officer_queue, war_status
from jimothy.rmb.reader import normalize
from jimothy.rmb.reader.judging import Judged
from jimothy.rules import moves
from jimothy.rules.readings import Kind

TAKEN_DOWN = "[i]This post has been taken down on NationStates.[/i]"
FORFEIT_WAITS = "There are later posts, and an officer reads them before any forfeit"
READ_LATE = timedelta(minutes=15)


def catch_up(rmb_war: RmbWar, most: int | None = None) -> None:
    """Plays up to `most` posts, one per transaction. The scheduler plays any that are left."""
    for _ in in_turns(range(most) if most else count()):
        war = War.objects.select_related("thread", "rmb_war").filter(rmb_war=rmb_war).first()
        if war is None or not (due := _next_step(war)):  # so that an idle war takes no lock
            return
        if isinstance(due, Judged) and due.post is None:
            lifecycle.settle_if_overdue(war)  # our own downtime is given back before a forfeit
        with log.changing(War, war.pk) as war:
            match _next_step(war):
                case RmbPost() as copy:
                    _record_copy(war, copy)
                case Judged(is_held=True):
                    _ask_for_a_reading(war)
                case Judged() as judged:
                    _apply(war, judged)
                case timedelta() as longer:
                    lifecycle.play(war, moves.Clock(at=now(), deadline=now() + longer))


def _next_step(war: War) -> RmbPost | Judged | timedelta | None:
    """A copy to record, the next judged post or forfeit, or more time to wait for a copy."""
    if war.thread.locked or war.status == Fight.Status.CALLED_OFF:
        return None
    rmb_war = war.rmb_war
    waiting = rmb_war.posts.filter(is_judged=False)
    if rmb_war.awaits_copy:  # an unclear post must not delay the copy
        waiting = waiting.exclude(kind=Kind.UNCLEAR, is_queued=True)
    if (first := waiting.first()) and copies.is_a_copy(first, war):
        return first
    for judged in war_status.still_to_come(rmb_war, war):
        if judged.to_read and not rmb_war.awaits_reading:
            return judged
        if judged.is_held:
            break
        if not (judged.post and _still_waits(judged)):
            return judged
    return war.position().house_rules.turn_limit if rmb_war.awaits_copy and war.is_overdue else None


def _still_waits(judged: Judged) -> bool:
    """Whether the post is unclear and already in the officers' queue."""
    waiting = RmbPost.objects.filter(kind=Kind.UNCLEAR, is_queued=True)
    return waiting.filter(pk=judged.post.number if judged.post else 0).exists()


def _ask_for_a_reading(war: War) -> None:
    rmb_war = war.rmb_war
    rmb_war.awaits_reading = True
    rmb_war.save(update_fields=["awaits_reading"])
    officer_queue.tell_officers(
        f"A forfeit in “{rmb_war}” waits for an officer.", rmb_war.get_absolute_url()
    )
    slip = Slip(headline=f"The time of {war.position().turn} has run out", lines=(FORFEIT_WAITS,))
    log.append(war, slip, affects=war.belligerents)


def _apply(war: War, judged: Judged) -> None:
    if judged.post is None:
        lifecycle.play(war, judged.move)
        return
    post = war.rmb_war.posts.get(pk=judged.post.number)
    post.set_reading(judged.post.reading)
    post.is_judged = post.kind != Kind.UNCLEAR
    post.mistake = judged.mistake.why if judged.mistake else ""
    post.save()
    if judged.move:
        _play(war, post, judged.move)
    elif post.kind == Kind.PEACE:
        _offer_peace(war, post)
    elif post.kind == Kind.NO_PEACE and (offering := lifecycle.clear_draw_offers(war)):
        slip = Slip(headline=f"{post.poster} fights on, so no offer of peace stands")
        log.append(war, _with_source(slip, post), affects=offering)
    if judged.mistake:
        slip = Slip(headline=f"A mistake by {post.poster}: {judged.mistake.why}")
        log.append(war, _with_source(slip, post), affects=[war.belligerent(post.poster)])
    if post.rmb and (query := post.mistake or post.reading.doubt):  # a paste was already reviewed
        officer_queue.ask_about(post, query)


def _play(war: War, post: RmbPost, move: moves.Move) -> None:
    seat, waiting = war.belligerent(post.poster), war.rmb_war.posts.filter(is_judged=False)
    if war.rmb_war.awaits_copy:  # the poster has evidently seen the uncopied attack
        _start_the_clock(war, move.at)
    by = Submission(war.pk, nobody(), seat.pk, None, words_of(post))
    lines = ["A person has said how this post is to be read"] * post.is_settled
    post.turn = lifecycle.play(
        war, move, by=by, annotate=lambda slip: _with_source(slip, post, *lines)
    )
    post.save(update_fields=["turn"])
    seat.plays_here = False
    seat.save(update_fields=["plays_here"])
    passed_over = waiting.filter(kind=Kind.UNCLEAR, at__lte=post.at, nation=post.nation)
    if post.kind == Kind.ATTACK:
        passed_over.update(is_judged=True, is_queued=False)
    turn, is_read_late = war.position().turn, now() - post.at > READ_LATE
    has_answered = any(each.poster == turn for each in waiting.filter(kind=Kind.ATTACK))
    if turn and is_read_late and war.belligerent(turn).plays_here and not has_answered:
        _start_the_clock(war, now())  # whoever plays here could not have seen it until now


def _offer_peace(war: War, post: RmbPost) -> None:
    seat = war.belligerent(post.poster)
    seat.offers_draw = True
    seat.save(update_fields=["offers_draw"])
    by = Submission(war.pk, nobody(), seat.pk, None, words_of(post))
    headline = f"{seat} offers peace"
    post.turn = log.append(war, _with_source(Slip(headline=headline), post), by=by)
    post.save(update_fields=["turn"])
    notifications.offered(war, post.turn, headline)
    # A later post that was read as talk may be the answer to this offer.
    later = war.rmb_war.posts.filter(kind=Kind.TALK, is_settled=False, at__gte=post.at)
    later.update(is_judged=False)


def _with_source(slip: Slip, post: RmbPost, *lines: str) -> Slip:
    where = f"Posted on {post.at:%d %b %Y, %H:%M} UTC" if post.number else "From a pasted post"
    return replace(slip, lines=(*slip.lines, *lines, where), source=post.link)


def _record_copy(war: War, copy: RmbPost) -> None:
    copy.kind, copy.is_judged, copy.is_queued, copy.forces_are_due = Kind.TALK, True, False, False
    copy.is_settled = True  # otherwise an edit would be read as a second attack
    copy.save()
    if war.rmb_war.awaits_copy:
        _start_the_clock(war, copy.at)


def _start_the_clock(war: War, at: datetime) -> None:
    war.rmb_war.awaits_copy, state = False, war.position()
    war.rmb_war.save(update_fields=["awaits_copy"])
    if state.deadline and state.moved_at:
        at = max(at, state.moved_at)
        deadline = max(state.deadline, at + state.house_rules.turn_limit)
        lifecycle.play(war, moves.Clock(at=at, deadline=deadline))
    else:
        posting.raise_version(war.thread)  # its panel no longer has the attack to copy


def words_of(post: RmbPost) -> str:
    """The text to show here, without quotations, which may be taken down. Empty if muted."""
    if post.is_taken_down:
        return TAKEN_DOWN
    text = markup.for_rmb(normalize.own_words(post.text)[:LONGEST_POST])
    owners = (each.owner for each in line_ups.known([post.nation]).values())
    is_muted = any(why_refused(permissions.check_may_write, owner) for owner in owners)
    return "" if is_muted or why_refused(markup.render, text) else text
