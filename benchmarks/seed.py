"""Fills Broadside for a benchmark, and prints what to ask it for, as JSON.

Run as `python -m benchmarks.seed POSTS NATIONS`, in the environment of the site.
"""

import json
import sys
from decimal import Decimal
from itertools import cycle

import django

django.setup()

from django.db import transaction

from accounts.models import User
from benchmarks import veterans
from benchmarks.prose import prose
from board.models import Entry, Fight, Forum, Post, Seat, Thread
from board.search import index
from board.threads import posting
from jimothy.models import Nation
from jimothy.regions import services as regions
from jimothy.rules.world import forces_at
from jimothy.wars import fighting
from tests import seed

FIGHT_POSTS = 1000
THREAD_POSTS = 40
RARE_WORD = "quoin"


def long_fight(first: Nation, second: Nation) -> int:
    """Played through the services, turn by turn."""
    thread_id = seed.start_war(first, second)
    done = Thread.objects.get(pk=thread_id).post_count
    for number, nation in zip(range(done, FIGHT_POSTS), cycle([second, first])):
        fighting.attack(seed.submission(thread_id, nation, prose(number)), defense_forces=Decimal())
    return thread_id


def crowd(count: int) -> list[User]:
    home = regions.region_called("Jimothy")
    players = User.objects.bulk_create(User(username=f"player{n}") for n in range(count))
    Nation.objects.bulk_create(
        Nation(
            name=player.username,
            slug=player.username,
            owner=player,
            region=home,
            level=n % 12,
            max_hp=15 + 5 * (n % 12),
            wins=n % 17,
            defense_forces=forces_at((n + 1) * 0.618 % 1),
        )
        for n, player in enumerate(players)
    )
    return players


def history(count: int, players: list[User]) -> None:
    """Rows written directly, for speed. Every other thread has a finished war's seats and log."""
    talk, wars = Forum.objects.get(slug="talk"), Forum.objects.get(game="jimothy")
    sample = Entry.objects.latest("pk")
    for n, author in zip(range(count // THREAD_POSTS), cycle(players)):
        forum = wars if n % 2 else talk
        thread = forum.threads.create(title=f"Thread {n}", author=author, post_count=THREAD_POSTS)
        texts = enumerate((prose(n * THREAD_POSTS + i) for i in range(THREAD_POSTS)), 1)
        written = Post.objects.bulk_create(
            Post(thread=thread, number=i, version=0, author=author, text=text, html=text)
            for i, text in texts
        )
        for post in written:
            index.index(post)
        if forum == wars:
            fight = Fight.objects.create(thread=thread, game="jimothy", status=Fight.Status.OVER)
            Seat.objects.create(fight=fight, player=author, name=author.username, side=1)
            turn = {"move": sample.move, "outcome": sample.outcome, "state": sample.state}
            Entry.objects.bulk_create(
                Entry(fight=fight, number=post.number, post=post, **turn) for post in written
            )


@transaction.atomic
def fill(post_count: int, nation_count: int) -> dict[str, object]:
    pair = seed.new_nation("north"), seed.new_nation("south")
    thread_id = long_fight(*pair)
    players = crowd(nation_count)
    history(post_count - FIGHT_POSTS, players)
    talk = Forum.objects.get(slug="talk")
    for player in players[:5]:
        posting.start_thread(
            player=player, forum=talk, title="Gunnery", text=f"Mind the {RARE_WORD}"
        )
    reader = seed.session_of(players[0])
    fights = nation_count // 10
    histories = {
        "nation": veterans.nation(fights).get_absolute_url(),
        "sheet": veterans.character(fights, players).get_absolute_url(),
        "chart": f"{veterans.long_melee(4 * fights).get_absolute_url()}chart/",
    }
    return seed.describe(thread_id, *pair) | histories | {"rare_word": RARE_WORD, "reader": reader}


if __name__ == "__main__":
    seed.set_up_site()
    print(json.dumps(fill(*map(int, sys.argv[1:]))))
