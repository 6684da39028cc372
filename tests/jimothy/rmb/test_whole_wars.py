"""Followed RMBs, with an officer who answers every question correctly and volunteers nothing.

The RMBs in `wars/` are model-written and model-labelled. No nation in them is known to the site.
"""

import json
import statistics
from collections import Counter
from datetime import timedelta
from pathlib import Path

import pytest
from django.db import transaction

from board.time import now
from jimothy.models import Region, Rmb, RmbPost, RmbWar
from jimothy.nationstates.names import to_id
from jimothy.nationstates.responses import Message
from jimothy.rmb import assign_posts, confirming, corrections, mirroring, war_status
from jimothy.rules.readings import Kind, Reading
from tests.jimothy.rmb.pastes import nation
from tests.seeds import LONG

WARS = Path(__file__).parent / "wars"
# The documented figure is for `unseen`. The reader was tuned on the other two sets.
SETS = ["unseen", "first", "second"] if LONG else ["unseen"]


class Officer:
    def __init__(self, user, rmb):
        self.user, self.posts, self.questions = user, rmb["posts"], Counter()
        self.wars = {to_id(it["name"]): war for war in rmb["wars"] for it in war["nations"]}

    def line_up(self, of):
        return {
            to_id(it["name"]): nation(it["name"], side, it["level"], advanced=it["advanced"])
            for side, it in enumerate(self.wars[of]["nations"], start=1)
        }

    def asked(self, about):
        self.questions[min(self.line_up(about)) if about in self.wars else None] += 1

    def truth(self, post):
        label = self.posts[post.number - 1]
        if label["is"] == "talk" or post.nation not in self.wars:
            return Reading(Kind.TALK)
        [enemy] = self.line_up(post.nation).keys() - {post.nation}
        figures = label.get("damage"), label.get("hp"), bool(label.get("special"))
        return Reading(Kind(label["is"]), *figures, target=enemy)

    def look(self):
        while self.answers_a_post() or any(map(self.answers_a_war, RmbWar.objects.all())):
            for war in RmbWar.objects.exclude(war=None):
                mirroring.catch_up(war)

    def answers_a_post(self):
        if not (post := RmbPost.objects.filter(is_queued=True).first()):
            return False
        self.asked(post.nation)
        if misread := self.misread_before(post):
            self.settle(misread)
        elif post.turn or (post.is_settled and post.mistake):
            corrections.pass_over(moderator=self.user, post=post)
        else:
            self.settle(post)
        return True

    def misread_before(self, post):
        """After a mistake by either nation, an officer checks the war's earlier turns."""
        nations = self.line_up(post.nation) if post.nation in self.wars else ()
        for played in RmbPost.objects.filter(nation__in=nations).exclude(turn=None):
            truth = self.truth(played)
            if (truth.kind, truth.damage) != (played.kind, played.reading.damage):
                return played
        return None

    def settle(self, post):
        corrections.settle(moderator=self.user, post=post, reading=self.truth(post))

    def answers_a_war(self, war):
        if war.war is None:
            return self.answers_a_proposal(war)
        if posts := war_status.to_read(war):
            self.asked(min(war.line_up))
            if moves := [post for post in posts if self.truth(post).kind != Kind.TALK]:
                self.settle(moves[0])
            else:
                seen = [str(post.pk) for post in posts]
                corrections.confirm_no_move(moderator=self.user, rmb_war=war, seen=seen)
        return bool(posts)

    def answers_a_proposal(self, war):
        """Correcting the nations counts as a question. Correcting their levels does not."""
        [first, *_] = war.posts.filter(kind=Kind.ATTACK) or [None]
        if first is None or self.truth(first).kind != Kind.ATTACK:
            self.asked(next(iter(war.line_up)))
            confirming.dismiss(player=self.user, rmb_war=war)
            return True
        if (line_up := self.line_up(first.nation)).keys() != war.line_up.keys():
            self.asked(first.nation)
        corrections.correct(moderator=self.user, rmb_war=war, line_up=line_up)
        war = RmbWar.objects.get(pk=war.pk)
        if unclear := war_status.checked(war).posts(Kind.UNCLEAR):
            self.asked(unclear[0].nation)
            self.settle(RmbPost.objects.get(pk=unclear[0].number))
        else:
            confirming.confirm(player=self.user, rmb_war=war, seen=confirming.stamp(war))
        return True


def follow(posts, officer, time_machine):
    rmb, began = Rmb.objects.create(region=Region.home()), now()

    def read_until(hour):
        time_machine.move_to(began + timedelta(hours=hour), tick=False)
        Rmb.objects.update(read_until=now())

    def play():
        for war in RmbWar.objects.exclude(war=None):
            mirroring.catch_up(war)
        officer.look()

    for number, post in enumerate(posts, start=1):
        read_until(post["hour"])
        assign_posts.add(rmb, Message(to_id(post["by"]), post["text"], number, now()))
        play()
    read_until(posts[-1]["hour"] + 73)
    play()


def winners_of(line_up):
    wars = RmbWar.objects.filter(war__status="over")
    return [it.war.position().winners for it in wars if it.line_up.keys() == line_up.keys()]


@pytest.mark.parametrize("name", SETS)
def test_no_war_gets_a_wrong_winner_and_few_need_questions(name, officer, time_machine):
    wrong, questions = [], []
    for rmb in map(json.loads, (WARS / f"{name}.jsonl").read_text().splitlines()):
        with transaction.atomic():
            follow(rmb["posts"], person := Officer(officer.user, rmb), time_machine)
            for war in rmb["wars"]:
                line_up = person.line_up(to_id(war["nations"][0]["name"]))
                questions.append(person.questions[min(line_up)])
                if winners_of(line_up) != [[war["winner"]] if war["winner"] else []]:
                    wrong.append((war, winners_of(line_up)))
            transaction.set_rollback(True)
    print("Wars by how many questions they needed:", sorted(Counter(questions).items()))
    assert (wrong, len(questions)) == ([], 64)
    assert statistics.median(questions) <= 2
