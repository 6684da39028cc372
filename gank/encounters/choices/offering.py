"""Which of a fighter's choices the composer offers, and in what order."""

from collections.abc import Iterator

from django.http import QueryDict

from board.fights.choice import Choice
from board.fights.common_choices import OTHER, OfferDraw, TakeBackDraw
from gank.encounters.choices import fighting as kinds
from gank.encounters.choices.fighting import FighterChoice
from gank.encounters.choices.stunts import ProposeStunt, WithdrawStunt
from gank.encounters.progress import TAKE_TURN, with_stunts
from gank.models import Combatant, Encounter
from gank.rules import clash, tactics

STAND_IN = "Play for an absent player"


def for_seat(encounter: Encounter, seat: Combatant, data: QueryDict) -> Iterator[Choice]:
    fight = encounter.position
    me = fight.fighter(seat.name)
    if me.out:
        return
    endings = (kind(encounter, seat, data) for kind in (kinds.End, kinds.CallDraw))
    yield from (ending for ending in endings if not ending.why_not)
    if seat in with_stunts(encounter):
        yield WithdrawStunt(encounter, seat, data)
    elif me.name in fight.asked:
        yield from _answers(encounter, seat, data)
    elif seat.task_code == TAKE_TURN:
        yield from _on_own_turn(encounter, seat, data)
    elif me.name not in fight.may_act:
        yield kinds.Simple(encounter, seat, data)
    if seat.keeps_passing:
        yield kinds.StopPassing(encounter, seat, data)
    if not me.arriving and not fight.waiting and _may_offer_a_draw(encounter, seat):
        yield (TakeBackDraw if seat.offers_draw else OfferDraw)(encounter, seat, data)
    yield kinds.Yield(encounter, seat, data)


def for_a_stand_in(encounter: Encounter, seat: Combatant, data: QueryDict) -> Iterator[Choice]:
    fight, offered = encounter.position, list[FighterChoice]()
    if seat.name in fight.asked:
        offered = _answers(encounter, seat, data)
    elif seat.task_code == TAKE_TURN:
        offered = _on_turn(encounter, seat, data)
    for choice in (each for each in offered if not each.why_not):
        choice.menu, choice.group, choice.label = STAND_IN, seat.name, f"{seat}: {choice.label}"
        yield choice


def _may_offer_a_draw(encounter: Encounter, seat: Combatant) -> bool:
    """A player offers one for all of their fighters. A narrator can end the fight instead."""
    if seat.offers_draw:
        return True
    still_in = {each.name for each in encounter.position.still_in if not each.arriving}
    own = [it for it in encounter.joined if it.player_id == seat.player_id and it.name in still_in]
    if seat != own[0] or any(each.offers_draw for each in own):
        return False
    is_offered = any(each.offers_draw for each in encounter.joined)
    return is_offered or not all(each.is_the_narrators for each in own)


def _answers(encounter: Encounter, seat: Combatant, data: QueryDict) -> list[FighterChoice]:
    me = encounter.position.fighter(seat.name)
    clashes = [each for each in encounter.position.pending if each.target == me.name]
    best, scores = clash.best_reaction(me, clashes[0]), {each.against for each in clashes}
    fitting = [each for each in me.character.reactions if each.ability in scores]
    fitting.sort(key=lambda each: each != best)
    first, *others = (kinds.React(encounter, seat, data, each) for each in fitting)
    return [first, kinds.Allow(encounter, seat, data), *others]


def _on_own_turn(encounter: Encounter, seat: Combatant, data: QueryDict) -> list[Choice]:
    """Add what only a fighter's own player can choose."""
    choices: list[Choice] = [*_on_turn(encounter, seat, data), kinds.Flee(encounter, seat, data)]
    if encounter.position.fighter(seat.name).exhausted and not seat.keeps_passing:
        choices.append(kinds.KeepPassing(encounter, seat, data))
    if not (encounter.practice or seat.is_the_narrators):
        stunt = ProposeStunt(encounter, seat, data)
        stunt.menu = "" if encounter.narrator_id and not stunt.why_not else OTHER
        best = [each for each in choices if not (each.menu or each.why_not)][:2]
        choices.insert(choices.index(best[-1]) + 1, stunt)
    return choices


def _on_turn(encounter: Encounter, seat: Combatant, data: QueryDict) -> list[FighterChoice]:
    me = encounter.position.fighter(seat.name)
    has_allies = bool(encounter.position.allies(me))
    attack, aim = kinds.Attack(encounter, seat, data), kinds.Aim(encounter, seat, data)
    escapes = [kinds.Escape(encounter, seat, data, state) for state in me.states if state.escape]
    usable = (it for it in me.character.listed_moves if has_allies or not it.guards)
    listed = [kinds.UseListed(encounter, seat, data, each) for each in usable]
    simple, pass_ = kinds.Simple(encounter, seat, data), kinds.Pass(encounter, seat, data)
    for choice in (*escapes, *listed):
        choice.menu = OTHER if choice.why_not else ""
    if attack.why_not:
        simple.menu, pass_.menu = OTHER if simple.why_not else "", ""
    worth = {each: _worth(each) for each in (attack, *listed) if not each.why_not}
    if not aim.why_not and not any(damage for damage, _ in worth.values()):
        aim.menu, worth[aim] = "", (0.5, False)
    best = sorted((attack, *listed, aim), key=lambda it: worth.get(it, (-1, False)), reverse=True)
    others = [kinds.Assist] * has_allies + [kinds.Challenge, kinds.Unopposed]
    return [*escapes, *best, *(kind(encounter, seat, data) for kind in others), simple, pass_]


def _worth(choice: FighterChoice) -> tuple[float, bool]:
    """A sort key: the Integrity that it takes or restores, then whether a state results."""
    move = choice.move(**choice.defaults)
    if choice.subject and choice.subject.restores:
        target = choice.known.fighter(choice.defaults["target"])
        is_in_need = 2 * target.integrity <= target.character.natural_integrity
        return choice.subject.restores * is_in_need, False
    damage, state = tactics.likely_result(choice.known, move)
    # Once it is picked, the preview is exact.
    if choice.data.get("choice") != choice.key and not choice.meets_the_hidden(move):
        choice.gist = ", ".join(filter(None, [f"{damage} damage" if damage else "", state]))
    return damage, bool(state)
