"""Over random play: whoever can answer something has a line for it, and every line can be answered.

What can be answered is read from the composer, and what is listed from the inbox.
"""

import random
from collections import Counter
from contextlib import suppress
from datetime import datetime

import pytest
from django.db import transaction
from django.http import QueryDict

from board.fights import games
from board.fights.composer import Composer
from board.inbox import tasks
from board.inbox.tasks import waiting_on
from board.models import Match, Notice, Post
from board.moderation import cases
from board.referee import Refusal
from gank.services import proposing
from jimothy.models import HouseRulesVersion
from tests.factories import NationFactory, declare, make_character, player, rule

STEPS = 45
# The composer's actions that answer each kind of line.
ANSWERS = {
    "attack": {"attack"},
    "declaration": {"accept", "decline"},
    "acknowledge": {"accept"},
    "stakes": {"agree"},
    "honour": {"claim"},
    "confirm": {"not_yet"},
    "turn": {"pass"},
    "react": {"allow"},
    "invitation": {"accept", "decline"},
    "begin": {"begin"},
    "cast": {"creature"},
    "dispute": {"dispute"},
    "draw": {"refuse_draw"},
    "take_back": {"refuse_back"},
}
# Whoever is offered one of these is being waited for. The rest can be played unasked.
OWED = set().union(*ANSWERS.values()) - {"decline", "creature", "begin"}
TYPED = {"reason": "So be it.", "stakes": "A song.", "defense_forces": "4000"}
EAGER = OWED - {"pass"} | {"begin", "take_back"}
RARE = {"decline", "cancel", "surrender", "yield", "narrated_draw", "remove", "rematch", "refuse"}


def open_war(dice, players):
    count = dice.choice([2, 2, 3])
    nations = [NationFactory(owner=p.user, joined_association=True) for p in players[:count]]
    terms = {"first_to_strike": dice.random() < 0.3, "free_for_all": count == 3}
    return declare(*nations, stakes="A poem.", **terms).pk


def open_encounter(dice, players):
    dodgers = {"integrity": 2, "attributes": {"agility": 10}}
    fighters = [
        make_character(owner, f"Fighter {owner.user.pk}", *scores, **dodgers)
        for owner, scores in zip(players, [(13, 17, 0), (12, 9, 9), (10, 3, 17)], strict=False)
    ]
    invited = fighters[: dice.choice([1, 2, 3])]
    terms = {"character": None, "narrate": True, "lasting": True, "free_for_all": True}
    return proposing.open_encounter(player=players[3].user, opponents=invited, **terms).thread_id


def composer_of(pk, user, data=""):
    return Composer(games.load(Match.objects.get(pk=pk)), user, QueryDict(data))


def send(pk, user, choice):
    """With the choice's defaults, and anything in the fields that have none."""
    data, typed = QueryDict(mutable=True), TYPED | {"name": f"Gull {Post.objects.count()}"}
    data.update({"choice": choice.key, "seen": str(Match.objects.get(pk=pk).entry_count)})
    for field in choice:
        value = field.value() if field.value() is not None else typed.get(field.name, "")
        values = value if isinstance(value, list) else [value]
        data.setlist(field.html_name, [str(each) for each in values if each is not False])
    composer_of(pk, user, data.urlencode()).play("")


def step(dice, pk, players, officer, wait):
    awaited = [each for each in players if each.user.prompts.filter(match=pk)]
    user, luck = dice.choice([*players, *awaited * 4]).user, dice.random()
    if luck < 0.04:
        wait(hours=dice.choice([1, 60, 73]))
    elif luck < 0.06 or (luck < 0.5 and Match.objects.get(pk=pk).thread.locked):
        rule(officer, Match.objects.get(pk=pk), "Lock")
    elif luck < 0.09:
        HouseRulesVersion.objects.update(open_to_all=dice.random() < 0.6)
    elif luck < 0.14 and (turn := Post.objects.filter(thread=pk, entry__move__isnull=False).last()):
        cases.dispute(player=user, post=turn, text="Unfair.")
    elif choices := [each for each in composer_of(pk, user).choices if not each.why_not]:
        weights = [1 if c.action in RARE else 40 if c.action in EAGER else 8 for c in choices]
        send(pk, user, dice.choices(choices, weights)[0])


def check(pk, surfer):
    """Returns the codes of the player's lines."""
    match, user = Match.objects.get(pk=pk), surfer.user
    lines = [task for task in tasks.waiting_on(user) if task.match_id == pk]
    choices = [each for each in composer_of(pk, user).choices if not each.why_not]
    answerable = set().union(*(ANSWERS[line.code] for line in lines))
    offered = {choice.action for choice in choices}
    if any(line.code == "stakes" for line in lines):
        answerable.add("attack")  # the declarer may strike first, which is an answer too
    if user.seats.filter(match=pk, order__isnull=False):
        answerable |= {"attack", "pass"}  # the order will see to it
    assert offered & OWED <= answerable | ({"attack"} if "pass" in offered else set())
    for line in lines:
        assert offered & ANSWERS[line.code], line
        is_timed = match.is_open and line.code != "dispute"
        is_timed &= not (line.code == "invitation" and match.status == "running")
        assert line.deadline == (match.deadline if is_timed else None)
        answer = next(each for each in choices if each.action in ANSWERS[line.code])
        with transaction.atomic():
            send(pk, user, answer)  # a Refusal fails the test
            transaction.set_rollback(True)
    return [line.code for line in lines]


def check_pages(pk, surfer):
    """The header, the inbox and the fight's banner give the same lines and deadlines."""
    thread, listing = surfer.get(f"/threads/{pk}/?page=99"), surfer.get("/inbox/")
    tasks = waiting_on(surfer.user)
    assert listing.texts(".waiting .button") == [task.prompt for task in tasks]
    assert thread.select("#inbox-count")[0].get("data-count") == str(len(tasks))
    here = [task for task in tasks if task.match_id == pk]
    assert len(thread.select(".asked")) == len(here)
    deadlines = {task.deadline.replace(microsecond=0) for task in here if task.deadline}
    shown = thread.select(".asked time, .banner time") + listing.select(".waiting time")
    times = {datetime.fromisoformat(each.get("datetime")) for each in shown}
    assert deadlines <= times <= {t.deadline.replace(microsecond=0) for t in tasks if t.deadline}


@pytest.mark.parametrize(
    ("opening", "kinds"),
    [
        (open_war, "attack declaration acknowledge stakes honour confirm draw take_back"),
        (open_encounter, "turn react invitation begin cast dispute draw take_back"),
    ],
)
def test_the_lines_are_just_what_can_be_answered(wait, officer, opening, kinds):
    seen = Counter()
    for seed in range(10):
        dice, players = random.Random(seed), [player(f"p{seed}{letter}") for letter in "abcd"]
        HouseRulesVersion.objects.update(open_to_all=True)
        pk, before = opening(dice, players), {}
        for _ in range(STEPS):
            told = Notice.objects.values_list("pk", flat=True).first() or 0
            posts = Post.objects.filter(thread=pk).count()
            with suppress(Refusal):
                step(dice, pk, players, officer, wait)
            if before and Post.objects.filter(thread=pk).count() == posts and dice.random() < 0.7:
                continue
            actors = Post.objects.filter(thread=pk, number__gt=posts).values("author")
            for surfer in players:
                codes = check(pk, surfer)
                seen.update(codes)
                stored = set(surfer.user.prompts.filter(match=pk).values_list("code", flat=True))
                is_new = stored - before.get(surfer, stored)
                has_order = surfer.user.seats.filter(order__isnull=False).exists()
                if is_new and not (has_order or actors.filter(author=surfer.user)):
                    assert surfer.user.notices.filter(pk__gt=told).exists(), (seed, is_new)
                before[surfer] = stored
            if dice.random() < 0.1:
                check_pages(pk, dice.choice(players))
    assert set(seen) == set(kinds.split())
