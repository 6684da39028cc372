"""One post for all of a player's fighters who may act."""

from collections.abc import Iterator, Sequence

from django import forms
from django.http import QueryDict

from board.fights.choice import Submission
from board.models import Post
from board.referee import Slip
from gank.encounters import fighting
from gank.encounters.choices.base import EncounterChoice
from gank.encounters.choices.fighting import describe_fighter
from gank.models import Combatant, Encounter
from gank.rules import engine, legality, moves, tactics
from gank.rules.character import ABILITIES
from gank.rules.fight import Fight
from gank.rules.fighter import Fighter
from gank.rules.options import as_players_know, helpful_modifiers

Options = dict[str, tuple[str, moves.PlayerMove]]  # a label and a move, by key


class MoveTogether(EncounterChoice):
    action = "together"

    def __init__(self, encounter: Encounter, seats: Sequence[Combatant], data: QueryDict) -> None:
        self.seats = seats
        self.label = "Move both" if len(seats) == 2 else f"Move all {len(seats)}"
        self.hidden = () if seats[0].is_the_narrators else encounter.position.hidden
        super().__init__(encounter, None, data)

    def prepare(self) -> None:
        """Each fighter is offered the best move that is left after those above it."""
        start = self.encounter.position
        fight = start = as_players_know(start) if self.hidden else start
        self.options: dict[str, Options] = {}
        for seat in self.seats:
            me = start.fighter(seat.name)
            options = dict(self._options(start, me))
            for turn in range(1 + (me.character.second_move and not me.made)):
                name, best = f"{seat.pk}-{turn}", None
                if me.name in fight.ready:
                    best = tactics.best_move(fight, 1, me.name)
                    fight = engine.apply(fight, best)[0]
                self.options[name] = options
                self.fields[name] = forms.ChoiceField(label="and then" if turn else me.name)
                labels = {key: label for key, (label, _) in options.items()}
                self.offer(name, labels, _key(best) if best and _key(best) in options else "pass")

    def _options(
        self, fight: Fight, me: Fighter
    ) -> Iterator[tuple[str, tuple[str, moves.PlayerMove]]]:
        for label, move in _possible(fight, me):
            if legality.why_not(fight, move) is None:
                if (name := getattr(move, "target", None)) is not None:
                    target = self.encounter.position.fighter(name)
                    label += f": {describe_fighter(target, me, self.hidden)}"
                yield _key(move), (label, move)

    @property
    def picked(self) -> tuple[moves.PlayerMove, ...]:
        """Leave out a move whose turn is over by then, as a second Move Action can be."""
        fight, played = self.encounter.position, []
        for name, options in self.options.items():
            move = options[self.cleaned_data[name]][1]
            if move.by in fight.ready and not _has_moved_on(fight, self.encounter.position):
                fight = engine.apply(fight, move)[0]
                played.append(move)
        return tuple(played)

    def preview(self) -> Slip:
        if self.hidden:
            return Slip(headline="You learn the results when you post")
        return fighting.preview(self.encounter, self.picked)[1]

    def play(self, submission: Submission) -> Post:
        return fighting.act_together(submission, self.picked)


def _has_moved_on(fight: Fight, start: Fight) -> bool:
    return fight.rotation != start.rotation or not set(fight.may_act) <= set(start.may_act)


def _key(move: moves.PlayerMove) -> str:
    parts = (getattr(move, name, None) for name in ("type", "move", "name", "target"))
    return ":".join(filter(None, parts))


def _possible(fight: Fight, me: Fighter) -> Iterator[tuple[str, moves.PlayerMove]]:
    by, using = me.name, helpful_modifiers(me)
    opponents = sorted(fight.opponents(me), key=lambda each: each.exhausted)
    for target in opponents:
        yield "Attack", tactics.best_attack(fight, me, target)
    for listed in me.character.listed_moves:
        allies = [me, *fight.allies(me)] if listed.is_for_an_ally else [None]
        for one in opponents if listed.with_ else allies:
            more = [it.name for it in opponents if it != one][: listed.targets - 1]
            move = moves.Listed(
                by=by,
                move=listed.name,
                target=one.name if one else None,
                more_targets=tuple(more),
                using=using,
            )
            yield listed.name, move
    for state in me.states:
        yield f"Escape being {state.name}", moves.Escape(by=by, name=state.name, using=using)
    yield "Aim", moves.Assist(by=by)
    for ally in fight.allies(me):
        yield "Assist", moves.Assist(by=by, target=ally.name)
    yield "Flee", moves.Flee(by=by, with_=max(ABILITIES, key=me.character.score), using=using)
    yield "Claim the victory", moves.End(by=by)
    yield "Yield", moves.Yield(by=by)
    may_move = legality.why_not(fight, moves.Unopposed(by=by)) is None
    yield "Pass" if may_move else "Pass (no Move Action)", moves.Pass(by=by)
