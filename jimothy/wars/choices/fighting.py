"""Choices for a nation at war."""

from collections.abc import Iterator
from decimal import Decimal

from django import forms
from django.http import QueryDict

from board.fights.choice import Choice, Submission
from board.fights.common_choices import OTHER, OfferDraw, TakeBackDraw
from board.models import Post
from board.referee import Slip
from board.time import now
from jimothy.models import Belligerent, War
from jimothy.nations.fields import DefenseForcesField
from jimothy.rules import legality, moves
from jimothy.wars import fighting, proposing
from jimothy.wars.choices.base import WarChoice

PRACTICE_FORCES = Decimal(7500)


class Attack(WarChoice):
    action, label = "attack", "Attack"

    defense_forces = DefenseForcesField(help_text="Your nation’s current score on NationStates.")
    target = forms.ChoiceField(widget=forms.RadioSelect)
    special = forms.BooleanField(label="Make it the special attack", required=False)

    def prepare(self) -> None:
        state = self.war.position(self.seat.name)
        army = state.army(self.seat.name)
        enemies = state.enemies(army)
        if self.war.state is None:
            self.why_not = proposing.why_barred(self.war)
        known = self.seat.nation.defense_forces
        self.prepare_attack(army, PRACTICE_FORCES if self.war.practice and known is None else known)
        self.offer("target", {enemy.name: f"{enemy.name}, {enemy.hp} HP" for enemy in enemies})
        if army.nation.advanced and (reason := legality.why_no_special(state, army)):
            self.fields["special"].widget.attrs["disabled"] = True
            self.fields["special"].help_text = reason

    def preview(self) -> Slip:
        return fighting.preview(self.war, fighting.attack_by(self.seat, **self.cleaned_data))[1]

    def play(self, submission: Submission) -> Post:
        return fighting.attack(submission, **self.cleaned_data)


class Surrender(WarChoice):
    action, label, menu = "surrender", "Surrender", OTHER
    hint = "It counts as a loss."
    play = staticmethod(fighting.surrender)

    def preview(self) -> Slip:
        return fighting.preview(self.war, moves.Surrender(by=self.seat.name, at=now()))[1]


class OfferPeace(OfferDraw):
    action = "peace"
    hint = "If all agree before the next attack, nobody wins and no level changes."


class TakeBackPeace(TakeBackDraw):
    action, goes_stale = "no_peace", False


class ImposePeace(WarChoice):
    action, label, preselect = "impose", "Impose peace", False
    hint = "Nobody is dealing damage. The war ends with no winner."
    play = staticmethod(fighting.impose_peace)

    def prepare(self) -> None:
        self.move = moves.ImposedPeace(by=self.seat.name, at=now())
        if reason := legality.why_not(self.war.position(), self.move):
            self.why_not, self.menu = reason, OTHER

    def preview(self) -> Slip:
        return fighting.preview(self.war, self.move)[1]


def choices(war: War, seat: Belligerent, data: QueryDict) -> Iterator[Choice]:
    if not war.position().army(seat.name).out:
        if fighting.is_on_turn(war, seat.name):
            yield Attack(war, seat, data)
        yield (TakeBackPeace if seat.offers_draw else OfferPeace)(war, seat, data)
        yield from (ImposePeace(war, seat, data), Surrender(war, seat, data))
