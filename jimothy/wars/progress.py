"""A war's summary line and the task of each seat."""

from board.fights.interfaces import Progress
from board.referee import listed
from jimothy.models import War
from jimothy.rules.readings import Kind

ATTACK, ACKNOWLEDGE, ANSWER = "attack", "acknowledge", "declaration"
STAKES, HONOUR, CONFIRM = "stakes", "honour", "confirm"
COPY = "copy"
TASK_LABELS = {
    ATTACK: "Attack",
    ACKNOWLEDGE: "Acknowledge the war",
    ANSWER: "Answer the declaration",
    STAKES: "Answer the stakes",
    HONOUR: "Honour the stakes",
    CONFIRM: "Say if the agreed stakes were paid",
    COPY: "Copy your attack to the message board",
}


def progress(war: War) -> Progress:
    if war.state is None:
        return _before_the_start(war)
    state = war.position()
    if state.turn:
        tasks = {} if _is_catching_up(war) else {war.belligerent(state.turn).pk: ATTACK}
        return Progress(f"{state.turn} to attack", tasks)
    summary = f"Victory for {listed(state.winners)}" if state.winners else "Ended in peace"
    return Progress(summary + ", provisionally" * war.is_provisional, _about_debts(war))


def _is_catching_up(war: War) -> bool:
    """Whether RMB attacks are waiting to be played. If so, nobody is asked to attack."""
    return war.is_mirrored and war.rmb_war.posts.filter(is_judged=False, kind=Kind.ATTACK).exists()


def _about_debts(war: War) -> dict[int, str]:
    tasks = {each.pk: HONOUR for each in war.debtors if each.debt_awaits != each.Awaits.WINNER}
    if any(each.debt_awaits != each.Awaits.DEBTOR for each in war.debtors):
        winners = (each for each in war.belligerents if each.result == each.Result.WON)
        tasks |= {each.pk: CONFIRM for each in winners}
    return tasks


def _before_the_start(war: War) -> Progress:
    tasks = {each.pk: STAKES for each in war.belligerents if war.stakes and not each.agrees_stakes}
    if unanswered := [each for each in war.belligerents if not each.accepted]:
        verb = "acknowledge" if war.compulsory else "answer"
        summary = f"Waiting for {listed(each.name for each in unanswered)} to {verb}"
        task = ACKNOWLEDGE if war.compulsory else ANSWER
        tasks |= {each.pk: task for each in unanswered}
    elif war.first_to_strike:
        summary = "Either side may attack first"
        tasks = {each.pk: ATTACK for each in war.belligerents} | tasks
    else:
        summary = f"{war.belligerents[0].name} to attack"
        tasks = {war.belligerents[0].pk: ATTACK} | tasks
    return Progress(summary, tasks)
