"""Says how a war stands: its status, its deadline and what it awaits from each nation."""

from board.models import Match
from board.referee import listed
from board.services import log
from board.services.prompts import DRAW
from jimothy.models import War
from jimothy.models.wars import DECLARATION_LIFE

ATTACK, ACKNOWLEDGE, ANSWER = "attack", "acknowledge", "declaration"
STAKES, HONOUR, CONFIRM = "stakes", "honour", "confirm"
PROMPTS = {
    ATTACK: "Attack",
    ACKNOWLEDGE: "Acknowledge the war",
    ANSWER: "Answer the declaration",
    STAKES: "Answer the stakes",
    HONOUR: "Honour the stakes",
    CONFIRM: "Say if the stakes are honoured",
    DRAW: "Answer the offer of peace",
}


def stand(war: War) -> None:
    if war.state is None:
        _stand_declared(war)
        return
    state = war.position()
    if state.turn:
        prompts = {war.belligerent(state.turn).pk: ATTACK}
        summary = f"{state.turn} to attack"
        log.stand(war, Match.Status.RUNNING, summary, deadline=state.deadline, prompts=prompts)
    elif war.status == Match.Status.CALLED_OFF:
        log.stand(war, Match.Status.CALLED_OFF, "Void")
    else:
        summary = f"Victory for {listed(state.winners)}" if state.winners else "Ended in peace"
        log.stand(war, Match.Status.OVER, summary, prompts=_about_debts(war))


def _about_debts(war: War) -> dict[int, str]:
    prompts = {each.pk: HONOUR for each in war.debtors if each.debt_awaits != each.Awaits.WINNER}
    if any(each.debt_awaits != each.Awaits.DEBTOR for each in war.debtors):
        winners = (each for each in war.belligerents if each.result == each.Result.WON)
        prompts |= {each.pk: CONFIRM for each in winners}
    return prompts


def _stand_declared(war: War) -> None:
    prompts = {
        each.pk: STAKES for each in war.belligerents if war.stakes and not each.agrees_stakes
    }
    if silent := [each for each in war.belligerents if not each.accepted]:
        verb = "acknowledge" if war.compulsory else "answer"
        summary = f"Waiting for {listed(each.name for each in silent)} to {verb}"
        prompt = ACKNOWLEDGE if war.compulsory else ANSWER
        prompts |= {each.pk: prompt for each in silent}
    elif war.first_to_strike:
        summary = "The first to strike goes first"
        prompts = {each.pk: ATTACK for each in war.belligerents} | prompts
    else:
        summary = f"{war.belligerents[0].name} to attack"
        prompts = {war.belligerents[0].pk: ATTACK} | prompts
    deadline = war.answer_by or war.declared_at + DECLARATION_LIFE
    log.stand(war, Match.Status.PROPOSED, summary, deadline=deadline, prompts=prompts)
