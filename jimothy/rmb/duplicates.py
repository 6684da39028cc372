"""Detects an RMB war that has already been counted or submitted."""

from collections import Counter
from collections.abc import Sequence

from django.db.models import Q

from board.models import Fight
from jimothy.models import RmbPost, RmbWar, War
from jimothy.rules.readings import Kind


def with_the_same_posts(posts: Sequence[RmbPost], besides: int = 0) -> list[RmbWar]:
    """Other wars that share an attack's ID, or the text of most of the shorter war's attacks.

    Only IDs can tell an identically worded rematch from a copy. Voided wars are ignored.
    """
    attacks = [post for post in posts if post.reading.damage is not None]  # some may be unclear
    ids, words = {it.number for it in attacks} - {None}, Counter(it.fingerprint for it in attacks)
    theirs = RmbPost.objects.filter(kind=Kind.ATTACK)
    alike = theirs.filter(Q(number__in=ids) | Q(fingerprint__in=words)).values("rmb_war")
    others = RmbWar.objects.filter(pk__in=alike).exclude(pk=besides)
    nations, found = {post.nation for post in attacks}, []
    for other in others.exclude(war__status=Fight.Status.CALLED_OFF):
        its = list(theirs.filter(rmb_war=other).values_list("number", "fingerprint"))
        its_ids = {number for number, _ in its} - {None}
        shared = (words & Counter(fingerprint for _, fingerprint in its)).total()
        is_alike = ids & its_ids if ids and its_ids else 2 * shared > min(len(its), len(attacks))
        has_its_nations = len(nations & other.line_up.keys()) >= min(len(nations), 2)
        found += [other] if is_alike and has_its_nations else []
    return found


def counted_as(posts: Sequence[RmbPost], besides: int = 0) -> War | None:
    """The war that these posts were counted as. Without IDs, the damage must match too."""
    ours = Counter(_damage_dealt([post for post in posts if post.reading.damage is not None]))
    for other in with_the_same_posts(posts, besides):
        attacks = list(other.posts.filter(kind=Kind.ATTACK))
        theirs, have_ids = Counter(_damage_dealt(attacks)), posts[0].number and attacks[0].number
        if other.war and (have_ids or ours <= theirs or theirs <= ours):
            return other.war
    return None


def why_counted_twice(rmb_war: RmbWar) -> str | None:
    counted = counted_as(list(rmb_war.posts.all()), besides=rmb_war.pk)
    return f"This war has already been counted, as “{counted}”." if counted else None


def _with_the_same_damage(posts: Sequence[RmbPost], besides: int = 0) -> list[RmbWar]:
    """Other wars in which the same nations dealt the same damage, however it was worded."""
    if not (attacks := [post for post in posts if post.kind == Kind.ATTACK]):
        return []
    theirs = RmbPost.objects.filter(kind=Kind.ATTACK, mistake="")
    begun_alike = theirs.filter(nation=attacks[0].nation, figures__damage=attacks[0].reading.damage)
    others = RmbWar.objects.filter(pk__in=begun_alike.values("rmb_war")).exclude(pk=besides)
    return [
        other
        for other in others.exclude(war__status=Fight.Status.CALLED_OFF)
        if _damage_dealt(list(theirs.filter(rmb_war=other))) == _damage_dealt(attacks)
    ]


def like(posts: Sequence[RmbPost], besides: int = 0) -> list[RmbWar]:
    return list(
        dict.fromkeys(with_the_same_posts(posts, besides) + _with_the_same_damage(posts, besides))
    )


def others_like(rmb_war: RmbWar) -> list[RmbWar]:
    """Wars that resemble an unconfirmed paste. A followed war has IDs, so it needs no check."""
    if rmb_war.rmb or rmb_war.war:
        return []
    return like(list(rmb_war.posts.all()), rmb_war.pk)


def _damage_dealt(attacks: Sequence[RmbPost]) -> list[tuple[str, int | None]]:
    return [(post.nation, post.reading.damage) for post in attacks]
