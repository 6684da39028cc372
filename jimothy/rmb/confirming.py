"""Confirming an RMB war, which takes an officer or the player of every nation.

A followed war is confirmed twice: first to mirror it, and then for its result.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from hashlib import sha256

from django.db import transaction
from django.urls import reverse

from accounts.models import User
from board import jobs, stored_tasks
from board.fights import lifecycle, log
from board.fights.sheets import lock_all
from board.models import Notification
from board.moderation import rulings
from board.moderation.record_changes import created, recorded
from board.notifications.notify import notify
from board.referee import NotAllowed, Refusal, Slip, listed
from jimothy.models import Belligerent, HouseRulesVersion, Nation, Region, RmbWar, War
from jimothy.nations import ledger
from jimothy.regions import eligibility
from jimothy.rmb import duplicates, line_ups, mirroring, officer_queue, war_status
from jimothy.rules.record import RECORD
from jimothy.wars import rewards

POSTS_A_REQUEST = 60
CHECKED = "Its posts have been checked."
GONE = "That war was dismissed, or has lapsed. It can still be counted from a paste."


def ask_players(rmb_war: RmbWar) -> list[User]:
    """Discards earlier confirmations and asks the players again. Returns those asked."""
    rmb_war.confirmations.all().delete()
    voters = line_ups.voters(rmb_war.line_up)
    for player in voters:
        rmb_war.confirmations.create(player=player)
    stored_tasks.expire_all()
    return voters


@jobs.register("ask_new_players")
def _ask_the_new_players(ids: list[str]) -> None:
    """Restarts the confirmation of wars that involve these nations, whose owners changed."""
    for rmb_war in RmbWar.objects.filter(awaits_confirming=True):
        if rmb_war.line_up.keys().isdisjoint(ids):
            continue
        with suppress(Refusal), locked(rmb_war) as current:  # it may have been settled meanwhile
            if current.awaits_confirming:
                words = f"A nation in “{current}” has a new player, so all are asked to confirm it."
                players = ask_players(current)
                notify(players, Notification.Kind.NEWS, words, current.get_absolute_url())


def propose(rmb_war: RmbWar, by: User | None = None) -> None:
    ask_players(rmb_war)
    how = f"{by} asks to count" if by else "The message board seems to have"
    words, path = f"{how} a war: “{rmb_war}”", rmb_war.get_absolute_url()
    notify(set(line_ups.players(rmb_war.line_up)) - {by}, Notification.Kind.NEWS, words, path)
    officer_queue.tell_officers(words, path)


def stamp(rmb_war: RmbWar) -> str:
    """A hash of what the page shows. The form returns it, so that a stale page is refused."""
    settled = rmb_war.posts.filter(is_settled=True).values_list("pk", "kind", "figures")
    seen = rmb_war.war.last_move if rmb_war.war else (rmb_war.nations, list(settled))
    # PostgreSQL hands back a JSON object's keys in an order of its own.
    return sha256(json.dumps(seen, sort_keys=True).encode()).hexdigest()[:12]


@contextmanager
def locked(rmb_war: RmbWar) -> Iterator[RmbWar]:
    """Locks the RMB war, by its thread's lock if it has been mirrored."""
    with transaction.atomic():
        stored_tasks.expire(rmb_war.confirmations.values_list("player", flat=True))
        if rmb_war.war_id:
            with log.changing(War, rmb_war.war_id) as war:
                yield war.rmb_war
            return
        current = RmbWar.objects.select_for_update().filter(pk=rmb_war.pk).first()
        if current is None or current.war_id:
            raise Refusal("That war has already been confirmed." if current else GONE)
        yield current


def confirm(*, player: User, rmb_war: RmbWar, seen: str) -> War | None:
    """Returns the mirrored war, or None if more confirmations are needed."""
    is_an_officer = officer_queue.may_rule(player, rmb_war)
    watched = [rmb_war.war] if rmb_war.war and is_an_officer else []
    with recorded(*watched), locked(rmb_war) as current:
        if not current.awaits_confirming or seen != stamp(current):
            raise Refusal("The war has moved on since that page, so nothing was confirmed.")
        if not (is_an_officer or _is_the_last_to_confirm(player, current)):
            return None
        war = (_count if current.war else _open)(current, player, is_an_officer)
    mirroring.catch_up(current, POSTS_A_REQUEST)
    return war


def _is_the_last_to_confirm(player: User, rmb_war: RmbWar) -> bool:
    owners = line_ups.owners(rmb_war.line_up)
    if player not in owners:
        raise NotAllowed("That is for an officer, or for the players of its nations.")
    rmb_war.confirmations.update_or_create(player=player, defaults={"is_given": True})
    given = set(rmb_war.confirmations.filter(is_given=True).values_list("player", flat=True))
    if not all(owner and owner.pk in given for owner in owners):
        return False
    # If it may repeat a counted war, only an officer, who is shown both, can confirm it.
    return not any(other.war for other in duplicates.others_like(rmb_war))


def decline(*, player: User, rmb_war: RmbWar) -> None:
    """Withdraws any confirmation by the player, and leaves the war to the officers."""
    with locked(rmb_war) as current:
        if not current.confirmations.filter(player=player).delete()[0]:
            raise Refusal("There is nothing here for you to confirm.")
        words = f"{player} does not confirm “{current}”, so it is for an officer."
        others = set(line_ups.players(current.line_up)) - {player}
        notify(others, Notification.Kind.NEWS, words, current.get_absolute_url())
        officer_queue.tell_officers(words, current.get_absolute_url())


def _count(rmb_war: RmbWar, by: User, is_an_officer: bool) -> War:
    assert rmb_war.war
    war, headline = rmb_war.war, "Every nation’s player confirms the result"
    if is_an_officer:
        rulings.issue_in(war.thread, by, "The result is confirmed", CHECKED, since=war.ended_at)
        headline = "The result now counts"
    ledger.lock_sheets(war)
    changes = rewards.new_stat_blocks(war, war.position()) or ["No level changes."]
    lifecycle.give_result(war)
    slip = Slip(headline=headline, verdict=("The result stands", *changes))
    log.append(war, slip, affects=war.belligerents)
    return war


def _open(rmb_war: RmbWar, by: User, is_an_officer: bool) -> War:
    war = War(game="jimothy", is_mirrored=True, house_rules=_rules())
    with log.creating(war, player=by, title=log.title_from_sides(rmb_war.sides), words=""):
        nations = _nations(rmb_war, is_an_officer)
        rmb_war.set_line_up(
            {each: replace(it, name=nations[each].name) for each, it in rmb_war.line_up.items()}
        )
        checked = war_status.checked(rmb_war)
        if not checked.state.started:
            raise Refusal("No attack has been played. Settle the unclear post first.")
        if rmb_war.rmb is None and not checked.state.winners:
            raise Refusal("By today’s house rules these posts have no winner.")
        for each, frozen in rmb_war.line_up.items():
            seat = Belligerent.describing(nations[each])
            Belligerent.objects.create(fight=war, **seat, side=frozen.side, accepted=True)
        rmb_war.war, rmb_war.awaits_confirming = war, False
        rmb_war.counts_at_once = rmb_war.rmb is None
        rmb_war.save()
        rmb_war.confirmations.all().delete()
        if is_an_officer:
            created(war)
            rulings.issue_in(war.thread, by, "A war from the message board counts here", CHECKED)
        confirmers = set() if is_an_officer else {nation.owner for nation in nations.values()}
        lifecycle.start(war, RECORD.dump(checked.opening), _opening(rmb_war, confirmers), None)
    return war


def _rules() -> HouseRulesVersion:
    if not (rules := HouseRulesVersion.in_force()).pk:
        raise Refusal("The governor has not yet named this site’s home region.")
    return rules


def _nations(rmb_war: RmbWar, is_an_officer: bool) -> dict[str, Nation]:
    """Locks the nations, so that a war cannot be counted twice. Creates any that are unknown."""
    line_up, nations = rmb_war.line_up, line_ups.known(rmb_war.line_up)
    ids = [nation.pk for nation in nations.values()]
    lock_all(Nation.objects, ids)
    if not is_an_officer:
        eligibility.check(list(nations.values()), _rules())
    if why := duplicates.why_counted_twice(rmb_war):
        raise Refusal(why)
    region = rmb_war.rmb.region if rmb_war.rmb else Region.objects.get(is_home=True)
    for each in [each for each in line_up if each not in nations]:
        nations[each] = line_ups.move_in(each, line_up[each], region)
    eligibility.check_sides([(nations[each], line_up[each].side) for each in line_up])
    return nations


def _opening(rmb_war: RmbWar, confirmers: set[User]) -> Slip:
    where = f"the message board of {rmb_war.rmb.region}" if rmb_war.rmb else "a message board"
    lines = [
        f"{it.name} is level {it.level}, with {it.max_hp} HP" for it in rmb_war.line_up.values()
    ]
    if confirmers:
        lines.append(f"Confirmed by {listed(sorted(map(str, confirmers)))}")
    return Slip(headline=f"This war is fought on {where}", lines=tuple(lines))


def dismiss(*, player: User, rmb_war: RmbWar) -> None:
    """Only an officer, or the player who pasted the war, may dismiss it."""
    with locked(rmb_war) as current:
        if player != current.pasted_by:
            officer_queue.check_may_rule(player, current)
        if current.war_id:
            raise Refusal("That war has been confirmed. A moderator can void it.")
        words = f"{player} has dismissed “{current}”, so it does not count."
        others = {*line_ups.players(current.line_up), *filter(None, [current.pasted_by])} - {player}
        notify(others, Notification.Kind.NEWS, words, reverse("jimothy:audit"))
        drop(current)


def drop(rmb_war: RmbWar) -> None:
    stored_tasks.expire(rmb_war.confirmations.values_list("player", flat=True))
    rmb_war.posts.filter(rmb=None).delete()
    # A followed post is kept, so that the next rescan does not take it for a new one.
    rmb_war.posts.update(rmb_war=None, is_judged=True, is_queued=False, forces_are_due=False)
    rmb_war.delete()
