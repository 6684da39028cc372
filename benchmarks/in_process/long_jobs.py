"""Prints, for each long job, the longest that another writer had to wait, as JSON."""

import json
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from django.db import connection
from django.urls import reverse

from accounts.models import User
from benchmarks.fill import community, fights
from board.fights import lifecycle, log
from board.models import Fight, Forum, Ruling
from board.moderation import fight_rulings
from board.moderation.overturning import overturn
from board.moderation.redaction import redact
from broadside.pages.delete_account import delete_account
from gank.rules.character import State
from gank.rules.moves import EnterState
from jimothy.importing import rosters
from jimothy.importing.services import import_roster
from jimothy.models import Nation


def longest_wait(job: Callable[[], object]) -> float:
    other, waits = sqlite3.connect(connection.settings_dict["NAME"], timeout=60), []
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(job)
        while not running.done():
            began = time.perf_counter()
            other.execute("BEGIN IMMEDIATE")
            waits.append(time.perf_counter() - began)
            other.rollback()
            time.sleep(0.01)
        running.result()
    return max(waits)


def leaving() -> float:
    player = User.objects.create_user("talker")
    for _ in range(51):
        thread = Forum.objects.get(slug="talk").threads.create(title="Talk", author=player)
        community.write(thread, [{"author": player}] * 100)
    return longest_wait(lambda: delete_account(player=player, erase_talk=True))


def moving_in() -> float:
    roster = rosters.read("nation,level\n" + "".join(f"arrival{n},3\n" for n in range(2000)))
    governor = User.objects.get(username="governor")
    return longest_wait(lambda: import_roster(governor=governor, roster=roster))


def all_unconscious() -> float:
    fight, asleep = fights.melee("sleeper"), State(name="Unconscious", allows="none", turns=20)

    def fell(name: str) -> None:
        with log.changing(Fight, fight.pk) as current:
            lifecycle.play(current, EnterState(target=name, state=asleep))

    *others, last = (each.name for each in fight.combatants)
    for name in others:
        fell(name)
    return longest_wait(lambda: fell(last))


def removing_a_name() -> float:
    """From a war of a thousand turns."""
    nation, governor = Nation.objects.get(slug="south"), User.objects.get(username="governor")
    return longest_wait(lambda: redact.remove_fields(governor, nation, ["name"], "Unfit."))


def extending_every_clock() -> float:
    governor = User.objects.get(username="governor")
    return longest_wait(
        lambda: fight_rulings.extend_all(moderator=governor, hours=1, reason="Fog.")
    )


def taking_that_back() -> float:
    governor, ruling = (
        User.objects.get(username="governor"),
        Ruling.objects.filter(subject="clocks").latest("pk"),
    )
    return longest_wait(lambda: overturn(moderator=governor, ruling=ruling, reason="Clear."))


if __name__ == "__main__":
    reverse("home")  # a server has loaded its routes before any job
    jobs = {
        "leaving": leaving,
        "roster": moving_in,
        "forced passes": all_unconscious,
        "removing a name": removing_a_name,
        "extending every clock": extending_every_clock,
        "overturning that": taking_that_back,
    }
    print(json.dumps({name: job() for name, job in jobs.items()}))
