"""Submitting a pasted war to be counted."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from django.db import transaction

from accounts.models import User
from board import permissions, stored_tasks
from board.locks import advisory_lock
from board.referee import NotAllowed, Refusal
from board.time import now
from jimothy.models import RmbPost, RmbWar
from jimothy.nationstates import client
from jimothy.nationstates.responses import Message
from jimothy.rmb import confirming, copies, duplicates, line_ups, officer_queue
from jimothy.rmb.reader import normalize
from jimothy.rmb.reader.audit import UNTIMED, Audit
from jimothy.rules.readings import Kind, Said

MOST_WAITING = 5  # for each player


def why_no_count(player: User | None, checked: Audit) -> str | None:
    """For a visitor, gives only the reasons that signing in would not remove."""
    if not checked.state.winners:
        return "Only a war that somebody has won can be counted."
    if checked.posts(Kind.UNCLEAR):
        return "Settle each unclear post, and it can be counted."
    if player and not (player.is_moderator or player in line_ups.players(checked.line_up)):
        return "An officer, or a player of one of its nations, can have it counted."
    return None


def rows(messages: Sequence[Message], checked: Audit, at: datetime | None = None) -> list[RmbPost]:
    """The paste's posts, unsaved. Those with no time of their own get `at`, or now."""
    at = at or now()
    return [_row(said, messages, checked, at) for said in checked.posts(*Kind)]


def count(
    *, player: User, posts: Sequence[RmbPost], checked: Audit, read_until: datetime | None
) -> RmbWar:
    """Submits the war with the player's confirmation, or returns an identical waiting one."""
    if why := why_no_count(player, checked):
        raise NotAllowed(why)
    permissions.check_may_write(player)
    _check(posts)
    with transaction.atomic():
        advisory_lock("pasted wars")
        if war := duplicates.counted_as(posts):
            raise Refusal(f"This war has already been counted, as “{war}”.")
        for other in duplicates.with_the_same_posts(posts):
            is_waiting = not other.war and other.line_up == checked.line_up
            if is_waiting and _moves(other.posts.all()) == _moves(posts):
                return other
        if RmbWar.objects.filter(pasted_by=player, war=None).count() >= MOST_WAITING:
            raise Refusal(f"{MOST_WAITING} wars of yours already wait to be confirmed.")
        rmb_war = RmbWar(pasted_by=player, read_until=read_until and min(read_until, now()))
        rmb_war.set_line_up(checked.line_up)
        rmb_war.save()
        for post in posts:
            post.rmb_war = rmb_war
        RmbPost.objects.bulk_create(posts)
        stored_tasks.expire()
        if not (is_an_officer := officer_queue.may_rule(player, rmb_war)):
            confirming.propose(rmb_war, by=player)
    if is_an_officer and duplicates.others_like(rmb_war):
        return rmb_war  # its page shows the similar wars before the officer confirms
    try:
        confirming.confirm(player=player, rmb_war=rmb_war, seen=confirming.stamp(rmb_war))
    except Refusal:
        confirming.drop(rmb_war)
        raise
    rmb_war.refresh_from_db()
    return rmb_war


def _moves(posts: Iterable[RmbPost]) -> list[object]:
    return [(post.nation, post.reading, post.at.date()) for post in posts if post.kind != Kind.TALK]


def _row(said: Said, messages: Sequence[Message], checked: Audit, at: datetime) -> RmbPost:
    message = messages[said.number - 1] if said.number <= len(messages) else Message("", "")
    post = RmbPost(
        number=message.id,
        nation=said.nation,
        at=at if said.at == UNTIMED else said.at,
        text=said.text,
        is_taken_down=message.is_taken_down,
        fingerprint=normalize.fingerprint(said.nation, said.text),
        is_settled=said.is_settled,
        forces_are_due=client.is_on() and said.reading.kind == Kind.ATTACK,
    )
    post.set_reading(said.reading)
    return post


def _check(posts: Sequence[RmbPost]) -> None:
    for post in posts:
        if post.at > now():
            raise Refusal(f"A post of {post.poster} is dated in the future.")
        if turn := copies.linked_turn(post.nation, post.text):
            raise Refusal(f"These posts are copies of a war on this site, “{turn.thread}”.")
