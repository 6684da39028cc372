"""Clashes in a scene. They do no damage, and one between players needs the target's consent."""

from dataclasses import dataclass
from typing import Any

from accounts.models import User
from board import personas
from board.fights.choice import Submission
from board.fights.sheets import locked
from board.models import Notification, Post
from board.referee import NotAllowed, Refusal, Slip
from gank.campaigns import common, scenes
from gank.catalogue.entries import Catalogue
from gank.characters import services as characters
from gank.characters import sheets
from gank.models import Campaign, Character, LedgerLine, Scene, WaitingClash
from gank.rules import character as rules
from gank.rules import moves
from gank.rules import scenes as scene_rules
from gank.rules.clash import Clash, best_reaction, useful_reactions
from gank.rules.fighter import Fighter


@dataclass(frozen=True)
class PendingClash:
    """A clash computed from the two current sheets, before any Reaction."""

    clash: Clash
    target: Character
    defender: Fighter
    hidden: tuple[str, ...]  # those of the two whose numbers players do not see

    @property
    def reactions(self) -> list[rules.Reaction]:
        return useful_reactions(self.defender, self.clash)

    @property
    def standing_reaction(self) -> rules.Reaction | None:
        is_wanted = self.target.standing_answer == Character.Answer.BEST or self.target.is_cast
        return best_reaction(self.defender, self.clash) if is_wanted else None

    @property
    def asks_to_react(self) -> bool:
        is_asked = self.target.standing_answer == Character.Answer.ASK and not self.target.is_cast
        return is_asked and bool(self.reactions)


def check_not_fighting(character: Character) -> None:
    if seat := character.running_seat():
        raise Refusal(f"{character} is in the middle of “{seat.fight}”.")


def rules_character(character: Character, catalogue: Catalogue) -> rules.Character:
    check_not_fighting(character)
    if character.has_absolution:
        raise Refusal(f"{character} has reached Absolution, and must rest first.")
    return sheets.as_it_stands(character, catalogue)


def prepare(
    campaign: Campaign, actor: Character, target: Character, move: dict[str, Any]
) -> PendingClash:
    """`move` has the two scores, `with_` and `against`, and the modifiers that it is `using`."""
    actor, target = (scenes.current(campaign, each) for each in (actor, target))
    catalogue = Catalogue(campaign)
    ours, theirs = rules_character(actor, catalogue), rules_character(target, catalogue)
    played = moves.HarmlessClash(
        by=ours.name,
        target=theirs.name,
        with_=move["with_"],
        against=move["against"],
        using=tuple(move["using"]),
    )
    clash = scene_rules.clash(ours, theirs, played, free_pairing=campaign.free_pairing)
    hidden = tuple(each.name for each in (actor, target) if each.has_hidden_numbers)
    return PendingClash(clash, target, Fighter.entering(theirs), hidden)


def needs_consent(campaign: Campaign, player: User, target: Character) -> bool:
    return not (target.is_cast or target.owner_id == player.pk or campaign.is_narrated_by(player))


def opening_slip(pending: PendingClash, *, needs_consent: bool) -> Slip:
    """Return the clash's result, or an announcement if it must wait for an answer."""
    clash = pending.clash
    if not (needs_consent or pending.asks_to_react):
        return scene_rules.outcome(clash, pending.standing_reaction, pending.hidden)
    scores = f"{clash.with_.title()} against {clash.against.title()}"
    awaited = "a yes from their player or a narrator" if needs_consent else "their Reaction"
    headline = f"{clash.actor} challenges {clash.target}, {scores}"
    return common.Aside(headline=f"{headline}, and waits for {awaited}")


def blind_slip(pending: PendingClash) -> Slip:
    """Return what a player is shown beforehand, when the other side's numbers are hidden."""
    return Slip(
        headline=f"{pending.clash.sums(pending.hidden)}. You learn the result when you post"
    )


def challenge(
    submission: Submission, *, actor: Character, target: Character, move: dict[str, Any]
) -> Post:
    with scenes.entered(submission) as scene:
        player, campaign = submission.player, scene.campaign
        actor, target = (scenes.current(campaign, each) for each in (actor, target))
        characters.check_plays(player, actor)
        if target.is_unseen and not campaign.is_narrated_by(player):
            raise NotAllowed("Pick somebody who has appeared.")
        if waiting := scene.clashes.filter(actor=actor).first():
            raise Refusal(f"{actor} is still waiting for the answer of {waiting.target}.")
        for each in (actor, target):
            scenes.bring_in(scene, each)
        pending, asks = (
            prepare(campaign, actor, target, move),
            needs_consent(campaign, player, target),
        )
        slip = opening_slip(pending, needs_consent=asks)
        post = scenes.narrate(scene, slip, submission, personas.key_of(actor))
        if asks or pending.asks_to_react:
            clash = scene.clashes.create(actor=actor, target=target, move=move, may_be_refused=asks)
            scenes.notify_player(target, post, str(clash), Notification.Kind.TURN)
        else:
            _pay(pending.target, pending.standing_reaction)
            scenes.notify_player(target, post, slip.lead)
        return post


def answer_slip(pending: PendingClash, reaction: str) -> Slip:
    return scene_rules.outcome(pending.clash, _chosen(pending, reaction), pending.hidden)


def allow(submission: Submission, *, clash: WaitingClash, reaction: str = "") -> Post:
    """Allow the clash. A narrator can do so for a player, but only the player picks a Reaction."""
    with scenes.entered(submission) as scene:
        persona = _answer(scene, submission, clash)
        pending = prepare(scene.campaign, clash.actor, clash.target, clash.move)
        if reaction and clash.target.owner_id != submission.player.pk:
            raise NotAllowed(f"Only the player of {clash.target} picks the Reaction.")
        slip = answer_slip(pending, reaction)
        post = scenes.narrate(scene, slip, submission, persona)
        _pay(pending.target, _chosen(pending, reaction))
        for each in (clash.actor, clash.target):
            scenes.notify_player(each, post, slip.lead)
        return post


def refuse(submission: Submission, *, clash: WaitingClash) -> Post:
    with scenes.entered(submission) as scene:
        if not (clash.may_be_refused or scene.campaign.is_narrated_by(submission.player)):
            raise NotAllowed("A narrator's clash needs no yes.")
        persona = _answer(scene, submission, clash)
        slip = Slip(headline=f"There is no clash between {clash.actor} and {clash.target}")
        post = scenes.narrate(scene, slip, submission, persona)
        scenes.notify_player(clash.actor, post, slip.headline)
        return post


def withdraw(submission: Submission, *, clash: WaitingClash) -> Post:
    with scenes.entered(submission) as scene:
        characters.check_plays(submission.player, clash.actor)
        _settle(scene, clash)
        slip = Slip(headline=f"{clash.actor} lets the matter drop")
        return common.say(scene.thread, slip, submission, personas.key_of(clash.actor))


def _answer(scene: Scene, submission: Submission, clash: WaitingClash) -> str:
    """Check who is answering, delete the waiting clash, and return the persona to post as."""
    is_target = clash.target.owner_id == submission.player.pk
    if not (is_target or scene.campaign.is_narrated_by(submission.player)):
        raise NotAllowed(f"That is for the player of {clash.target}, or a narrator.")
    _settle(scene, clash)
    return personas.key_of(clash.target) if is_target else personas.NARRATOR


def _settle(scene: Scene, clash: WaitingClash) -> None:
    if not scene.clashes.filter(pk=clash.pk).delete()[0]:
        raise Refusal("That clash has already been settled.")


def _chosen(pending: PendingClash, name: str) -> rules.Reaction | None:
    if not name:
        return pending.standing_reaction
    for reaction in pending.reactions:
        if reaction.name == name:
            return reaction
    raise Refusal(f"{pending.target} has no Reaction called {name} that would help.")


def _pay(character: Character, reaction: rules.Reaction | None) -> None:
    """Charge for the Reaction. A cast member that does not recur pays nothing."""
    if reaction and reaction.skill_cost and not character.fights_as_copies:
        with locked(character) as character:
            if character.skill_points < reaction.skill_cost:
                raise Refusal(f"{character} can no longer pay for {reaction.name}.")
            cost = {"skill_points": -reaction.skill_cost}
            line = LedgerLine(reason=f"Reacted with {reaction.name} in a scene", numbers=cost)
            characters.write_to_ledger(character, line)
            character.at_rest = False
