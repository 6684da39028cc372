"""Assigns each followed post to a war. Doubtful posts go to the officers."""

import re
from dataclasses import replace
from datetime import timedelta

from django.db.models import Q, QuerySet

from board.models import Fight
from board.time import now
from jimothy.models import HouseRulesVersion, Rmb, RmbPost, RmbWar
from jimothy.nationstates import client
from jimothy.nationstates.responses import Message
from jimothy.regions import eligibility
from jimothy.rmb import confirming, copies, line_ups, officer_queue, war_status
from jimothy.rmb.reader import infer_levels, normalize
from jimothy.rmb.reader.read_post import is_shaped_as_an_attack, likely, read
from jimothy.rules.readings import Kind, Reading
from jimothy.rules.stat_block import HP_STEP, StatBlock
from jimothy.rules.state import Army

DECLARES = re.compile(r"\bdeclar\w{1,4} war\b", re.IGNORECASE)
NO_TARGET = "It attacks, and does not say whom."
WHICH_WAR = "It could belong to more than one of its nation’s wars."
WHICH_ENEMY = "It names only a nation outside this war, and its HP does not place it."
MAY_OPEN_A_WAR = "It may be the first attack of a war."
LEFT_OVER = "Its nation has been taken out of the war that it was in."
MOST_SUGGESTED, MOST_LOOKED_AT = 5, 200  # enemies, and posts
MATTERS_FOR = timedelta(days=14)


def wars_of(rmb: Rmb, nation: str) -> list[RmbWar]:
    """The nation's open RMB wars, and those just ended, in which an attack is a mistake."""
    recent = Q(war__status=Fight.Status.OVER, war__ended_at__gt=now() - _turn_limit())
    wars = RmbWar.objects.filter(Q(war=None) | Q(war__status=Fight.Status.RUNNING) | recent)
    return [each for each in wars.filter(rmb=rmb).select_related("war") if nation in each.line_up]


def add(rmb: Rmb, message: Message) -> None:
    """Stores a new post and assigns it to a war."""
    wars = wars_of(rmb, message.nation)
    post = RmbPost(
        rmb=rmb,
        number=message.id,
        nation=message.nation,
        at=message.at or now(),
        edited_at=message.edited_at,
        text=message.text,
        is_taken_down=message.is_taken_down,
        fingerprint=normalize.fingerprint(message.nation, message.text),
    )
    post.set_reading(read(post.text, post.nation, (each for it in wars for each in it.line_up)))
    if turn := copies.linked_turn(post.nation, post.text):
        if copied := [each for each in wars if each.war_id == turn.thread_id]:
            put(post, copied[0])
    else:
        place(post)


def place(post: RmbPost) -> None:
    assert post.rmb
    wars = _candidate_wars(post, wars_of(post.rmb, post.nation))
    if len(wars) == 1:
        if post.kind == Kind.ATTACK and _may_open_another(post, wars[0]):
            post.set_reading(replace(post.reading, kind=Kind.UNCLEAR, doubt=WHICH_ENEMY))
        put(post, wars[0])
    elif not wars and post.kind == Kind.ATTACK and (enemy := _enemy_of(post)):
        propose(post, enemy)
    else:
        post.rmb_war = None
        post.save()
        if wars and post.kind != Kind.TALK:
            officer_queue.ask_about(post, WHICH_WAR)
        elif post.kind == Kind.ATTACK:
            officer_queue.ask_about(post, NO_TARGET)
        elif post.kind == Kind.UNCLEAR and is_shaped_as_an_attack(post.text):
            officer_queue.ask_about(post, MAY_OPEN_A_WAR)


def put(post: RmbPost, rmb_war: RmbWar) -> None:
    post.rmb_war, post.forces_are_due = rmb_war, post.kind == Kind.ATTACK and client.is_on()
    post.is_queued &= post.query not in (NO_TARGET, WHICH_WAR, LEFT_OVER)
    post.save()
    if rmb_war.war is None:
        fit_levels(rmb_war)


def sort_again(rmb_war: RmbWar) -> None:
    """Reassigns followed posts after the war's nations have been corrected."""
    if rmb_war.rmb is None:
        return
    first = rmb_war.posts.first()
    for post in rmb_war.posts.exclude(nation__in=rmb_war.line_up):
        if len(wars := wars_of(rmb_war.rmb, post.nation)) == 1:
            put(post, wars[0])
            continue
        post.rmb_war = None
        post.save()
        if post.kind != Kind.TALK:
            officer_queue.ask_about(post, LEFT_OVER)
    since = (first.at if first else rmb_war.proposed_at) - _turn_limit()
    unplaced = rmb_war.rmb.posts.filter(rmb_war=None, is_judged=False, at__gte=since)
    for post in unplaced.filter(nation__in=rmb_war.line_up):
        if wars_of(rmb_war.rmb, post.nation) == [rmb_war]:
            put(post, rmb_war)


def possible_enemies(post: RmbPost) -> dict[str, str]:
    """For an unassigned post: its nation's enemies, and nations with unassigned attacks."""
    assert post.rmb
    attackers = (
        _recent_unassigned(post)
        .filter(kind=Kind.ATTACK, is_judged=False)
        .exclude(nation=post.nation)
    )
    return {each.nation: each.poster for each in attackers.reverse()[:MOST_SUGGESTED]} | {
        each: nation.name
        for war in wars_of(post.rmb, post.nation)
        for each, nation in war.line_up.items()
        if nation.side != war.line_up[post.nation].side
    }


def _candidate_wars(post: RmbPost, wars: list[RmbWar]) -> list[RmbWar]:
    """Filters the wars by the nations that the post names, and never by turn or HP alone."""
    states = {each: war_status.position(each) for each in wars}
    armies = {each: state.army(each.names[post.nation]) for each, state in states.items()}
    others = {each for it in wars for each in it.line_up} - {post.nation}
    named = set(normalize.named_among(post.text, others))
    wars = [each for each in wars if not named or named & each.line_up.keys()]
    wars = [each for each in wars if not states[each].over] or [
        each for each in wars if post.kind != Kind.UNCLEAR and not _opens_a_war(post, armies[each])
    ][-1:]
    fits_one = any(
        states[each].turn == armies[each].name and post.reading.hp in (None, armies[each].hp)
        for each in wars
    )
    names_another = set(normalize.addressed(post.text)) - others - {post.nation}
    return [] if post.kind == Kind.ATTACK and names_another and not (named or fits_one) else wars


def _may_open_another(post: RmbPost, rmb_war: RmbWar) -> bool:
    """Whether the post names only nations outside this war, and reports no lost HP."""
    line_up = rmb_war.line_up
    return (
        post.reading.hp in (None, line_up[post.nation].max_hp)
        and bool(normalize.addressed(post.text) - line_up.keys())
        and not normalize.named_among(post.text, line_up.keys() - {post.nation})
    )


def _opens_a_war(post: RmbPost, army: Army) -> bool:
    """Whether the post's HP could be a full one, allowing for a level lost since this war."""
    hp = post.reading.hp or 0
    return hp != army.hp and hp % HP_STEP == 0 and hp >= army.nation.max_hp - HP_STEP


def _enemy_of(post: RmbPost) -> str | None:
    """The nation that the post names, or that challenged its poster, or that it answers."""
    recent = list(_recent_unassigned(post).filter(is_judged=False).reverse()[:MOST_LOOKED_AT])
    posters = {it.nation for it in recent}
    named = normalize.addressed(post.text) or normalize.named_among(post.text, posters)
    if len(enemies := set(named) - {post.nation}) == 1:
        return enemies.pop()
    for each in recent:
        is_a_challenge = each.kind == Kind.ATTACK or DECLARES.search(each.text)
        if is_a_challenge and each.nation == post.nation:
            enemies.update(normalize.addressed(each.text))
        elif is_a_challenge and normalize.named_among(each.text, [post.nation]):
            enemies.add(each.nation)
    if enemies := enemies - {post.nation}:
        return enemies.pop() if len(enemies) == 1 else None
    others = [it for it in recent if it.kind != Kind.TALK and it.nation != post.nation]
    return _attacker_answered(post, others)


def _attacker_answered(post: RmbPost, others: list[RmbPost]) -> str | None:
    """The poster of the only unanswered attack, if its damage explains this post's HP."""
    attacks, hp = [each for each in others if each.kind == Kind.ATTACK], post.reading.hp
    if len(attacks) != 1 or hp is None or normalize.addressed(attacks[0].text):
        return None
    nation = line_ups.known([post.nation]).get(post.nation)

    def fits(attack: Reading) -> bool:
        full = hp + (attack.damage or 0)
        return full == nation.max_hp != hp if nation else full % HP_STEP == 0 != hp % HP_STEP

    unclear = (attack for it in others if it.kind == Kind.UNCLEAR for attack in likely(it.text))
    return attacks[0].nation if fits(attacks[0].reading) and not any(map(fits, unclear)) else None


def _recent_unassigned(post: RmbPost) -> QuerySet[RmbPost]:
    unplaced = RmbPost.objects.filter(rmb=post.rmb, rmb_war=None).exclude(pk=post.pk or 0)
    return unplaced.filter(at__gte=post.at - _turn_limit(), at__lte=post.at)


def propose(post: RmbPost, enemy: str) -> None:
    """Proposes an RMB war, unless the two have an open war here that they may be copying."""
    assert post.rmb
    nations = list(line_ups.known([post.nation, enemy]).values())
    if len(nations) == 2 and eligibility.wars_between(*nations).filter(status__in=Fight.OPEN):
        post.rmb_war, post.is_judged, post.is_queued = None, True, False
        post.save()
        return
    post.save()
    free = [each for each in (post.nation, enemy) if not _is_at_war(post.rmb, each)]
    unplaced = post.rmb.posts.filter(rmb_war=None, is_judged=False, nation__in=free)
    others = unplaced.filter(at__gte=post.at - _turn_limit()).exclude(pk=post.pk)
    posts = sorted([*others, post], key=lambda each: (each.at, each.pk))
    first = next(each.nation for each in posts if each.kind == Kind.ATTACK)
    rmb_war = RmbWar(rmb=post.rmb)
    second = enemy if first == post.nation else post.nation
    rmb_war.set_line_up(line_ups.as_they_stand({first: 1, second: 2}))
    rmb_war.save()
    for each in posts:
        put(each, rmb_war)
    confirming.propose(rmb_war)


def _is_at_war(rmb: Rmb, nation: str) -> bool:
    return any(not war_status.position(each).over for each in wars_of(rmb, nation))


def fit_levels(rmb_war: RmbWar) -> None:
    """Infers the level of each nation that is unknown here and still has the default level."""
    line_up = rmb_war.line_up
    posts = [post.said for post in rmb_war.posts.filter(nation__in=line_up)]
    fitting = {
        each: nation
        for each, nation in infer_levels.that_fit(posts, line_up).items()
        if line_up[each].level == StatBlock().level and not line_ups.known([each])
    }
    if fitting:
        rmb_war.set_line_up({**line_up, **fitting})
        rmb_war.save()


def forget_the_old(rmb: Rmb) -> None:
    rmb.posts.filter(rmb_war=None, at__lt=now() - MATTERS_FOR).delete()


def _turn_limit() -> timedelta:
    return HouseRulesVersion.in_force().figures.turn_limit
