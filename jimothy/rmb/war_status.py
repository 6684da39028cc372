"""The state of an RMB war, including the posts that have yet to be played."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from jimothy.models import HouseRulesVersion, RmbPost, RmbWar, War
from jimothy.rmb.reader import audit
from jimothy.rmb.reader.judging import Judge, Judged
from jimothy.rules.readings import Kind
from jimothy.rules.state import WarState


def checked(rmb_war: RmbWar) -> audit.Audit:
    """Audits an RMB war that has yet to be confirmed."""
    posts = [post.said for post in rmb_war.posts.all()]
    rules = HouseRulesVersion.in_force().figures
    return audit.of_posts(posts, rmb_war.line_up, rules, _read_until(rmb_war))


def still_to_come(rmb_war: RmbWar, war: War) -> Iterator[Judged]:
    """What the unplayed posts, and any missed deadline, would do to the mirrored war."""
    state = war.position()
    attacks = war.moves().filter(move__type="attack").values_list("move", "outcome")
    latest: list[tuple[Any, Any]] = list(attacks.reverse()[: 2 * len(state.armies)])
    since = datetime.fromisoformat(latest[0][0]["at"]) if latest else None
    others = _other_posts(rmb_war, since) if since and state.deadline else []
    judge = Judge(
        replace(state, deadline=None) if rmb_war.awaits_copy else state,
        rmb_war.names,
        last_damage={move["by"]: outcome["damage"] for move, outcome in reversed(latest)},
        offering_peace={seat.name for seat in war.belligerents if seat.offers_draw},
        timed_out=set(_timed_out(war)),
        in_doubt={rmb_war.names[it.nation] for it in others if _may_be_a_move_here(it)},
        unseen=[post.said for post in others],
    )
    waiting = rmb_war.posts.filter(is_judged=False, nation__in=rmb_war.line_up)
    return judge.judge([post.said for post in waiting], _read_until(rmb_war))


def to_read(rmb_war: RmbWar) -> list[RmbPost]:
    """The posts that a person must read before a forfeit is given."""
    steps = still_to_come(rmb_war, rmb_war.war) if rmb_war.war else checked(rmb_war).steps
    unread = next((step.to_read for step in steps if step.to_read), ())
    return list(RmbPost.objects.filter(pk__in=[post.number for post in unread]))


def position(rmb_war: RmbWar) -> WarState:
    if rmb_war.war is None:
        return checked(rmb_war).state
    steps = list(still_to_come(rmb_war, rmb_war.war))
    return steps[-1].state if steps else rmb_war.war.position()


def _read_until(rmb_war: RmbWar) -> datetime | None:
    return (rmb_war.rmb or rmb_war).read_until


def _timed_out(war: War) -> list[str]:
    """The nations that ran out of time. Only one that is out with HP left can have."""
    left = [army.name for army in war.position().armies if army.out and army.hp > 0]
    timeouts = war.moves().filter(move__type="timeout") if left else ()
    before = (war.entries.get(number=entry.follows) for entry in timeouts if entry.follows)
    return [war.state_after(entry).turn for entry in before]


def _other_posts(rmb_war: RmbWar, since: datetime) -> list[RmbPost]:
    """Its nations' posts, in any war or none, that are neither played nor waiting in this one."""
    anywhere = rmb_war.rmb.posts if rmb_war.rmb else rmb_war.posts
    posts = anywhere.filter(nation__in=rmb_war.line_up, at__gte=since, turn=None)
    return list(posts.exclude(rmb_war=rmb_war, is_judged=False))


def _may_be_a_move_here(post: RmbPost) -> bool:
    is_unplaced = post.rmb_war is None or post.rmb_war.war is None
    is_pending = not post.is_judged and post.kind != Kind.TALK
    return is_pending and (is_unplaced or post.kind == Kind.UNCLEAR)
