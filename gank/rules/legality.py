"""Which moves a fight allows, and why not."""

from dataclasses import replace

from board.records import MOST_FIGHTERS
from board.referee import Refusal, counted, why_refused
from board.referee import listed as in_words
from gank.rules import moves
from gank.rules.character import Allows, ListedMove, Reaction
from gank.rules.clash import Clash, available_reactions
from gank.rules.fight import Fight
from gank.rules.fighter import Fighter, MoveAction


def check(fight: Fight, move: moves.Move) -> None:
    """Raise a Refusal unless the move is legal."""
    if isinstance(move, moves.Void):
        return
    if fight.over:
        raise Refusal("The fight is over.")
    match move:
        case moves.Timeout():
            pass  # a record has no times, so the site alone knows when one has run out
        case moves.Join():
            _check_join(fight, move)
        case moves.Yield(by=name) | moves.Remove(target=name):
            _not_out(fight, name)
        case moves.React() | moves.Allow():
            _check_answer(fight, move)
        case moves.Victory():
            _check_side(fight, move.side)
        case moves.Simple() if move.by not in fight.may_act:
            _check_extra_action(fight, _still_in(fight, move.by))
        case _:
            _check_none_waits(fight, move)
            _check_between_clashes(fight, move)


def why_not(fight: Fight, move: moves.Move) -> str | None:
    return why_refused(check, fight, move)


def listed_move(fighter: Fighter, name: str) -> ListedMove:
    for listed in fighter.character.listed_moves:
        if listed.name == name:
            return listed
    raise Refusal(f"{fighter.name} has no move called {name}.")


def answered_clash(fight: Fight, move: moves.React) -> Clash:
    for clash in fight.pending:
        if clash.target == move.by and move.actor in (None, clash.actor):
            return clash
    raise Refusal(f"No clash of {move.actor} is waiting for the answer of {move.by}.")


def chosen_reaction(fight: Fight, move: moves.React) -> Reaction:
    clash = answered_clash(fight, move)
    for reaction in available_reactions(fight.fighter(move.by), clash):
        if reaction.name == move.reaction:
            return reaction
    raise Refusal(
        f"{move.by} has no Reaction called {move.reaction} "
        f"for {clash.against.title()} that can be paid for."
    )


def move_action(fighter: Fighter, move: moves.AnyMoveAction) -> MoveAction:
    if isinstance(move, moves.Listed):
        return MoveAction(move.move, listed_move(fighter, move.move).damage)
    return MoveAction(move.type, isinstance(move, moves.Attack))


def _check_side(fight: Fight, side: int) -> None:
    if not replace(fight, winning_side=side).winners:
        raise Refusal(f"Nobody is on side {side}.")


def _check_none_waits(fight: Fight, move: moves.Move) -> None:
    """By sides, the others on the actor's side take their turns while its clash waits."""
    is_a_turn = isinstance(move, moves.AnyMoveAction | moves.Simple | moves.Pass)
    if fight.pending and not (is_a_turn and getattr(move, "by", "") in fight.ready):
        raise Refusal(f"A clash is waiting for the answer of {in_words(fight.asked)}.")


def _check_between_clashes(fight: Fight, move: moves.Move) -> None:
    if isinstance(move, moves.AnyMoveAction):
        _check_move_action(fight, _on_turn(fight, move.by), move)
    elif isinstance(move, moves.Narration):
        _check_narration(_still_in(fight, move.target), move)
    elif isinstance(move, moves.Pass):
        _on_turn(fight, move.by)
    elif isinstance(move, moves.Simple):
        _needs(_on_turn(fight, move.by), "simple")
        if fight.fighter(move.by).made:
            raise Refusal(f"{move.by} has made a Move Action, and can only make another or pass.")
    elif isinstance(move, moves.End):
        fighter = _still_in(fight, move.by)
        _needs(fighter, "all")
        if not all(opponent.exhausted for opponent in fight.opponents(fighter)):
            raise Refusal("A victory can be claimed only when every opponent is Exhausted.")
    elif isinstance(move, moves.Draw) and move.by:
        _still_in(fight, move.by)
        if not all(fighter.exhausted for fighter in fight.still_in):
            raise Refusal("A draw needs everyone's agreement, unless all are Exhausted.")


def _check_move_action(fight: Fight, actor: Fighter, move: moves.AnyMoveAction) -> None:
    # The state that is being escaped cannot forbid the escape.
    _needs(actor.without_state(move.name) if isinstance(move, moves.Escape) else actor, "all")
    if actor.owes_turn:
        raise Refusal(f"{actor.name} made a Reaction, and has no Move Action this turn.")
    action = move_action(actor, move)
    if any(made == action or (made.is_attack and action.is_attack) for made in actor.made):
        raise Refusal("The two Move Actions of a turn must differ, and only one may be an attack.")
    if isinstance(move, moves.Assist):
        _check_assist(fight, actor, move)
    if isinstance(move, moves.Unopposed | moves.Assist):
        return
    _check_modifiers(actor, move.using)
    if isinstance(move, moves.Listed):
        _check_listed(fight, actor, move)
    elif isinstance(move, moves.Escape):
        if not ((state := actor.held(move.name)) and state.escape):
            raise Refusal(f"{actor.name} is in no state called {move.name} that can be escaped.")
    elif isinstance(move, moves.FreeForm):
        _check_free_form(fight, actor, move)


def _check_modifiers(actor: Fighter, using: tuple[str, ...]) -> None:
    for name in using:
        if all(modifier.name != name for modifier in actor.all_modifiers):
            raise Refusal(f"{actor.name} has no modifier called {name}.")


def _check_assist(fight: Fight, actor: Fighter, move: moves.Assist) -> None:
    if actor.made:
        raise Refusal("Aim and Assist take a whole turn.")
    if move.target:
        _check_ally(fight, actor, move.target, may_be_self=False)


def _check_ally(fight: Fight, actor: Fighter, name: str | None, *, may_be_self: bool) -> None:
    allies = [each.name for each in fight.allies(actor)]
    if name not in allies and not (may_be_self and name == actor.name):
        raise Refusal(f"That is for {f'{actor.name} or ' * may_be_self}an ally in the fight.")


def _check_free_form(fight: Fight, actor: Fighter, move: moves.FreeForm) -> None:
    _check_target(fight, actor, move.target)
    if move.with_ != move.against and not fight.free_pairing:
        raise Refusal("In this encounter a clash is like against like, such as Body against Body.")


def _check_listed(fight: Fight, actor: Fighter, move: moves.Listed) -> None:
    listed = listed_move(actor, move.move)
    if listed.skill_cost > actor.skill_points:
        raise Refusal(
            f"{listed.name} costs {counted(listed.skill_cost, 'Skill Point')}, "
            f"and {actor.name} has {actor.skill_points}."
        )
    if listed.requires and not actor.held(listed.requires):
        raise Refusal(f"{listed.name} can be made only while {listed.requires}.")
    if listed.name in actor.used_up:
        raise Refusal(f"{listed.name} has been used up.")
    targets = (move.target, *move.more_targets)
    if len(targets) > (listed.targets if listed.with_ else 1) or len(set(targets)) < len(targets):
        raise Refusal(f"{listed.name} takes up to {counted(listed.targets, 'different target')}.")
    if listed.with_:
        for target in targets:
            _check_target(fight, actor, target)
    elif listed.is_for_an_ally:
        _check_ally(fight, actor, move.target, may_be_self=not listed.guards)
    elif move.target:
        raise Refusal(f"{listed.name} challenges nobody, so it takes no target.")


def _check_target(fight: Fight, actor: Fighter, target: str | None) -> None:
    if target is None or target == actor.name:
        raise Refusal("A clash needs somebody else as its target.")
    _still_in(fight, target)


def _check_answer(fight: Fight, move: moves.React | moves.Allow) -> None:
    if move.by not in fight.asked:
        raise Refusal(f"No clash is waiting for the answer of {move.by}.")
    if isinstance(move, moves.React):
        chosen_reaction(fight, move)


def _check_extra_action(fight: Fight, fighter: Fighter) -> None:
    _needs(fighter, "simple")
    if fighter.name in fight.asked:
        raise Refusal(f"{fighter.name} must first answer the clash.")
    if fighter.extra_action_used:
        raise Refusal(f"{fighter.name} has had the extra action of this Rotation.")


def _check_narration(target: Fighter, move: moves.Narration) -> None:
    if isinstance(move, moves.LeaveState) and not target.held(move.name):
        raise Refusal(f"{target.name} is not {move.name}.")
    if isinstance(move, moves.LiftModifier) and move.name not in [m.name for m in target.modifiers]:
        raise Refusal(f"{target.name} has no modifier called {move.name}.")


def _check_join(fight: Fight, move: moves.Join) -> None:
    if len(fight.fighters) >= MOST_FIGHTERS:
        raise Refusal(f"A fight has at most {MOST_FIGHTERS} fighters.")
    if any(fighter.name == move.character.name for fighter in fight.fighters):
        raise Refusal(f"Somebody called {move.character.name} is already in this fight.")


def _needs(fighter: Fighter, allowed: Allows) -> None:
    if (state := fighter.strictest_state) and state.allows != allowed:
        limit = "no actions" if state.allows == "none" else "Simple Actions only"
        raise Refusal(f"{fighter.name} is {state.name}, which allows {limit}.")


def _on_turn(fight: Fight, name: str) -> Fighter:
    fighter = _still_in(fight, name)
    if name not in fight.may_act:
        raise Refusal(f"It is the turn of {in_words(fight.may_act)}, not of {name}.")
    return fighter


def _still_in(fight: Fight, name: str) -> Fighter:
    fighter = _not_out(fight, name)
    if fighter.arriving:
        raise Refusal(f"{name} enters the fight when this Rotation ends.")
    return fighter


def _not_out(fight: Fight, name: str) -> Fighter:
    fighter = fight.fighter(name)
    if fighter.out:
        raise Refusal(f"{name} is out of the fight.")
    return fighter
