"""A minimal third game, with only what `Game` requires, gets every feature of a fight."""

from dataclasses import dataclass, replace
from datetime import timedelta

import pytest
from django.core.cache import caches

from board.fights import draws, games, interfaces, lifecycle, log
from board.fights.choice import FightChoice, Submission
from board.fights.common_choices import OfferDraw, for_seats
from board.fights.games import Game
from board.fights.interfaces import Ending, Progress, Step
from board.models import Fight, Forum, Seat
from board.records import Codec
from board.referee import Slip
from board.time import now
from tests.factories import fresh, rule


@dataclass(frozen=True)
class Bout:
    pluck: dict[str, int]
    turn: str | None = None


def apply(bout, move):
    kind, name = move
    if kind in (Ending.DRAW.name, Ending.VOID.name):
        return replace(bout, turn=None)
    other = next(each for each in bout.pluck if each != bout.turn)
    loser, left = (other, bout.pluck[other] - 1) if kind == "pinch" else (name or bout.turn, 0)
    return Bout(bout.pluck | {loser: left}, other if left else None)


class Pinch(FightChoice):
    action, label = "pinch", "Pinch"

    def play(self, submission):
        with log.playing(Fight, submission) as fight:
            return lifecycle.play(fight, ("pinch", ""), by=submission)


class Rules(interfaces.Rules):
    def opening_state(self, fight):
        return Bout(dict.fromkeys(fight.opening["names"], 2), fight.opening["names"][0])

    def step(self, fight, move):
        after, slip = apply(fight.read_state(), move), Slip(headline=move[0])
        deadline = now() + timedelta(hours=1)
        return Step(
            move={"type": move[0]},
            state=after,
            slip=slip,
            is_last=not after.turn,
            deadline=deadline,
        )

    def ending(self, ending, name=""):
        return ending.name, name

    def still_in(self, fight):
        return {name for name, left in fight.read_state().pluck.items() if left}

    def results(self, fight):
        bout, still_in = fight.read_state(), list(self.still_in(fight))
        return None if bout.turn else Seat.results(bout.pluck, still_in * (len(still_in) == 1))


class Tasks(interfaces.Tasks):
    labels = {"pinch": "Pinch back"}

    def progress(self, fight):
        turn = fight.read_state().turn
        return Progress(
            f"{turn} to pinch" if turn else "Done",
            {s.pk: "pinch" for s in fight.seats.all() if s.name == turn},
        )


class Pages(interfaces.Pages):
    def panel(self, fight):
        return fight.summary

    def choices(self, fight, player, data):
        seats = list(fight.seats.all())
        own = [seat for seat in seats if seat.player == player]
        moves = [
            kind(fight, seat, data) for seat in own if fight.is_open for kind in (Pinch, OfferDraw)
        ]
        return [*moves, *for_seats(fight, seats, own, data)]

    def health(self, state):
        return state.pluck


PINCHING = Game(
    slug="pinching", model=Fight, health_name="Pluck", rules=Rules(), tasks=Tasks(), pages=Pages()
)


@pytest.fixture
def bout(monkeypatch, wait, tusk, grenadia):
    monkeypatch.setitem(games._games, "pinching", PINCHING)
    monkeypatch.setattr(Fight, "codec", Codec(Bout), raising=False)
    Forum.objects.create(slug="pinching", name="Pinching", game="pinching")
    with log.creating(Fight(game="pinching"), player=tusk.user, title="A bout", words="") as fight:
        for side, each in enumerate((tusk.user, grenadia.user)):
            fight.seats.create(player=each, name=each.username, side=side, accepted=True)
        lifecycle.start(fight, {"names": ["tusk", "grenadia"]}, Slip(headline="Go"), None)
    return fight


def results(bout):
    return [seat.result for seat in bout.seats.all()]


def test_it_is_played_to_its_end_and_the_end_is_reversed(bout, tusk, grenadia, officer):
    tusk.play(bout, "Pinch")
    assert grenadia.get("/inbox/").texts(".waiting .button") == ["Pinch back"]
    grenadia.play(bout, "Pinch")
    tusk.play(bout, "Pinch")
    assert (results(bout), fresh(bout).status, fresh(bout).deadline) == (
        ["won", "lost"],
        "over",
        None,
    )
    assert "“A bout” is over" in grenadia.get("/inbox/")
    rule(officer, bout, "Undo to an earlier turn")
    assert (results(bout), fresh(bout).summary) == (["", ""], "tusk to pinch")


def test_its_players_agree_to_a_draw(bout, tusk, grenadia):
    tusk.play(bout, "Offer a draw")
    assert grenadia.get("/inbox/").texts(".waiting .button") == ["Answer the offer of a draw"]
    grenadia.play(bout, "Agree to a draw")
    assert results(bout) == ["drawn", "drawn"]


def test_silence_loses_it_and_a_ruling_voids_it(bout, tusk, officer, wait):
    tusk.play(bout, "Pinch")
    wait(minutes=61)
    assert results(bout) == ["won", "lost"]
    rule(officer, bout, "Void the fight")
    assert (results(bout), fresh(bout).summary) == (["", ""], "Void")


def test_no_caller_can_write_to_the_log_and_leave_the_fight_unsaved(bout, tusk):
    with pytest.raises(RuntimeError, match="only inside"):
        log.append(fresh(bout), Slip(headline="Forgotten"))
    again = Submission(bout.pk, tusk.user, bout.seats.first().pk, None)
    with log.changing(Fight, bout.pk) as outer:
        draws.offer_draw(again)
        log.append(outer, Slip(headline="And then"))
    assert (fresh(bout).entry_count, bout.fight_tasks.filter(code="draw").count()) == (3, 1)


def test_states_stored_before_a_field_was_renamed_are_still_read(bout, tusk, grenadia, monkeypatch):
    tusk.play(bout, "Pinch")
    for row in (fresh(bout), *bout.entries.all()):
        old = {"nerve": row.state["pluck"], "turn": row.state["turn"]}
        type(row).objects.filter(pk=row.pk).update(state=old)
    monkeypatch.setattr(Fight, "codec", Codec(Bout, [lambda old: old | {"pluck": old["nerve"]}]))
    caches["template_fragments"].clear()  # as the restart for an upgrade does
    grenadia.play(bout, "Pinch")
    assert list(bout.entries.order_by("number").values_list("format", flat=True)) == [1, 1, 2]
    assert fresh(bout).read_state() == Bout({"tusk": 1, "grenadia": 1}, "tusk")
    assert "Pluck over 2 moves" in tusk.get(f"/threads/{bout.pk}/chart/").html
