"""A fighter's choices. The rules decide which are enabled."""

from collections.abc import Callable, Iterator
from typing import Any, ClassVar

from django import forms
from django.http import QueryDict
from django.utils.text import slugify

from board.fights.choice import Choice, Submission
from board.fights.common_choices import OTHER, OfferDraw, TakeBackDraw
from board.models import Post
from board.referee import Slip, counted
from gank.characters.forms.fields import ModifiersField, describe_pairing
from gank.encounters import fighting
from gank.encounters.choices.base import EncounterChoice
from gank.models import Combatant, Encounter
from gank.rules import clash, legality, moves, tactics
from gank.rules.character import ABILITIES, Ability, ListedMove, Reaction, State
from gank.rules.fight import Fight
from gank.rules.fighter import Fighter
from gank.rules.options import helpful_modifiers


class FighterChoice(EncounterChoice):
    seat: Combatant

    def __init__(
        self, encounter: Encounter, seat: Combatant, data: QueryDict, subject: Any = None
    ) -> None:
        self.fight, self.subject = self.position(encounter, seat), subject
        self.me = self.fight.fighter(seat.name)
        variant = slugify(subject.name, allow_unicode=True) if subject else ""
        super().__init__(encounter, seat, data, variant)
        self.why_not = legality.why_not(self.fight, self.move(**self.defaults))

    def position(self, encounter: Encounter, seat: Combatant) -> Fight:
        return encounter.position

    @property
    def defaults(self) -> dict[str, Any]:
        return {name: field.initial for name, field in self.fields.items()}

    def move(self, **picked: Any) -> moves.PlayerMove:
        raise NotImplementedError

    def preview(self) -> Slip:
        return fighting.preview(self.encounter, self.move(**self.cleaned_data))[1]

    def play(self, submission: Submission) -> Post | str:
        return fighting.act(submission, self.move(**self.cleaned_data))

    def offer_targets(self, margin: Callable[[Fighter], int]) -> Fighter:
        """Offer opponents first, and among them any that can be beaten. Return the selected one."""
        others = [each for each in self.fight.still_in if each.name != self.me.name]
        others.sort(key=lambda each: (each.side == self.me.side, each.exhausted, margin(each) <= 0))
        options = {f.name: f.name + (" (ally)" if f.side == self.me.side else "") for f in others}
        self.fields["target"] = forms.ChoiceField()
        self.offer("target", options)
        picked = self.data.get(self.add_prefix("target"))
        return self.fight.fighter(picked) if picked in options else others[0]

    def margin(self, target: Fighter, with_: Ability, against: Ability) -> int:
        using = helpful_modifiers(self.me)
        return clash.between(self.me, target, with_, against, using, deals_damage=True).margin

    def offer_modifiers(self, *abilities: Ability) -> tuple[str, ...]:
        """Offer the optional modifiers, and return those selected."""
        field = ModifiersField(self.me, abilities)
        if not field.choices:
            return ()
        self.fields["using"] = field
        return tuple(field.initial if self.is_untouched else self["using"].data)


class Attack(FighterChoice):
    action, label = "attack", "Attack"
    kind: ClassVar[type[moves.Attack | moves.HarmlessClash]] = moves.Attack

    def prepare(self) -> None:
        pairings = clash.pairings(self.fight.free_pairing)
        target = self.offer_targets(lambda it: max(self.margin(it, *pair) for pair in pairings))
        self.fields["scores"] = forms.ChoiceField(label="With")
        using = self.offer_modifiers(*ABILITIES)
        clashes = {
            f"{ours}:{theirs}": clash.between(
                self.me, target, ours, theirs, using, deals_damage=self.kind is moves.Attack
            )
            for ours, theirs in pairings
        }
        best = max(clashes, key=lambda pair: clashes[pair].margin)
        self.offer("scores", {pair: _in_brief(each) for pair, each in clashes.items()}, best)

    def move(self, **picked: Any) -> moves.PlayerMove:
        with_, against = picked["scores"].split(":")
        return self.kind(
            by=self.me.name,
            target=picked["target"],
            with_=with_,
            against=against,
            using=tuple(picked.get("using", ())),
        )


def _in_brief(it: clash.Clash) -> str:
    """Summarise a clash for an option's label."""
    scores = describe_pairing(it.with_, it.against)
    if it.deals_damage:
        return f"{scores}: {it.result.damage or 'no'} damage"
    return f"{scores}: {'succeeds' if it.result.clash_over else 'fails'}"


class Challenge(Attack):
    action, label, menu = "clash", "Clash without damage", OTHER
    hint = "To shove, trick or outstare. The story says what success means."
    kind = moves.HarmlessClash


class UseListed(FighterChoice):
    action = "listed"
    subject: ListedMove

    def prepare(self) -> None:
        self.label, self.hint = self.subject.name, self.subject.effect
        with_, against, bonus = self.subject.with_, self.subject.against, self.subject.bonus
        if with_ and against:
            self.offer_targets(lambda it: self.margin(it, with_, against) + bonus)
            self.offer_modifiers(with_)

    def move(self, **picked: Any) -> moves.PlayerMove:
        using = tuple(picked.get("using", ()))
        return moves.Listed(
            by=self.me.name, move=self.subject.name, target=picked.get("target"), using=using
        )


class Escape(FighterChoice):
    action = "escape"
    subject: State

    def prepare(self) -> None:
        assert self.subject.escape
        self.label = f"Escape being {self.subject.name}"
        self.offer_modifiers(self.subject.escape)

    def move(self, **picked: Any) -> moves.PlayerMove:
        using = tuple(picked.get("using", ()))
        return moves.Escape(by=self.me.name, name=self.subject.name, using=using)


class React(FighterChoice):
    action = "react"
    subject: Reaction

    def prepare(self) -> None:
        cost = self.subject.skill_cost
        price = f"{counted(cost, 'Skill Point')} and " if cost else ""
        self.label = self.subject.name
        gain = f"+{self.subject.amount} {self.subject.ability.title()}"
        self.hint = f"{gain} against this clash. Costs {price}your next move."

    def move(self, **picked: Any) -> moves.PlayerMove:
        return moves.React(by=self.me.name, reaction=self.subject.name)


class Plain(FighterChoice):
    """A move with nothing to pick."""

    kind: ClassVar[Any]

    def move(self, **picked: Any) -> moves.PlayerMove:
        move: moves.PlayerMove = self.kind(by=self.me.name)
        return move


class Allow(Plain):
    action, label, kind = "allow", "Allow it", moves.Allow


class Unopposed(Plain):
    action, label, kind, menu = "move", "Move Action", moves.Unopposed, OTHER
    hint = "Uses your turn to run, climb or fetch: anything that challenges nobody."


class Simple(Plain):
    action, label, kind, menu = "simple", "Simple Action", moves.Simple, OTHER

    def prepare(self) -> None:
        out_of_turn = (
            " It uses your turn."
            if self.fight.turn == self.me.name
            else " It uses up your Reaction."
        )
        self.hint = f"A gesture, a noise, a word.{out_of_turn}"


class Pass(Plain):
    action, label, kind, menu = "pass", "Pass", moves.Pass, OTHER


class End(Plain):
    action, label, kind = "end", "Claim the victory", moves.End
    hint = "Every opponent is Exhausted. Stop here, or go on to Absolution."


class CallDraw(Plain):
    action, label, kind = "call_draw", "Call it a draw", moves.Draw
    hint = "Everyone is Exhausted."


class Yield(Plain):
    action, label, kind, menu = "yield", "Yield", moves.Yield, OTHER
    hint = "You are out of the fight."


def choices(encounter: Encounter, seat: Combatant, data: QueryDict) -> Iterator[Choice]:
    fight = encounter.position
    me = fight.fighter(seat.name)
    if me.out:
        return
    endings = (kind(encounter, seat, data) for kind in (End, CallDraw))
    yield from (ending for ending in endings if not ending.why_not)
    if fight.waiting and fight.waiting_for == me.name:
        best = clash.best_reaction(me, fight.waiting)
        fitting = [each for each in me.character.reactions if each.ability == fight.waiting.against]
        yield from (React(encounter, seat, data, each) for each in fitting if each == best)
        yield Allow(encounter, seat, data)
        yield from (React(encounter, seat, data, each) for each in fitting if each != best)
    elif fight.to_act == me.name:
        yield from _on_turn(encounter, seat, data)
    else:
        yield Simple(encounter, seat, data)
    if not me.arriving and not fight.waiting and _may_offer_a_draw(encounter, seat):
        yield (TakeBackDraw if seat.offers_draw else OfferDraw)(encounter, seat, data)
    yield Yield(encounter, seat, data)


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


def _on_turn(encounter: Encounter, seat: Combatant, data: QueryDict) -> list[Choice]:
    me = encounter.position.fighter(seat.name)
    attack = Attack(encounter, seat, data)
    escapes = [Escape(encounter, seat, data, state) for state in me.states if state.escape]
    listed = [UseListed(encounter, seat, data, each) for each in me.character.listed_moves]
    simple, pass_ = Simple(encounter, seat, data), Pass(encounter, seat, data)
    for choice in (*escapes, *listed):
        choice.menu = OTHER if choice.why_not else ""
    if attack.why_not:
        simple.menu, pass_.menu = OTHER if simple.why_not else "", ""
    rest = [Challenge(encounter, seat, data), Unopposed(encounter, seat, data)]
    return [*escapes, *_best_first([attack, *listed]), *rest, simple, pass_]


def _best_first(choices: list[FighterChoice]) -> list[FighterChoice]:
    """Sort by damage, then by whether a state results. A tie keeps the free Attack first."""
    results = {}
    for choice in (each for each in choices if not each.why_not):
        damage, state = tactics.likely_result(choice.fight, choice.move(**choice.defaults))
        results[choice] = damage, bool(state)
        if choice.data.get("choice") != choice.key:  # once it is picked, the preview is exact
            choice.gist = ", ".join(filter(None, [f"{damage} damage" if damage else "", state]))
    return sorted(choices, key=lambda each: results.get(each, (-1, False)), reverse=True)
