"""Choices for answering a declaration."""

from collections.abc import Iterator
from functools import partial

from board.fights.choice import Submission
from board.fights.common_choices import OTHER
from board.models import Post
from jimothy.models import Belligerent, War
from jimothy.nations import ledger
from jimothy.wars import fighting, matchmaking, proposing
from jimothy.wars.choices.base import WarChoice
from jimothy.wars.choices.fighting import Attack
from jimothy.wars.choices.stakes import AgreeStakes, ProposeStakes, RefuseStakes


class Accept(WarChoice):
    action = "accept"

    def prepare(self) -> None:
        self.label = "Acknowledge the war" if self.war.compulsory else "Accept the war"
        self.why_not = proposing.why_no_acceptance(self.war, self.seat)
        self.agrees = True if self.war.stakes and not self.seat.agrees_stakes else None
        if self.agrees:
            self.label += " and its stakes"
            self.hint = f"“{self.war.stakes}”"
        if forecast := matchmaking.of_a_war(self.war):
            self.hint += f" {forecast}."
        if why := matchmaking.why_harmless(self.seat.nation, self.war.rules_version.figures):
            self.hint += f" {why}"
        if ledger.undecided(self.seat.nation):
            self.hint += " Choose HP or modifier on your nation's page first: a war closes that."

    def play(self, submission: Submission) -> Post:
        return proposing.accept(submission, stakes=self.agrees)


class AcceptWithoutStakes(WarChoice):
    action, label = "accept_plain", "Fight, but refuse the stakes"
    play = staticmethod(partial(proposing.accept, stakes=False))

    def prepare(self) -> None:
        self.why_not = proposing.why_no_acceptance(self.war, self.seat)


class BackOut(WarChoice):
    action = "decline"
    hint = "There is no war, and it costs nothing."
    goes_stale = False
    play = staticmethod(proposing.back_out)

    def prepare(self) -> None:
        self.label, self.menu = ("Withdraw", OTHER) if self.seat.accepted else ("Decline", "")
        self.why_not = proposing.why_bound(self.war, self.seat)


def for_seat(war: War, seat: Belligerent) -> Iterator[type[WarChoice]]:
    owes_an_answer = war.stakes and not seat.agrees_stakes
    if not seat.accepted:
        yield from (Accept, AcceptWithoutStakes) if owes_an_answer else (Accept,)
    elif owes_an_answer:
        yield from (AgreeStakes, RefuseStakes)
    if fighting.is_on_turn(war, seat.name):
        yield Attack
    if not war.stakes_agreed:
        yield ProposeStakes
    yield BackOut
