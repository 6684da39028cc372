"""Choices about stakes, before the war and after it."""

from collections.abc import Iterator
from functools import partial

from django.http import QueryDict

from board.fights.choice import Submission
from board.fights.common_choices import OTHER
from board.forms.fields import LineField
from board.models import Post
from jimothy.models import Belligerent, War
from jimothy.wars import stakes
from jimothy.wars.choices.base import WarChoice
from jimothy.wars.forms import LONGEST_STAKES
from jimothy.wars.progress import HONOUR


class AgreeStakes(WarChoice):
    action, label, is_an_answer = "agree", "Agree to the stakes", True
    play = staticmethod(partial(stakes.answer, agree=True))

    def prepare(self) -> None:
        self.hint = f"“{self.war.stakes}”"


class RefuseStakes(WarChoice):
    action, label, is_an_answer = "refuse", "Refuse the stakes", True
    play = staticmethod(partial(stakes.answer, agree=False))


class ProposeStakes(WarChoice):
    action, label, menu = "stakes", "Propose stakes", OTHER
    hint = "They bind only if everyone agrees to these very words before the war starts."

    stakes = LineField(max_length=LONGEST_STAKES)

    def play(self, submission: Submission) -> Post:
        return stakes.propose(submission, **self.cleaned_data)


class ClaimHonoured(WarChoice):
    action, label, goes_stale = "claim", "Say that you have honoured the stakes", False
    play = staticmethod(stakes.claim_honoured)

    def prepare(self) -> None:
        self.hint = f"“{self.war.stakes}” Tell how, or link to it. A winner is asked to confirm."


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
    if seat.task_code == HONOUR:
        yield ClaimHonoured(war, seat, data)
    claims = [each for each in war.debtors if each.debt_awaits == each.Awaits.WINNER]
    for debtor in war.debtors if seat.result == seat.Result.WON else ():
        answers = [MarkHonoured(war, seat, data, debtor)]
        if debtor.debt_awaits != debtor.Awaits.DEBTOR:
            answers.append(NotYetHonoured(war, seat, data, debtor))
        for answer in answers:
            answer.is_an_answer = debtor in claims
            answer.menu = OTHER if claims and debtor not in claims else ""
            yield answer
