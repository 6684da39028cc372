"""Where a war has got to, and what it asks of whom."""

from board.fights.interfaces import Progress
from board.referee import listed
from jimothy.models import War
from jimothy.rules.readings import Kind

ATTACK, ACKNOWLEDGE, ANSWER = "attack", "acknowledge", "declaration"
STAKES, HONOUR, CONFIRM = "stakes", "honour", "confirm"
COPY = "copy"
PROMPTS = {
    ATTACK: "Attack",
    ACKNOWLEDGE: "Acknowledge the war",
    ANSWER: "Answer the declaration",
    STAKES: "Answer the stakes",
    HONOUR: "Honour the stakes",
    CONFIRM: "Say if the stakes are honoured",
    COPY: "Copy your attack to the message board",
}


def progress(war: War) -> Progress:
    if war.state is None:
        return _before_the_start(war)
    state = war.position()
    if state.turn:
        prompts = {} if _is_catching_up(war) else {war.belligerent(state.turn).pk: ATTACK}
        return Progress(f"{state.turn} to attack", prompts)
    summary = f"Victory for {listed(state.winners)}" if state.winners else "Ended in peace"
    return Progress(summary + ", provisionally" * war.is_provisional, _about_debts(war))


def _is_catching_up(war: War) -> bool:
    """Nobody is asked for an attack that they may already have posted on the message board."""
    return (
        war.is_mirrored and war.board_war.posts.filter(is_judged=False, kind=Kind.ATTACK).exists()
    )


def _about_debts(war: War) -> dict[int, str]:
    prompts = {each.pk: HONOUR for each in war.debtors if each.debt_awaits != each.Awaits.WINNER}
    if any(each.debt_awaits != each.Awaits.DEBTOR for each in war.debtors):
        winners = (each for each in war.belligerents if each.result == each.Result.WON)
        prompts |= {each.pk: CONFIRM for each in winners}
    return prompts


def _before_the_start(war: War) -> Progress:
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
    return Progress(summary, prompts)
