"""Counts the queries of each poll that finds no change, and of each embed that is cached."""

import json
import re

from benchmarks.in_process.counting import client_of, counted, facts
from board.models import Thread
from tests.safety.routes import ROUTES

EMBED = re.compile(r".*(/embed/|/(card|ladder|standings|stat-block)\.\w+)")


def count(session: str, path: str, **headers: str) -> int:
    client = client_of(session)
    client.get(path, headers=headers)
    with counted() as cost:
        assert client.get(path, headers=headers).status_code in (200, 204), path
    return cost.queries


def counts(known: dict) -> dict[str, int]:
    player, member = known["sessions"]["north"], known["members"][-1]
    war, scene = (Thread.objects.get(pk=known[it]) for it in ("long_war", "scene"))
    league = f"/tournaments/{known['league']}/"
    [stamp] = re.findall(r'"seen": "(\w+)"', client_of(player).get(league).text)
    values = known["values"] | {"tournament": known["league"]}
    return {
        "a war": count(player, f"/threads/{war.pk}/updates/?since={war.version}"),
        "a private scene": count(member, f"/threads/{scene.pk}/updates/?since={scene.version}"),
        "a league": count(player, f"{league}?seen={stamp}", hx_request="true"),
        "the inbox's count": count(player, "/inbox/", hx_request="true"),
        **{it: count("", it.format(**values)) for it in filter(EMBED.fullmatch, ROUTES)},
    }


if __name__ == "__main__":
    print(json.dumps(counts(facts())))
