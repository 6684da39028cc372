"""Challenges in a scene. What one does to a sheet is a narrator's action, and can be undone."""

from collections.abc import Sequence

from django.db import transaction

from board import personas
from board.fights.choice import Submission
from board.models import Notification, Post
from board.referee import NotAllowed, Refusal, Slip, listed
from gank.campaigns import clashes, common, narrator_actions, scene_tasks, scenes
from gank.catalogue.entries import Catalogue
from gank.characters import services as characters
from gank.characters.sheets import STATE
from gank.models import Campaign, Character, LedgerLine, Scene, SceneChallenge
from gank.rules import scenes as rules
from gank.rules.actions import ASSIST
from gank.rules.scenes import CHALLENGE, Challenge
from gank.rules.stunts import Consequence


def announcement(facing: Sequence[Character], terms: Challenge) -> Slip:
    return Slip(
        headline=f"A challenge for {listed(map(str, facing))}: {terms}",
        lines=(f"On a success: {terms.success}", f"On a failure: {terms.failure}"),
    )


def set_challenge(submission: Submission, *, facing: Sequence[Character], terms: Challenge) -> Post:
    with scenes.narrated(submission) as scene:
        if not facing:
            raise Refusal("Tick who faces it.")
        facing = [scenes.bring_in(scene, each).character for each in facing]
        if busy := SceneChallenge.open_in(scene=scene).filter(character__in=facing).first():
            raise Refusal(f"{busy.character} has yet to face the last challenge.")
        scene.challenges.filter(character__in=facing).delete()
        post = scenes.narrate(scene, announcement(facing, terms), submission)
        for each in facing:
            if each.is_cast:
                raise Refusal("A challenge is for the party.")
            clashes.check_not_fighting(each)
            scene.challenges.create(character=each, terms=CHALLENGE.dump(terms))
            scenes.notify_player(each, post, f"{each} faces a challenge", Notification.Kind.TURN)
        return post


def preview(campaign: Campaign, challenge: SceneChallenge, *, sees_all: bool) -> Slip:
    terms, helpers = CHALLENGE.load(challenge.terms), challenge.assisted_by.count()
    sheet = clashes.rules_character(challenge.character, Catalogue(campaign))
    if terms.is_hidden and not sees_all:
        own = rules.own_sum(sheet, terms, helpers)
        return Slip(headline=f"{own}. You learn the result when you post")
    return rules.face(sheet, terms, helpers)[0]


@transaction.atomic
def face(submission: Submission, *, challenge: SceneChallenge) -> Post:
    """A narrator can do so for an absent player."""
    common.lock_campaign_of(submission)
    with scenes.entered(submission) as scene:
        challenge, campaign = _current(scene, challenge), scene.campaign
        character = challenge.character
        is_own = character.owner_id == submission.player.pk
        if not (is_own or campaign.is_narrated_by(submission.player)):
            raise NotAllowed(f"That is for the player of {character}, or a narrator.")
        sheet = clashes.rules_character(character, Catalogue(campaign))
        terms, helpers = CHALLENGE.load(challenge.terms), challenge.assisted_by.count()
        outcome, consequence = rules.face(sheet, terms, helpers)
        challenge.delete()
        persona = personas.key_of(character) if is_own else personas.NARRATOR

        def apply(locked: list[Character]) -> Slip:
            _write(campaign, locked[0], consequence, f"A challenge in “{scene}”: {consequence}")
            return outcome

        if consequence.kind in ("nothing", "leave"):
            post = common.say(scene.thread, outcome, submission, persona)
            scenes.notify_player(character, post, outcome.lead)
        else:
            post = narrator_actions.record(
                campaign, scene.thread, submission, [character], apply, persona=persona
            )
        if consequence.kind == "leave":
            scenes.take_out(scene, character)
        scene.tasks.filter(player=character.owner_id).delete()
        _hand_back(scene)
        return post


def _write(campaign: Campaign, character: Character, consequence: Consequence, why: str) -> None:
    fighter = rules.after(clashes.rules_character(character, Catalogue(campaign)), consequence)
    change = {"integrity": fighter.integrity - character.integrity}
    characters.write_to_ledger(character, LedgerLine(reason=why, numbers=change))
    character.states = [STATE.dump(state) for state in fighter.states]
    character.at_rest &= consequence.kind == "heal"


def assist(submission: Submission, *, challenge: SceneChallenge, helper: Character) -> Post:
    """A character assists one other at a time."""
    with scenes.entered(submission) as scene:
        challenge, helper = _current(scene, challenge), scenes.current(scene.campaign, helper)
        characters.check_plays(submission.player, helper)
        clashes.check_not_fighting(helper)
        if helper == challenge.character:
            raise Refusal("A character assists somebody else.")
        if SceneChallenge.open_in(scene=scene).filter(assisted_by=helper).exists():
            raise Refusal(f"{helper} is already assisting somebody.")
        scenes.bring_in(scene, helper)
        challenge.assisted_by.add(helper)
        slip = Slip(headline=f"{helper} assists {challenge.character}: +{ASSIST}")
        post = common.say(scene.thread, slip, submission, personas.key_of(helper))
        scenes.notify_player(challenge.character, post, slip.headline)
        return post


def withdraw(submission: Submission) -> Post:
    with scenes.narrated(submission) as scene:
        if not scene.challenges.all().delete()[0]:
            raise Refusal("Nobody is facing a challenge.")
        slip = common.Aside(headline="The challenge is withdrawn")
        return common.say(scene.thread, slip, submission)


def _current(scene: Scene, challenge: SceneChallenge) -> SceneChallenge:
    if (found := SceneChallenge.open_in(scene=scene).filter(pk=challenge.pk).first()) is None:
        raise Refusal("That challenge has already been faced, or withdrawn.")
    return found


def _hand_back(scene: Scene) -> None:
    if not SceneChallenge.open_in(scene=scene).exists():
        scene_tasks.return_to_narrator(scene)
