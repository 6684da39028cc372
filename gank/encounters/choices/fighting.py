"""A fighter's choices. The rules decide which are enabled."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any, ClassVar

from django import forms
from django.http import QueryDict
from django.utils.text import slugify

from board.fights.choice import Submission
from board.fights.common_choices import OTHER
from board.models import Post
from board.referee import Slip, counted, figure
from gank.characters.forms.fields import ModifiersField, describe_pairing
from gank.encounters import fighting
from gank.encounters.choices.base import EncounterChoice
from gank.models import Combatant, Encounter
from gank.rules import clash, legality, moves
from gank.rules.actions import AIM, ASSIST, best_pursuer
from gank.rules.character import ABILITIES, Ability, ListedMove, Reaction, State
from gank.rules.fight import Fight
from gank.rules.fighter import Fighter
from gank.rules.options import as_players_know, helpful_modifiers


def describe_fighter(fighter: Fighter, seen_by: Fighter, hidden: Collection[str]) -> str:
    """Name a fighter in a list of targets."""
    health = f"{figure(fighter.integrity)}/{fighter.character.natural_integrity}"
    is_ally = fighter.side == seen_by.side and fighter.name != seen_by.name
    shown = fighter.condition if fighter.name in hidden else health
    return f"{fighter.name} ({'ally, ' * is_ally}{shown})"


class FighterChoice(EncounterChoice):
    seat: Combatant

    def __init__(
        self, encounter: Encounter, seat: Combatant, data: QueryDict, subject: Any = None
    ) -> None:
        self.fight, self.subject = self.position(encounter, seat), subject
        self.me = self.fight.fighter(seat.name)
        # What the composer works its advice out from. It must give no hidden number away.
        self.hidden = () if seat.is_the_narrators else self.fight.hidden
        self.known = as_players_know(self.fight) if self.hidden else self.fight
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
        move = self.move(**self.cleaned_data)
        return self.blind_preview(move) or fighting.preview(self.encounter, move)[1]

    def blind_preview(self, move: moves.PlayerMove) -> Slip | None:
        """Return only the player's own sum, if the result depends on hidden numbers."""
        listed = self.subject if isinstance(self.subject, ListedMove) else None
        ability = listed.with_ if listed else getattr(move, "with_", None)
        if not (ability and self.meets_the_hidden(move)):
            return None
        legality.check(self.fight, move)
        own = clash.offence(self.me, ability, getattr(move, "using", ()))
        own = own.plus(listed.name, listed.bonus) if listed else own
        return Slip(headline=f"{own}. You learn the result when you post")

    def meets_the_hidden(self, move: moves.PlayerMove) -> bool:
        names = {getattr(move, "target", None), *getattr(move, "more_targets", ())}
        return any(
            name in names or isinstance(move, moves.Flee) or self.fight.fighter(name).guarding
            for name in self.hidden
        )

    def describe(self, fighter: Fighter) -> str:
        return describe_fighter(self.fight.fighter(fighter.name), self.me, self.hidden)

    def play(self, submission: Submission) -> Post | str:
        return fighting.act(submission, self.move(**self.cleaned_data))

    def offer_targets(self, margin: Callable[[Fighter], int]) -> Fighter:
        """Offer opponents first, and among them any that can be beaten. Return the selected one."""
        others = [each for each in self.known.still_in if each.name != self.me.name]
        others.sort(key=lambda each: (each.side == self.me.side, each.exhausted, margin(each) <= 0))
        options = {each.name: self.describe(each) for each in others}
        self.fields["target"] = forms.ChoiceField()
        self.offer("target", options)
        picked = self.data.get(self.add_prefix("target"))
        return self.known.fighter(picked) if picked in options else others[0]

    def offer_allies(self, *, with_self: bool) -> None:
        """Offer the worst hurt first."""
        able = [*self.known.allies(self.me), *[self.me] * with_self]
        able.sort(key=lambda each: each.integrity - each.character.natural_integrity)
        self.fields["target"] = forms.ChoiceField(label="For")
        self.offer("target", {each.name: self.describe(each) for each in able})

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
        is_blind = target.name in self.hidden
        self.offer("scores", {pair: _in_brief(it, is_blind) for pair, it in clashes.items()}, best)

    def move(self, **picked: Any) -> moves.PlayerMove:
        with_, against = picked["scores"].split(":")
        return self.kind(
            by=self.me.name,
            target=picked["target"],
            with_=with_,
            against=against,
            using=tuple(picked.get("using", ())),
        )


def _in_brief(it: clash.Clash, is_blind: bool) -> str:
    """Summarise a clash for an option's label."""
    scores = describe_pairing(it.with_, it.against)
    if is_blind:
        return f"{scores}: you have {it.offence.total}"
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
            if self.subject.targets > 1:
                self._offer_more_targets()
        elif self.subject.is_for_an_ally:
            self.offer_allies(with_self=not self.subject.guards)

    def _offer_more_targets(self) -> None:
        first, opponents = self.fields["target"].initial, self.known.opponents(self.me)
        names = [each.name for each in sorted(opponents, key=lambda each: each.exhausted)]
        if len(names) > 1:
            self.fields["also"] = forms.MultipleChoiceField(
                label=f"And up to {self.subject.targets - 1} more",
                choices={name: name for name in names},
                initial=[name for name in names if name != first][: self.subject.targets - 1],
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )

    def move(self, **picked: Any) -> moves.PlayerMove:
        target = picked.get("target")
        return moves.Listed(
            by=self.me.name,
            move=self.subject.name,
            target=target,
            more_targets=tuple(name for name in picked.get("also", ()) if name != target),
            using=tuple(picked.get("using", ())),
        )


class Aim(FighterChoice):
    action, label, menu = "aim", "Aim", OTHER
    hint = f"Takes this turn. Adds {AIM} to your next clash."

    def move(self, **picked: Any) -> moves.PlayerMove:
        return moves.Assist(by=self.me.name, target=picked.get("target"))


class Assist(Aim):
    action, label = "assist", "Assist"
    hint = f"Takes this turn. Adds {ASSIST} to an ally’s next clash."

    def prepare(self) -> None:
        self.offer_allies(with_self=False)


class Flee(FighterChoice):
    action, label, menu = "flee", "Flee", OTHER
    hint = "A clash against the best opponent in that score. If you get away, you do not win."

    def prepare(self) -> None:
        def margin(score: Ability) -> int:
            return self.margin(best_pursuer(self.known, self.me, score), score, score)

        self.fields["score"] = forms.ChoiceField(label="With")
        self.offer("score", {it: it.title() for it in ABILITIES}, max(ABILITIES, key=margin))

    def move(self, **picked: Any) -> moves.PlayerMove:
        return moves.Flee(by=self.me.name, with_=picked["score"], using=helpful_modifiers(self.me))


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
        mine = [it for it in self.fight.pending if it.target == self.me.name]
        fitting = [it for it in mine if it.against == self.subject.ability]
        if len(mine) > 1:
            fitting.sort(key=lambda it: it.answered(self.subject).harm[0] - it.harm[0])
            self.fields["against"] = forms.ChoiceField(label="Against")
            self.offer("against", {it.actor: it.actor for it in fitting})

    def move(self, **picked: Any) -> moves.PlayerMove:
        return moves.React(by=self.me.name, reaction=self.subject.name, actor=picked.get("against"))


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


class KeepPassing(Plain):
    action, label, kind = "keep_passing", "Pass from now on", moves.Pass
    hint = "Until you are no longer Exhausted. Nobody then waits for you."

    def play(self, submission: Submission) -> Post | str:
        return fighting.keep_passing(submission)


class StopPassing(EncounterChoice):
    action, label, menu, goes_stale = "stop_passing", "Take my turns again", OTHER, False
    service = partial(fighting.keep_passing, passes=False)


class End(Plain):
    action, label, kind = "end", "Claim the victory", moves.End
    hint = "Every opponent is Exhausted. Stop here, or go on to Absolution."


class CallDraw(Plain):
    action, label, kind = "call_draw", "Call it a draw", moves.Draw
    hint = "Everyone is Exhausted."


class Yield(Plain):
    action, label, kind, menu = "yield", "Yield", moves.Yield, OTHER
    hint = "You are out of the fight."
