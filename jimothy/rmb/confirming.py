"""A board's war counts by an officer's word, or by that of every nation's player.

That word is given twice for a followed war: to mirror it, and for its result.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from hashlib import sha256

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from accounts.models import User
from board import jobs, stored_tasks
from board.fights import lifecycle, log
from board.models import Notice
from board.moderation import rulings
from board.moderation.recording import created, recorded
from board.notifications.notify import notify
from board.referee import NotAllowed, Refusal, Slip, listed
from jimothy.models import Belligerent, BoardPost, BoardWar, HouseRulesVersion, Nation, Region, War
from jimothy.nations import ledger
from jimothy.regions import eligibility
from jimothy.rmb import duplicates, line_ups, mirroring, officer_queue, war_status
from jimothy.rules.record import RECORD
from jimothy.wars import rewards

POSTS_A_REQUEST = 60
CHECKED = "Its posts have been checked."
GONE = "That war was dismissed, or has lapsed. It can still be counted from a paste."


def ask_players(board_war: BoardWar) -> list[User]:
    """Afresh: any word that was given before is dropped. Returns who is asked."""
    board_war.confirmations.all().delete()
    voters = line_ups.voters(board_war.line_up)
    for player in voters:
        board_war.confirmations.create(player=player)
    stored_tasks.expire_all()
    return voters


@jobs.register("ask_new_players")
def _ask_the_new_players(ids: list[str]) -> None:
    """Those nations on NationStates now have another player here, or none."""
    for board_war in BoardWar.objects.filter(awaits_confirming=True):
        if board_war.line_up.keys().isdisjoint(ids):
            continue
        with suppress(Refusal), locked(board_war) as current:  # it may have been settled meanwhile
            if current.awaits_confirming:
                words = f"A nation in “{current}” has a new player, so all are asked to confirm it."
                notify(ask_players(current), Notice.Kind.NEWS, words, current.get_absolute_url())


def propose(board_war: BoardWar, by: User | None = None) -> None:
    ask_players(board_war)
    how = f"{by} asks to count" if by else "The message board seems to have"
    words, path = f"{how} a war: “{board_war}”", board_war.get_absolute_url()
    notify(set(line_ups.players(board_war.line_up)) - {by}, Notice.Kind.NEWS, words, path)
    officer_queue.tell_officers(words, path)


def stamp(board_war: BoardWar) -> str:
    """A page sends it back, so that nobody confirms what they have not seen."""
    settled = board_war.posts.filter(is_settled=True).values_list("pk", "kind", "figures")
    seen = board_war.war.last_move if board_war.war else (board_war.nations, list(settled))
    # PostgreSQL hands back a JSON object's keys in an order of its own.
    return sha256(json.dumps(seen, sort_keys=True).encode()).hexdigest()[:12]


@contextmanager
def locked(board_war: BoardWar) -> Iterator[BoardWar]:
    """Its thread's lock comes first, once it has one."""
    with transaction.atomic():
        stored_tasks.expire(board_war.confirmations.values_list("player", flat=True))
        if board_war.war_id:
            with log.changing(War, board_war.war_id) as war:
                yield war.board_war
            return
        current = BoardWar.objects.select_for_update().filter(pk=board_war.pk).first()
        if current is None or current.war_id:
            raise Refusal("That war has already been confirmed." if current else GONE)
        yield current


def confirm(*, player: User, board_war: BoardWar, seen: str) -> War | None:
    """Returns the war here, unless it still waits for somebody."""
    is_an_officer = officer_queue.may_rule(player, board_war)
    watched = [board_war.war] if board_war.war and is_an_officer else []
    with recorded(*watched), locked(board_war) as current:
        if not current.awaits_confirming or seen != stamp(current):
            raise Refusal("The war has moved on since that page, so nothing was confirmed.")
        if not (is_an_officer or _is_the_last_to_confirm(player, current)):
            return None
        war = (_count if current.war else _open)(current, player, is_an_officer)
    mirroring.catch_up(current, POSTS_A_REQUEST)
    return war


def _is_the_last_to_confirm(player: User, board_war: BoardWar) -> bool:
    owners = line_ups.owners(board_war.line_up)
    if player not in owners:
        raise NotAllowed("That is for an officer, or for the players of its nations.")
    board_war.confirmations.update_or_create(player=player, defaults={"is_given": True})
    given = set(board_war.confirmations.filter(is_given=True).values_list("player", flat=True))
    return all(owner and owner.pk in given for owner in owners) and not may_repeat(board_war)


def may_repeat(board_war: BoardWar) -> bool:
    """Then only an officer, who is shown both, can confirm it."""
    return any(other.war for other in duplicates.others_like(board_war))


def decline(*, player: User, board_war: BoardWar) -> None:
    """It takes back their word too. The war is left to the officers."""
    with locked(board_war) as current:
        if not current.confirmations.filter(player=player).delete()[0]:
            raise Refusal("Nothing here waits on your word.")
        words = f"{player} does not confirm “{current}”, so it is for an officer."
        others = set(line_ups.players(current.line_up)) - {player}
        notify(others, Notice.Kind.NEWS, words, current.get_absolute_url())
        officer_queue.tell_officers(words, current.get_absolute_url())


def _count(board_war: BoardWar, by: User, is_an_officer: bool) -> War:
    assert board_war.war
    war, headline = board_war.war, "Every nation’s player confirms the result"
    if is_an_officer:
        rulings.issue_in(war.thread, by, "The result is confirmed", CHECKED, since=war.ended_at)
        headline = "The result now counts"
    ledger.lock_sheets(war)
    changes = rewards.new_stat_blocks(war, war.position()) or ["No level changes."]
    lifecycle.give_result(war)
    slip = Slip(headline=headline, verdict=("The result stands", *changes))
    log.append(war, slip, affects=war.belligerents)
    return war


def _open(board_war: BoardWar, by: User, is_an_officer: bool) -> War:
    war = War(game="jimothy", is_mirrored=True, house_rules=_rules())
    with log.creating(war, player=by, title=log.title_from_sides(board_war.sides), words=""):
        nations = _nations(board_war, is_an_officer)
        board_war.set_line_up(
            {each: replace(it, name=nations[each].name) for each, it in board_war.line_up.items()}
        )
        checked = war_status.checked(board_war)
        if not checked.state.started:
            raise Refusal("No attack has been played. Settle the unclear post first.")
        if board_war.board is None and not checked.state.winners:
            raise Refusal("By today’s house rules these posts have no winner.")
        for each, frozen in board_war.line_up.items():
            seat = Belligerent.describing(nations[each])
            Belligerent.objects.create(match=war, **seat, side=frozen.side, accepted=True)
        board_war.war, board_war.awaits_confirming = war, False
        board_war.counts_at_once = board_war.board is None
        board_war.save()
        board_war.confirmations.all().delete()
        if is_an_officer:
            created(war)
            rulings.issue_in(war.thread, by, "A war from the message board counts here", CHECKED)
        confirmers = set() if is_an_officer else {nation.owner for nation in nations.values()}
        lifecycle.start(war, RECORD.dump(checked.opening), _opening(board_war, confirmers), None)
    return war


def _rules() -> HouseRulesVersion:
    if not (rules := HouseRulesVersion.in_force()).pk:
        raise Refusal("The governor has not yet named this site’s home region.")
    return rules


def _nations(board_war: BoardWar, is_an_officer: bool) -> dict[str, Nation]:
    """Locked, so that one war confirmed twice at once is counted once. An officer admits any."""
    line_up, nations = board_war.line_up, line_ups.known(board_war.line_up)
    ids = [nation.pk for nation in nations.values()]
    list(Nation.objects.select_for_update(no_key=True).filter(pk__in=ids).order_by("pk"))
    if not is_an_officer:
        eligibility.check(list(nations.values()), _rules())
    if why := duplicates.why_counted_twice(board_war):
        raise Refusal(why)
    region = board_war.board.region if board_war.board else Region.objects.get(is_home=True)
    for each in [each for each in line_up if each not in nations]:
        nations[each] = line_ups.move_in(each, line_up[each], region)
    eligibility.check_sides([(nations[each], line_up[each].side) for each in line_up])
    return nations


def _opening(board_war: BoardWar, confirmers: set[User]) -> Slip:
    where = (
        f"the message board of {board_war.board.region}" if board_war.board else "a message board"
    )
    lines = [
        f"{it.name} is level {it.level}, with {it.max_hp} HP" for it in board_war.line_up.values()
    ]
    if confirmers:
        lines.append(f"Confirmed by {listed(sorted(map(str, confirmers)))}")
    return Slip(headline=f"This war is fought on {where}", lines=tuple(lines))


def dismiss(*, player: User, board_war: BoardWar) -> None:
    """By an officer, or by whoever pasted it."""
    with locked(board_war) as current:
        if player != current.pasted_by:
            officer_queue.check_may_rule(player, current)
        if current.war_id:
            raise Refusal("That war has been confirmed. A moderator can void it.")
        words = f"{player} has dismissed “{current}”, so it does not count."
        others = {*line_ups.players(current.line_up), *filter(None, [current.pasted_by])} - {player}
        notify(others, Notice.Kind.NEWS, words, reverse("jimothy:audit"))
        drop(current)


def drop(board_war: BoardWar) -> None:
    stored_tasks.expire(board_war.confirmations.values_list("player", flat=True))
    _release(board_war.posts.all())
    board_war.delete()


def _release(posts: QuerySet[BoardPost]) -> None:
    """A followed post is kept, so that the next sweep does not take it for a new one."""
    posts.filter(board=None).delete()
    posts.update(board_war=None, is_judged=True, is_queued=False, forces_are_due=False)
