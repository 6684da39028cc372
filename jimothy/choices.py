"""What the composer offers in a war."""

from collections.abc import Iterator
from decimal import Decimal

from django import forms
from django.http import QueryDict

from board.choices import OTHER
from board.composer import Choice
from board.fields import LineField
from board.models import Match, Post
from board.referee import Slip
from board.services.log import Submission
from board.time import now
from jimothy import forces
from jimothy.fields import DefenseForcesField
from jimothy.forms import LONGEST_STAKES
from jimothy.models import Belligerent, War
from jimothy.rules import legality, moves
from jimothy.services import declarations, fighting, ledger, stakes
from jimothy.services.standing import HONOUR

PRACTICE_FORCES = Decimal(7500)


class WarChoice(Choice):
    seat: Belligerent

    def __init__(self, war: War, seat: Belligerent, data: QueryDict, variant: str = "") -> None:
        self.war = war
        super().__init__(seat, data, variant)


class Attack(WarChoice):
    action, label = "attack", "Attack"

    defense_forces = DefenseForcesField(help_text="As they stand now. Shown as self-reported.")
    target = forms.ChoiceField(widget=forms.RadioSelect)
    special = forms.BooleanField(label="Make it the special attack", required=False)

    def prepare(self) -> None:
        state = self.war.position(self.seat.name)
        army = state.army(self.seat.name)
        enemies = state.enemies(army)
        if self.war.state is None:
            self.why_not = declarations.why_barred(self.war)
        self._offer_forces()
        self.offer("target", {enemy.name: f"{enemy.name}, {enemy.hp} HP" for enemy in enemies})
        special = moves.Attack(
            by=army.name, at=now(), defense_forces=Decimal(), special=True, target=enemies[0].name
        )
        if not army.nation.advanced:
            del self.fields["special"]
        elif reason := legality.why_not(state, special):
            self.fields["special"].widget.attrs["disabled"] = True
            self.fields["special"].help_text = reason

    def _offer_forces(self) -> None:
        nation, attacking = self.seat.nation, "play" in self.data
        # Not at every redraw while the player types, but when the composer opens on a new turn.
        if attacking or self.data.get("seen") != str(self.war.entry_count):
            forces.bring_up_to_date(nation, self.war, attacking=attacking)
        self.fields["defense_forces"].initial = nation.defense_forces
        if self.war.practice and nation.defense_forces is None:
            self.fields["defense_forces"].initial = PRACTICE_FORCES
        if forces.are_fetched(nation):
            del self.fields["defense_forces"]

    def preview(self) -> Slip:
        return fighting.foresee(self.war, fighting.attack_by(self.seat, **self.cleaned_data))[1]

    def play(self, submission: Submission) -> Post:
        return fighting.attack(submission, **self.cleaned_data)


class Surrender(WarChoice):
    action, label, drawer = "surrender", "Surrender", OTHER
    hint = "It counts as a loss."

    def preview(self) -> Slip:
        return fighting.foresee(self.war, moves.Surrender(by=self.seat.name, at=now()))[1]

    def play(self, submission: Submission) -> Post:
        return fighting.surrender(submission)


class OfferPeace(WarChoice):
    action, label, drawer = "peace", "Offer peace", OTHER
    hint = "If all agree before the next attack, nobody wins and no level changes."

    def prepare(self) -> None:
        if any(each.offers_draw for each in self.war.belligerents):
            self.label, self.drawer, self.preselect = "Agree to peace", "", False

    def preview(self) -> Slip | None:
        if fighting.only_one_against_peace(self.war, self.seat):
            return fighting.foresee(self.war, moves.Peace(at=now()))[1]
        return None

    def play(self, submission: Submission) -> Post:
        return fighting.offer_peace(submission)


class TakeBackPeace(WarChoice):
    action, label, drawer = "no_peace", "Take back the offer of peace", OTHER
    goes_stale = False

    def play(self, submission: Submission) -> Post:
        return fighting.offer_peace(submission, offered=False)


class ImposePeace(WarChoice):
    action, label, preselect = "impose", "Impose peace", False
    hint = "Nobody is dealing damage. The war ends with no winner."

    def prepare(self) -> None:
        self.move = moves.ImposedPeace(by=self.seat.name, at=now())
        if reason := legality.why_not(self.war.position(), self.move):
            self.why_not, self.drawer = reason, OTHER

    def preview(self) -> Slip:
        return fighting.foresee(self.war, self.move)[1]

    def play(self, submission: Submission) -> Post:
        return fighting.impose_peace(submission)


class Accept(WarChoice):
    action = "accept"

    def prepare(self) -> None:
        self.label = "Acknowledge the war" if self.war.compulsory else "Accept the war"
        self.why_not = declarations.why_no_acceptance(self.war, self.seat)
        self.agrees = True if self.war.stakes and not self.seat.agrees_stakes else None
        if self.agrees:
            self.label += " and its stakes"
            self.hint = f"“{self.war.stakes}”"
        if ledger.undecided(self.seat.nation):
            self.hint += " Choose HP or modifier on your nation's page first: a war closes that."

    def play(self, submission: Submission) -> Post:
        return declarations.accept(submission, stakes=self.agrees)


class AcceptWithoutStakes(WarChoice):
    action, label = "accept_plain", "Fight, but refuse the stakes"

    def prepare(self) -> None:
        self.why_not = declarations.why_no_acceptance(self.war, self.seat)

    def play(self, submission: Submission) -> Post:
        return declarations.accept(submission, stakes=False)


class BackOut(WarChoice):
    action = "decline"
    hint = "There is no war, and it costs nothing."
    goes_stale = False

    def prepare(self) -> None:
        self.label, self.drawer = ("Withdraw", OTHER) if self.seat.accepted else ("Decline", "")
        self.why_not = declarations.why_bound(self.war, self.seat)

    def play(self, submission: Submission) -> Post:
        return declarations.back_out(submission)


class AgreeStakes(WarChoice):
    action, label = "agree", "Agree to the stakes"

    def prepare(self) -> None:
        self.hint = f"“{self.war.stakes}”"

    def play(self, submission: Submission) -> Post:
        return stakes.answer(submission, agree=True)


class RefuseStakes(WarChoice):
    action, label = "refuse", "Refuse the stakes"

    def play(self, submission: Submission) -> Post:
        return stakes.answer(submission, agree=False)


class ProposeStakes(WarChoice):
    action, label, drawer = "stakes", "Propose stakes", OTHER
    hint = "They bind only if everyone agrees to these very words before the war starts."

    stakes = LineField(max_length=LONGEST_STAKES)

    def play(self, submission: Submission) -> Post:
        return stakes.propose(submission, **self.cleaned_data)


class ClaimHonoured(WarChoice):
    action, label, goes_stale = "claim", "Say that you have honoured the stakes", False

    def prepare(self) -> None:
        self.hint = f"“{self.war.stakes}” Tell how, or link to it. A winner is asked to confirm."

    def play(self, submission: Submission) -> Post:
        return stakes.claim_honoured(submission)


class MarkHonoured(WarChoice):
    action, preselect, goes_stale = "honoured", False, False
    honoured = True

    def __init__(self, war: War, seat: Belligerent, data: QueryDict, debtor: Belligerent) -> None:
        super().__init__(war, seat, data, str(debtor.pk))
        self.debtor = debtor
        if self.honoured:
            self.label = f"Confirm that {debtor} has honoured the stakes"
            self.hint = f"“{war.stakes}” That closes the debt for good."
        else:
            self.label = f"Say that {debtor} has not honoured them yet"
            self.hint = "You are asked again when it says that it has."

    def play(self, submission: Submission) -> Post:
        return stakes.answer_debt(submission, self.debtor.name, honoured=self.honoured)


class NotYetHonoured(MarkHonoured):
    action, honoured = "not_yet", False


def about_debts(war: War, seat: Belligerent, data: QueryDict) -> Iterator[WarChoice]:
    if seat.prompt == HONOUR:
        yield ClaimHonoured(war, seat, data)
    for debtor in war.debtors if seat.result == seat.Result.WON else ():
        yield MarkHonoured(war, seat, data, debtor)
        if debtor.debt_awaits != debtor.Awaits.DEBTOR:
            yield NotYetHonoured(war, seat, data, debtor)


def for_seat(war: War, seat: Belligerent) -> Iterator[type[WarChoice]]:
    if war.status == Match.Status.PROPOSED:
        yield from _before_the_start(war, seat)
    elif war.status == Match.Status.RUNNING and not war.position().army(seat.name).out:
        if war.position().turn == seat.name:
            yield Attack
        yield TakeBackPeace if seat.offers_draw else OfferPeace
        yield from (ImposePeace, Surrender)


def _before_the_start(war: War, seat: Belligerent) -> Iterator[type[WarChoice]]:
    owes_an_answer = war.stakes and not seat.agrees_stakes
    if not seat.accepted:
        yield from (Accept, AcceptWithoutStakes) if owes_an_answer else (Accept,)
    elif owes_an_answer:
        yield from (AgreeStakes, RefuseStakes)
    if war.all_accepted and war.position(seat.name).turn == seat.name:
        yield Attack
    if not war.stakes_agreed:
        yield ProposeStakes
    yield BackOut
