"""Counts the queries of the requests that read or change many rows."""

import json
import tracemalloc
from collections.abc import Callable, Iterator
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from accounts.models import User
from benchmarks.in_process.counting import counted, facts, rolled_back
from benchmarks.queries import empty_the_caches
from board.models import Fight, Forum, Post, ReadMarker
from board.time import now
from board.tournaments import services as tournaments
from gank.campaigns.membership import leave_all
from gank.models import Character
from tests.factories import PASSWORD
from tests.surfer import Surfer

Known = dict[str, Any]
Prepared = tuple[int, Callable[[], Any]]  # how many rows it concerns, and the request


def surfer(name: str) -> Surfer:
    return Surfer(User.objects.get(username=name))


def reply(known: Known) -> Prepared:
    page = surfer("tusk").get(f"/threads/{known['values']['war']}/")
    followers = ReadMarker.objects.filter(thread=known["values"]["war"], following=True)
    followers.update(was_told=False)
    return followers.count(), lambda: page.submit("Post out of character", text="Ahoy.")


def week(known: Known) -> Prepared:
    sheets = Character.objects.filter(campaign=known["values"]["campaign"])
    page = surfer("tusk").get(f"/threads/{known['scene']}/")
    return sheets.update(at_rest=False, integrity=1), lambda: page.play("A week passes")


def clocks(known: Known) -> Prepared:
    page = surfer("governor").get("/admin/").follow("Extend every clock")
    page = page.submit("Preview", hours=1, reason="Fog.")
    return Fight.objects.exclude(deadline=None).count(), lambda: page.submit("Confirm")


def knockout(known: Known) -> Prepared:
    governor, forum = surfer("governor"), Forum.objects.get(slug="gank")
    terms = {"name": "Large", "kind": "knockout", "starts_at": now() + timedelta(days=1)}
    cup = tournaments.create(player=governor.user, forum=forum, **terms)
    sheets = Character.objects.in_lobby().filter(name__startswith="member")
    for sheet in sheets[: min(8 * known["size"], tournaments.MOST_ENTRANTS)]:
        tournaments.enter(player=sheet.owner, tournament=cup, sheet=sheet)
    page = governor.get(cup).submit("Start it now")
    return cup.entrants.count(), lambda: page.submit("Confirm")


def deletion(known: Known) -> Prepared:
    """Leaving a campaign is a transaction of its own, as it is for anyone, so it is left out."""
    leaver = surfer("tusk")
    leave_all(leaver.user)
    page, typed = leaver.get("/accounts/delete/"), {"name": "tusk", "password": PASSWORD}
    return leaver.user.posts.count(), lambda: page.submit("Delete it", erase_talk=True, **typed)


def writes(known: Known) -> Iterator[tuple[str, dict[str, float]]]:
    for name, prepare in {
        "a reply, by followers": reply,
        "a week passes, by sheets": week,
        "extending every clock": clocks,
        "starting a knockout, by entrants": knockout,
        "deleting an account, by posts": deletion,
    }.items():
        with rolled_back():
            rows, send = prepare(known)
            with counted() as cost:
                page = send()
            assert page.response.redirect_chain, (name, page.error)
        empty_the_caches()
        yield name, {"rows": rows, **asdict(cost)}


def downloads(known: Known) -> Iterator[tuple[str, dict[str, float]]]:
    """`mb` is the most that Python holds at once, in a second download."""
    reader, campaign = surfer("tusk"), known["values"]["campaign"]
    in_the_campaign = Post.objects.filter(thread__forum=campaign)
    for name, path, posts in (
        ("an account's export", "/accounts/export/", reader.user.posts),
        ("a chronicle", f"/gank/campaigns/{campaign}/chronicle/", in_the_campaign),
        ("a chronicle's file", f"/gank/campaigns/{campaign}/chronicle.html", in_the_campaign),
    ):
        with counted() as cost:
            sum(map(len, reader.client.get(path).streaming_content))
        tracemalloc.start()
        sum(map(len, reader.client.get(path).streaming_content))
        megabytes = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        yield name, {"rows": posts.count(), "mb": megabytes, **asdict(cost)}


if __name__ == "__main__":
    print(json.dumps(dict(downloads(facts())) | dict(writes(facts()))))
