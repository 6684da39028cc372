"""Which war a followed post belongs to. Where that is in doubt, the officers say."""

import re
from dataclasses import replace
from datetime import timedelta

from django.db.models import Q, QuerySet

from board.models import Match
from board.time import now
from jimothy.message_board import plain
from jimothy.message_board.reader import read
from jimothy.models import BoardPost, BoardWar, HouseRulesVersion, MessageBoard
from jimothy.nationstates import client
from jimothy.nationstates.replies import Message
from jimothy.rules.readings import Kind
from jimothy.rules.stat_block import HP_STEP, StatBlock, fault, with_level
from jimothy.rules.state import Army
from jimothy.services import eligibility
from jimothy.services.message_boards import confirming, copies, line_ups, queue, standing

DECLARES = re.compile(r"\bdeclar\w{1,4} war\b", re.IGNORECASE)
NO_TARGET = "It attacks, and does not say whom."
WHICH_WAR = "It could belong to more than one of its nation’s wars."
WHICH_ENEMY = "It names only a nation outside this war, and its HP does not place it."
MATTERS_FOR = timedelta(days=14)


def wars_of(board: MessageBoard, nation: str) -> list[BoardWar]:
    """With those that have just ended, where an attack is a mistake to point out."""
    lately = Q(war__status=Match.Status.OVER, war__ended_at__gt=now() - _turn_limit())
    wars = BoardWar.objects.filter(Q(war=None) | Q(war__status=Match.Status.RUNNING) | lately)
    return [
        each for each in wars.filter(board=board).select_related("war") if nation in each.line_up
    ]


def add(board: MessageBoard, message: Message) -> None:
    """A post that we have not kept before. Chatter by a nation that is not at war is let go."""
    wars = wars_of(board, message.nation)
    post = BoardPost(
        board=board,
        number=message.id,
        nation=message.nation,
        at=message.at or now(),
        edited_at=message.edited_at,
        text=message.text,
        is_taken_down=message.is_taken_down,
        fingerprint=plain.fingerprint(message.nation, message.text),
    )
    post.set_reading(read(post.text, post.nation, (each for it in wars for each in it.line_up)))
    if turn := copies.linked_turn(post.nation, post.text):
        if copied := [each for each in wars if each.war_id == turn.thread_id]:
            put(post, copied[0])
    elif post.kind != Kind.TALK:
        place(post)
    elif wars or DECLARES.search(post.text):
        post.board_war, post.is_judged = next(iter(_narrowed(post, wars)), None), True
        post.save()


def place(post: BoardPost) -> None:
    assert post.board
    wars = _narrowed(post, wars_of(post.board, post.nation))
    if len(wars) > 1 and post.kind == Kind.ATTACK:
        post.set_reading(replace(post.reading, kind=Kind.UNCLEAR, doubt=WHICH_WAR))
    elif wars and post.kind == Kind.ATTACK and _may_open_another(post, wars[0]):
        post.set_reading(replace(post.reading, kind=Kind.UNCLEAR, doubt=WHICH_ENEMY))
    if wars:
        put(post, wars[0])
    elif post.kind == Kind.ATTACK and (enemy := _enemy_of(post)):
        propose(post, enemy)
    else:
        post.board_war = None
        post.save()
        if post.kind == Kind.ATTACK:
            queue.ask_about(post, NO_TARGET)


def put(post: BoardPost, board_war: BoardWar) -> None:
    is_an_attack = post.kind == Kind.ATTACK
    if is_an_attack and board_war.war is None:
        _guess_level(post, board_war)
    post.board_war, post.forces_are_due = board_war, is_an_attack and client.is_on()
    post.is_queued &= post.query != NO_TARGET
    post.save()


def _narrowed(post: BoardPost, wars: list[BoardWar]) -> list[BoardWar]:
    """By whom it names, then by whose turn it is and the HP that it gives."""
    states = {each: standing.position(each) for each in wars}
    armies = {each: state.army(each.names[post.nation]) for each, state in states.items()}
    others = {each for it in wars for each in it.line_up} - {post.nation}
    named = set(plain.named_among(post.text, others))
    wars = [each for each in wars if not named or named & each.line_up.keys()]
    wars = [each for each in wars if not states[each].over] or [
        each for each in wars if not _opens_a_war(post, armies[each])
    ][-1:]
    on_turn = [each for each in wars if states[each].turn == armies[each].name]
    agreeing = [each for each in wars if post.reading.hp in (None, armies[each].hp)]
    if fitting := [each for each in on_turn if each in agreeing]:
        return fitting
    names_another = set(plain.addressed(post.text)) - others - {post.nation}
    if (
        post.kind == Kind.ATTACK
        and not named
        and (names_another or (not on_turn and _answers(post)))
    ):
        return []
    return list(dict.fromkeys(on_turn + agreeing)) or wars


def _may_open_another(post: BoardPost, board_war: BoardWar) -> bool:
    """It names an outsider and none of this war's nations, and shows no wound from this war."""
    line_up = board_war.line_up
    return (
        post.reading.hp in (None, line_up[post.nation].max_hp)
        and bool(plain.addressed(post.text) - line_up.keys())
        and not plain.named_among(post.text, line_up.keys() - {post.nation})
    )


def _opens_a_war(post: BoardPost, army: Army) -> bool:
    """Its level may have changed by one since the last."""
    hp = post.reading.hp or 0
    return hp != army.hp and hp % HP_STEP == 0 and hp >= army.nation.max_hp - HP_STEP


def _enemy_of(post: BoardPost) -> str | None:
    """Whom it names, or has declared war with, or else whose attack it answers."""
    if len(named := [each for each in plain.addressed(post.text) if each != post.nation]) == 1:
        return named[0]
    for talk in _lately(post).filter(kind=Kind.TALK).reverse():
        pair = {talk.nation, *plain.addressed(talk.text)}
        if DECLARES.search(talk.text) and len(pair) == 2 and post.nation in pair:
            return (pair - {post.nation}).pop()
    return _answers(post)


def _answers(post: BoardPost) -> str | None:
    """The one unplaced attack whose damage leaves this nation with the HP that it gives."""
    nation, hp = line_ups.known([post.nation]).get(post.nation), post.reading.hp
    attacks = _lately(post).filter(kind=Kind.ATTACK, is_judged=False).exclude(nation=post.nation)
    fitting = {
        each.nation
        for each in attacks
        if hp is None
        or (full := hp + (each.reading.damage or 0)) == (nation.max_hp if nation else None)
        or (nation is None and full % HP_STEP == 0)
    }
    return fitting.pop() if len(fitting) == 1 else None


def _lately(post: BoardPost) -> QuerySet[BoardPost]:
    unplaced = BoardPost.objects.filter(board=post.board, board_war=None).exclude(pk=post.pk or 0)
    return unplaced.filter(at__gte=post.at - _turn_limit(), at__lte=post.at)


def propose(post: BoardPost, enemy: str) -> None:
    """Not if the two have a war of their own on this site, whose turns they may be copying."""
    nations = list(line_ups.known([post.nation, enemy]).values())
    if len(nations) == 2 and eligibility.wars_between(*nations).filter(status__in=Match.OPEN):
        post.board_war, post.is_judged, post.is_queued = None, True, False
        post.save()
        return
    earlier = list(_lately(post).filter(nation__in=(post.nation, enemy), is_judged=False))
    first = next(each.nation for each in [*earlier, post] if each.kind == Kind.ATTACK)
    board_war = BoardWar(board=post.board)
    board_war.set_line_up(
        line_ups.as_they_stand({first: 1, ({enemy, post.nation} - {first}).pop(): 2})
    )
    board_war.save()
    for each in [*earlier, post]:
        put(each, board_war)
    confirming.propose(board_war)


def _guess_level(post: BoardPost, board_war: BoardWar) -> None:
    """For a nation that the site does not know, from the HP in its first attack."""
    has_attacked = board_war.posts.filter(nation=post.nation, kind=Kind.ATTACK).exists()
    if has_attacked or post.reading.hp is None or line_ups.known([post.nation]):
        return
    taken = sum(each.reading.damage or 0 for each in board_war.posts.filter(kind=Kind.ATTACK))
    levels, rest = divmod(post.reading.hp + taken - StatBlock().max_hp, HP_STEP)
    block, nation = (
        with_level(StatBlock().level + levels, None, None),
        board_war.line_up[post.nation],
    )
    if not (rest or fault(block) or nation.level != StatBlock().level):
        board_war.set_line_up(
            {**board_war.line_up, post.nation: line_ups.with_block(nation, block, False)}
        )
        board_war.save()


def forget_the_old(board: MessageBoard) -> None:
    board.posts.filter(board_war=None, at__lt=now() - MATTERS_FOR).delete()


def _turn_limit() -> timedelta:
    return HouseRulesVersion.in_force().figures.turn_limit
