"""How a board's war stands, and whether it has been counted before."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from django.db.models import Q

from board.models import Match
from jimothy.message_board import audit
from jimothy.message_board.judging import Judged, judge
from jimothy.models import BoardPost, BoardWar, HouseRulesVersion, War
from jimothy.rules.readings import Kind
from jimothy.rules.state import WarState


def checked(board_war: BoardWar) -> audit.Audit:
    """For one that has yet to be confirmed."""
    posts = [post.said for post in board_war.posts.all()]
    rules = HouseRulesVersion.in_force().figures
    return audit.of_posts(posts, board_war.line_up, rules, _read_until(board_war))


def still_to_come(board_war: BoardWar, war: War) -> Iterator[Judged]:
    """What the posts that wait, and the board's clock, would do to its war here."""
    state = war.position()
    return judge(
        replace(state, deadline=None) if board_war.awaits_copy else state,
        board_war.names,
        (post.said for post in board_war.posts.filter(is_judged=False)),
        _read_until(board_war),
        timed_out=_timed_out(war),
        is_in_doubt=_may_have_attacked_elsewhere(board_war, state),
    )


def position(board_war: BoardWar) -> WarState:
    if board_war.war is None:
        return checked(board_war).state
    steps = list(still_to_come(board_war, board_war.war))
    return steps[-1].state if steps else board_war.war.position()


def _read_until(board_war: BoardWar) -> datetime | None:
    return (board_war.board or board_war).read_until


def _timed_out(war: War) -> list[str]:
    """One that is out with HP left has surrendered, forfeited or run out of time."""
    left = [army.name for army in war.position().armies if army.out and army.hp > 0]
    timeouts = war.moves().filter(move__type="timeout") if left else ()
    before = (war.entries.get(number=entry.follows) for entry in timeouts if entry.follows)
    return [war.state_after(entry).turn for entry in before]


def _may_have_attacked_elsewhere(board_war: BoardWar, state: WarState) -> bool:
    """A post that nobody has placed yet may be the attack that this war waits for."""
    if board_war.board is None or state.deadline is None:
        return False
    nation = next(each for each, name in board_war.names.items() if name == state.turn)
    posts = board_war.board.posts.filter(nation=nation, is_judged=False)
    in_its_turn = posts.filter(at__gt=state.moved_at, at__lte=state.deadline)
    unplaced = Q(board_war__war=None) | Q(kind=Kind.UNCLEAR)
    return (
        in_its_turn.filter(unplaced).exclude(kind=Kind.TALK).exclude(board_war=board_war).exists()
    )


def the_same_war(posts: Sequence[BoardPost], besides: int = 0) -> list[BoardWar]:
    """Others that share an attack's id with these, or the words of most of the shorter one's.

    Only ids tell a rematch in the very same words from a second copy. A void war is no obstacle.
    """
    attacks = [post for post in posts if post.kind == Kind.ATTACK]
    ids, words = {it.number for it in attacks} - {None}, Counter(it.fingerprint for it in attacks)
    theirs = BoardPost.objects.filter(kind=Kind.ATTACK)
    alike = theirs.filter(Q(number__in=ids) | Q(fingerprint__in=words)).values("board_war")
    others = BoardWar.objects.filter(pk__in=alike).exclude(pk=besides)
    nations, found = {post.nation for post in attacks}, []
    for other in others.exclude(war__status=Match.Status.CALLED_OFF):
        its = list(theirs.filter(board_war=other).values_list("number", "fingerprint"))
        its_ids = {number for number, _ in its} - {None}
        shared = (words & Counter(fingerprint for _, fingerprint in its)).total()
        is_alike = ids & its_ids if ids and its_ids else 2 * shared > min(len(its), len(attacks))
        has_its_nations = len(nations & other.line_up.keys()) >= min(len(nations), 2)
        found += [other] if is_alike and has_its_nations else []
    return found


def why_counted_twice(board_war: BoardWar) -> str | None:
    others = the_same_war(list(board_war.posts.all()), besides=board_war.pk)
    counted = next((other.war for other in others if other.war), None)
    return f"This war has already been counted, as “{counted}”." if counted else None
