"""Under random play, a player's inbox lists exactly the tasks that their composer can answer."""

import random
from collections import Counter
from contextlib import suppress
from datetime import datetime

import pytest
from django.db import transaction

from board.inbox.tasks import PlayerTasks
from board.models import Fight, Notification, Post
from board.referee import Refusal
from gank.encounters.choices.offering import STAND_IN
from jimothy.models import HouseRulesVersion
from tests.factories import player
from tests.random_play import ANSWERS, OWED, composer_of, open_encounter, open_war, send, step
from tests.seeds import LONG

STEPS = 45


def check(pk, surfer):
    """Compares the player's tasks with their composer, and returns the tasks' codes."""
    fight, user = Fight.objects.get(pk=pk), surfer.user
    listed = [task for task in PlayerTasks(user).all if task.fight_id == pk]
    choices = [each for each in composer_of(pk, user).choices if not each.why_not]
    answerable = set().union(*(ANSWERS[task.code] for task in listed))
    offered = {choice.action for choice in choices if choice.menu != STAND_IN}
    if any(task.code == "stakes" for task in listed):
        answerable.add("attack")  # the declarer may strike first, which is an answer too
    if user.seats.filter(fight=pk, order__isnull=False):
        answerable |= {"attack", "pass"}  # the order will see to it
    assert offered & OWED <= answerable | ({"attack"} if "pass" in offered else set())
    for task in listed:
        assert offered & ANSWERS[task.code], task
        is_timed = fight.is_open and task.code != "dispute"
        is_timed &= not (task.code == "invitation" and fight.status == "running")
        assert task.deadline == (fight.deadline if is_timed else None)
        answer = next(each for each in choices if each.action in ANSWERS[task.code])
        with transaction.atomic():
            send(pk, user, answer)  # a Refusal fails the test
            transaction.set_rollback(True)
    return [task.code for task in listed]


def check_pages(pk, surfer):
    """The header, the inbox and the fight's banner show the same tasks and deadlines."""
    thread, listing = surfer.get(f"/threads/{pk}/?page=99"), surfer.get("/inbox/")
    tasks = PlayerTasks(surfer.user).all
    assert listing.texts(".waiting .button") == [task.label for task in tasks]
    assert thread.select("#inbox-count")[0].get("data-count") == str(len(tasks))
    here = [task for task in tasks if task.fight_id == pk]
    assert len(thread.select(".asked")) == len(here)
    deadlines = {task.deadline.replace(microsecond=0) for task in here if task.deadline}
    shown = thread.select(".asked time, .banner time") + listing.select(".waiting time")
    times = {datetime.fromisoformat(each.get("datetime")) for each in shown}
    assert deadlines <= times <= {t.deadline.replace(microsecond=0) for t in tasks if t.deadline}


@pytest.mark.usefixtures("stored_tasks_are_checked")
@pytest.mark.parametrize(
    ("opening", "first_seeds", "kinds"),
    [
        (open_war, [6, 9], "attack declaration acknowledge stakes honour confirm draw take_back"),
        (open_encounter, [2, 14], "turn react invitation begin cast dispute draw take_back"),
    ],
)
def test_the_inbox_lists_exactly_what_can_be_answered(wait, officer, opening, first_seeds, kinds):
    """Plays fights until every kind of task has come up. The first seeds are enough for that."""
    seen = Counter()
    for seed in dict.fromkeys([*first_seeds, *range(10)]):
        dice, players = random.Random(seed), [player(f"p{seed}{letter}") for letter in "abcd"]
        HouseRulesVersion.objects.update(open_to_all=True)
        pk, before = opening(dice, players), {}
        for _ in range(STEPS):
            told = Notification.objects.values_list("pk", flat=True).first() or 0
            posts = Post.objects.filter(thread=pk).count()
            with suppress(Refusal):
                step(dice, pk, players, officer, wait)
            if before and Post.objects.filter(thread=pk).count() == posts and dice.random() < 0.7:
                continue
            actors = Post.objects.filter(thread=pk, number__gt=posts).values("author")
            for surfer in players:
                codes = check(pk, surfer)
                seen.update(codes)
                stored = set(
                    surfer.user.fight_tasks.filter(fight=pk).values_list("code", flat=True)
                )
                is_new = stored - before.get(surfer, stored)
                has_order = surfer.user.seats.filter(order__isnull=False).exists()
                if is_new and not (has_order or actors.filter(author=surfer.user)):
                    assert surfer.user.notifications.filter(pk__gt=told).exists(), (seed, is_new)
                before[surfer] = stored
            if dice.random() < 0.1:
                check_pages(pk, dice.choice(players))
        if set(seen) == set(kinds.split()) and not LONG:
            break
    assert set(seen) == set(kinds.split())
