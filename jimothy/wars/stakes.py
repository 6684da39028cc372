"""Proposing stakes, agreeing to them, and settling the debt after the war."""

from accounts.models import User
from board import permissions
from board.fights import log
from board.fights.choice import Submission
from board.models import Post, Seat
from board.referee import NotAllowed, Refusal, Slip
from jimothy.models import Belligerent, War
from jimothy.wars.progress import CONFIRM, STAKES
from jimothy.wars.proposing import answer_stakes, check_stakes_open, declared_seat


def propose(submission: Submission, *, stakes: str) -> Post:
    """A new proposal cancels every earlier agreement."""
    with log.playing(War, submission) as war:
        seat = declared_seat(war, submission)
        permissions.check_may_write(submission.player)
        check_stakes_open(war)
        war.stakes = stakes
        for each in war.belligerents:
            each.agrees_stakes = each == seat
            each.save()
        slip = Slip(headline=f"{seat.name} proposes stakes", lines=(f"“{stakes}”",))
        asked_already = [s for s in war.belligerents if s.task_code == STAKES or not s.accepted]
        return log.append(war, slip, by=submission, affects=asked_already)


def answer(submission: Submission, *, agree: bool) -> Post:
    with log.playing(War, submission) as war:
        seat = declared_seat(war, submission)
        if not war.stakes:
            raise Refusal("No stakes have been proposed.")
        headline, *lines = answer_stakes(war, seat, agree=agree)
        slip = Slip(headline=headline, lines=tuple(lines))
        return log.append(war, slip, by=submission, affects=war.belligerents)


def honour(*, player: User, debtor: Belligerent) -> None:
    answer_debt(Submission(debtor.fight_id, player, None, None), debtor.name, honoured=True)


def claim_honoured(submission: Submission) -> Post:
    """The debtor says that the stakes are honoured. A winner is then asked to confirm it."""
    with log.playing(War, submission) as war:
        debtor = _debtor(war, submission.seat_among(war.belligerents).name)
        debtor.debt_awaits = Belligerent.Awaits.WINNER
        debtor.save()
        slip = Slip(headline=f"{debtor} says that it has honoured the stakes")
        asked_already = [each for each in war.belligerents if each.task_code == CONFIRM]
        return log.append(war, slip, by=submission, affects=asked_already)


def answer_debt(submission: Submission, name: str, *, honoured: bool) -> Post:
    with log.playing(War, submission) as war:
        if not war.seats.filter(player=submission.player, result=Seat.Result.WON).exists():
            raise NotAllowed("Only a winner of the war can say that its stakes were honoured.")
        debtor = war.belligerent(name)
        if honoured:
            slip = mark_honoured(war, name, submission.player)
        else:
            slip = Slip(headline=f"{name} has yet to honour the stakes")
            debtor.debt_awaits = Belligerent.Awaits.DEBTOR
            debtor.save(update_fields=["debt_awaits"])
        return log.append(
            war, slip, by=submission, affects=[debtor] if honoured or debtor.task_code else []
        )


def _debtor(war: War, name: str) -> Belligerent:
    if (debtor := war.belligerent(name)) not in war.debtors:
        raise Refusal(f"{name} owes no stakes for this war.")
    return debtor


def mark_honoured(war: War, name: str, witness: User) -> Slip:
    debtor = _debtor(war, name)
    debtor.debt = Belligerent.Debt.HONOURED
    debtor.save()
    return Slip(headline=f"{name} has honoured the stakes", lines=(f"So says {witness}",))
