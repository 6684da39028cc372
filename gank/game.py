"""Registers Gank with the board."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Q
from django.template.loader import render_to_string

import gank.moderation.redaction
import gank.moderation.snapshots  # noqa: F401 (both register themselves)
from accounts.models import User
from board import access, personas
from board.fights import games, interfaces
from board.fights.choice import Submission
from board.fights.interfaces import Ending, Example, Task
from board.matchmaking import matchmakers
from board.models import Fight, Order, Post, Seat, Thread
from board.records import Json
from board.referee import figure
from gank import composer
from gank.campaigns import choices as campaign_choices
from gank.campaigns import fights, scenes, spam
from gank.campaigns import tasks as campaign_tasks
from gank.characters import sheets, tasks
from gank.encounters import fighting, matchmaking, practice, progress, proposing, rewards
from gank.models import (
    Alteration,
    Campaign,
    Character,
    Combatant,
    Encounter,
    Feat,
    Handout,
    LedgerLine,
    Proposal,
    Scene,
    SceneChallenge,
    Swag,
)
from gank.rules import moves
from gank.rules.fight import Fight as Position
from gank.rules.options import deadlocked
from gank.rules.record import MOVE, RECORD

ENDINGS: dict[Ending, moves.Move] = {
    Ending.DRAW: moves.Draw(),
    Ending.VOID: moves.Void(),
    Ending.TIME_OUT: moves.Timeout(),
}


class Rules(interfaces.Rules[Encounter]):
    forfeit_moves = ("timeout", "remove")
    step = staticmethod(fighting.step)
    referee_move = staticmethod(fighting.referee_move)
    release = staticmethod(proposing.release)
    draws_by_player = True

    def opening_state(self, fight: Encounter) -> Position:
        return RECORD.load(fight.opening).opening

    def ending(self, ending: Ending, name: str = "") -> moves.Move:
        if ending is Ending.FORFEIT:
            return moves.Remove(target=name)
        return ENDINGS[ending]

    def still_in(self, fight: Encounter) -> set[str]:
        return {fighter.name for fighter in fight.position.still_in}

    def results(self, fight: Encounter) -> dict[str, Seat.Result] | None:
        names = (each.name for each in fight.position.fighters if not each.arriving)
        return Seat.results(names, fight.position.winners) if fight.position.over else None

    def seats(self, fight: Encounter) -> list[Combatant]:
        return fight.combatants


class Effects(interfaces.Effects[Encounter]):
    lock_sheets = staticmethod(rewards.lock_sheets)
    on_saved = staticmethod(fights.post_result_in_scene)
    reward = staticmethod(rewards.reward)
    take_back_rewards = staticmethod(rewards.take_back)
    on_rewind = staticmethod(proposing.on_rewind)
    why_no_reopening = staticmethod(rewards.why_no_reopening)

    def on_start(self, fight: Encounter) -> None:
        proposing.leave_rest(fight, fight.joined)


class Clock(interfaces.Clock[Encounter]):
    resume = staticmethod(fighting.resume)


class Tasks(interfaces.Tasks[Encounter]):
    labels = progress.TASK_LABELS
    asks = staticmethod(progress.asks_of_the_host)
    progress = staticmethod(progress.progress)

    def outside_fights(self, player: User) -> list[Task]:
        return [*tasks.on_sheets(player), *campaign_tasks.on_player(player)]


class Pages(interfaces.Pages[Encounter]):
    choices = staticmethod(composer.for_player)

    def panel(self, fight: Encounter) -> str:
        context: dict[str, object] = {"fight": fight, "gathering": fight.combatants}
        if fight.state:
            position = fight.position
            names = dict.fromkeys([*position.order, *(each.name for each in position.fighters)])
            context |= {
                "position": position,
                "rows": [(position.fighter(name), fight.combatant(name)) for name in names],
                "waits_for_a_stunt": fight.is_open and progress.with_stunts(fight),
                "gathering": [it for it in fight.combatants if it.task_code and not it.accepted],
                "deadlocked": not position.hidden and deadlocked(position),
            }
        elif fight.is_open:
            context["forecast"] = matchmaking.forecast_of(fight)
        context["no_record"] = bool(fight.hidden_names) or not _has_sides(fight)
        return render_to_string("gank/encounters/_panel.html", context)

    def health(self, state: Position) -> dict[str, int]:
        return {fighter.name: fighter.integrity for fighter in state.fighters}

    def hidden_from(self, fight: Encounter, reader: access.Reader) -> tuple[str, ...]:
        hidden = fight.hidden_names
        return () if hidden and reader and fight.thread.forum.is_narrated_by(reader) else hidden

    def private_notes(self, fight: Encounter, player: User) -> list[str]:
        if not fight.state or self.hidden_from(fight, player):
            return []
        hidden = (it for it in fight.position.still_in if it.name in fight.hidden_names)
        return [
            f"{it.name}: Integrity {figure(it.integrity)}/{it.character.natural_integrity}, "
            f"Mind {it.character.mind}, Body {it.character.body}, Soul {it.character.soul}, "
            f"Skill Points {it.skill_points}"
            for it in hidden
        ]

    def record(self, fight: Encounter) -> Json | None:
        if fight.opening:
            return fight.record()
        if _has_sides(fight):
            return RECORD.dump(proposing.opening_of(fight, fight.combatants))
        return None

    def persona_without_a_seat(self, fight: Encounter, player: User) -> str:
        return personas.NARRATOR if fight.is_narrated_by(player) else ""

    def example_turn(self) -> Example:
        return practice.example_turn()


class Campaigns(interfaces.Campaigns):
    choices = staticmethod(campaign_choices.choices)

    def panel(self, thread: Thread) -> str:
        scene = Scene.objects.filter(pk=thread.pk).first()
        if scene is None:
            return ""
        present = scene.scene_characters.filter(character__in=Character.objects.in_play())
        context = {
            "thread": thread,
            "scene_characters": present.select_related("character"),
            "tasks": scene.tasks.select_related("player"),
            "clashes": scene.clashes.select_related("actor", "target"),
            "challenges": SceneChallenge.open_in(scene=scene),
            "fights": Thread.objects.filter(
                fight__encounter__opened_by__thread=thread, fight__status__in=Fight.OPEN
            ),
        }
        return render_to_string("gank/campaigns/_scene.html", context)


class Orders(interfaces.Orders[Encounter]):
    def obey(self, order: Order, submission: Submission) -> None:
        move = MOVE.load(order.move)
        assert isinstance(move, moves.PlayerMove)
        fighting.act(submission, move)


class Rematches(interfaces.Rematches[Encounter]):
    def is_offered(self, fight: Encounter) -> bool:
        return not fight.campaign_id

    def why_not(self, fight: Encounter) -> str | None:
        if fight.campaign_id:
            return "In a campaign, a narrator starts each fight from a scene."
        for seat in () if fight.practice else fight.joined:
            if seat.character is None:
                return "Creatures last for one encounter. A narrator can open another."
            if not seat.character.is_active:
                return f"{seat.name} is {seat.character.status}, and plays no more."
        return None

    def start(self, fight: Encounter, own: Any, enemies: Sequence[Any], /, **terms: Any) -> Post:
        if fight.practice:
            return practice.begin(character=own, **terms)
        terms |= {name: getattr(fight, name) for name in ("lasting", "free_pairing", "turn_hours")}
        narrate = fight.is_narrated_by(terms["player"])
        return proposing.open_encounter(character=own, opponents=enemies, narrate=narrate, **terms)


class Moderation(interfaces.Moderation[Encounter]):
    health_correction = staticmethod(fighting.health_correction)
    describe_published = staticmethod(spam.describe)
    take_down = staticmethod(spam.take_down)
    put_back = staticmethod(spam.put_back)
    on_void = staticmethod(rewards.take_back_gifts)

    def describe_sheets(self, fight: Encounter) -> dict[str, object]:
        characters = (seat.character for seat in fight.joined if seat.character and fight.lasting)
        return {f"Sheet of {character}": sheets.summary(character) for character in characters}


def _has_sides(encounter: Encounter) -> bool:
    sides = {each.side for each in encounter.combatants}
    return bool(encounter.opening) or (encounter.is_open and len(sides) > 1)


games.register(
    games.Game(
        slug="gank",
        model=Encounter,
        start_label="Open an encounter",
        start_route="gank:open",
        health_name="Integrity",
        sheet_field="character",
        rules=Rules(),
        effects=Effects(),
        clock=Clock(),
        tasks=Tasks(),
        pages=Pages(),
        campaigns=Campaigns(),
        orders=Orders(),
        rematches=Rematches(),
        moderation=Moderation(),
    )
)
matchmakers.register(matchmaking.ForCharacters())
personas.register(Character, avatar="portrait", status=Character.Status.ACTIVE, campaign=None)
personas.register_in_forums(Character, scenes.personas_of, scenes.on_talk)

access.register(Campaign, "pk")
access.register(Character, "campaign", for_narrators=Q(is_unseen=True))
access.register_hidden(Character, Q(status=Character.Status.REMOVED))
access.register(Handout, "campaign", for_narrators=Q(is_shown=False))
for held in (Swag, Feat, Alteration, LedgerLine, Proposal):
    access.register(held, "character__campaign", for_narrators=Q(character__is_unseen=True))
