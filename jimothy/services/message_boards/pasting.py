"""A checked paste, put forward to be counted."""

from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction

from accounts.models import User
from board import access
from board.referee import NotAllowed, Refusal
from board.time import now
from jimothy.message_board import plain
from jimothy.message_board.audit import UNTIMED, Audit
from jimothy.message_board.reader import read
from jimothy.models import BoardPost, BoardWar
from jimothy.nationstates import client
from jimothy.nationstates.replies import Message
from jimothy.rules.readings import Kind, Said
from jimothy.services.message_boards import confirming, copies, line_ups, queue, standing

MOST_WAITING = 5  # for each player


def why_no_count(player: User | None, checked: Audit) -> str | None:
    """With no player, only what signing in would not change."""
    if not checked.state.winners:
        return "Only a war that somebody has won can be counted."
    if checked.posts(Kind.UNCLEAR):
        return "Settle each unclear post, and it can be counted."
    if player and not (player.is_moderator or player in line_ups.players(checked.line_up)):
        return "An officer, or a player of one of its nations, can have it counted."
    return None


def count(*, player: User, messages: Sequence[Message], checked: Audit) -> BoardWar:
    """Their own word is given with it. If the same war already waits, that one is returned."""
    if why := why_no_count(player, checked):
        raise NotAllowed(why)
    access.check_may_write(player)
    posts = [_row(it, messages, checked) for it in checked.posts(Kind.ATTACK, Kind.SURRENDER)]
    _check(posts)
    with transaction.atomic():
        for other in standing.the_same_war(posts):
            if other.war:
                raise Refusal(f"This war has already been counted, as “{other.war}”.")
            return other
        if BoardWar.objects.filter(pasted_by=player, war=None).count() >= MOST_WAITING:
            raise Refusal(f"{MOST_WAITING} wars of yours already wait to be confirmed.")
        times = [each.at for each in messages if each.at]
        board_war = BoardWar(pasted_by=player, read_until=min(max(times), now()) if times else None)
        board_war.set_line_up(checked.line_up)
        board_war.save()
        for post in posts:
            post.board_war = board_war
        BoardPost.objects.bulk_create(posts)
        if not queue.may_rule(player, board_war):
            confirming.propose(board_war, by=player)
    try:
        confirming.confirm(player=player, board_war=board_war, seen=confirming.stamp(board_war))
    except Refusal:
        confirming.drop(board_war)
        raise
    board_war.refresh_from_db()
    return board_war


def _row(said: Said, messages: Sequence[Message], checked: Audit) -> BoardPost:
    message = messages[said.number - 1] if said.number <= len(messages) else Message("", "")
    post = BoardPost(
        number=message.id,
        nation=said.nation,
        at=now() if said.at == UNTIMED else said.at,
        text=said.text,
        is_taken_down=message.is_taken_down,
        fingerprint=plain.fingerprint(said.nation, said.text),
        is_settled=replace(said.reading, target=None)
        != read(said.text, said.nation, checked.line_up),
        forces_are_due=client.is_on() and said.reading.kind == Kind.ATTACK,
    )
    post.set_reading(said.reading)
    return post


def _check(posts: Sequence[BoardPost]) -> None:
    for post in posts:
        if post.at > now():
            raise Refusal(f"A post of {post.poster} is dated in the future.")
        if turn := copies.linked_turn(post.nation, post.text):
            raise Refusal(f"These posts are copies of a war on this site, “{turn.thread}”.")
