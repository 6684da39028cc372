"""Registers Jimothy with the board, through the interfaces in `board.fights.interfaces`."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from typing import Any

from django.db.models import Q
from django.template.loader import render_to_string
from django.urls import reverse

import jimothy.moderation.redaction
import jimothy.moderation.snapshots  # noqa: F401 (both register themselves)
from accounts.models import User
from board import access, markup, personas
from board.fights import games, interfaces
from board.fights.interfaces import Ending, Task
from board.matchmaking import matchmakers
from board.models import Fight, Post, Seat
from board.records import Json
from board.time import now
from jimothy import models
from jimothy.embeds import stat_block
from jimothy.models import Belligerent, Nation, War
from jimothy.moderation import spam
from jimothy.nations import ledger, penalties
from jimothy.nations.services import is_linked
from jimothy.nationstates import names
from jimothy.news import discord as weekly_news
from jimothy.rmb import duplicates, following, mirrored_wars
from jimothy.rules import legality, levels, moves
from jimothy.rules.record import RECORD
from jimothy.rules.state import WarState
from jimothy.wars import (
    choices,
    deadlines,
    fighting,
    forces,
    matchmaking,
    orders,
    practice,
    progress,
    proposing,
    rewards,
    tasks,
)

ENDINGS: dict[Ending, Callable[..., moves.Move]] = {
    Ending.DRAW: moves.Peace,
    Ending.VOID: moves.Void,
    Ending.TIME_OUT: moves.Timeout,
}


class Rules(interfaces.Rules[War]):
    clock_moves = ("clock",)
    forfeit_moves = ("timeout", "forfeit")
    step = staticmethod(fighting.step)
    referee_move = staticmethod(fighting.referee_move)

    def opening_state(self, fight: War) -> WarState:
        return RECORD.load(fight.opening).opening

    def ending(self, ending: Ending, name: str = "") -> moves.Move:
        if ending is Ending.FORFEIT:
            return moves.Forfeit(at=now(), by=name)
        return ENDINGS[ending](at=now())

    def still_in(self, fight: War) -> set[str]:
        return {army.name for army in fight.position().still_in}

    def results(self, fight: War) -> dict[str, Seat.Result] | None:
        """A practice war has no results, because wins and losses are counted from seats."""
        state, names = fight.position(), (each.name for each in fight.belligerents)
        return Seat.results(() if fight.practice else names, state.winners) if state.over else None

    def seats(self, fight: War) -> list[Belligerent]:
        return fight.belligerents


class Effects(interfaces.Effects[War]):
    lock_sheets = staticmethod(ledger.lock_sheets)
    on_start = staticmethod(fighting.on_start)
    on_saved = staticmethod(mirrored_wars.on_saved)
    reward = staticmethod(rewards.reward)
    take_back_rewards = staticmethod(rewards.take_back)
    on_rewind = staticmethod(fighting.on_rewind)

    def needs_confirming(self, fight: War) -> bool:
        return fighting.needs_confirming(fight, fight.position())

    def why_no_reopening(self, fight: War) -> str | None:
        counted_since = fight.is_mirrored and duplicates.why_counted_twice(fight.rmb_war)
        return counted_since or rewards.why_no_reopening(fight)


class Clock(interfaces.Clock[War]):
    set_deadline = staticmethod(deadlines.set_deadline)
    resume = staticmethod(deadlines.resume)
    lapse = staticmethod(proposing.lapse)
    needs_this_site = staticmethod(mirrored_wars.needs_this_site)

    def ended_at(self, fight: War) -> datetime:
        """A war from an RMB counts in the season in which it was fought."""
        return (fight.is_mirrored and fight.state and fight.position().moved_at) or now()


class Tasks(interfaces.Tasks[War]):
    labels = progress.TASK_LABELS
    progress = staticmethod(progress.progress)
    asks = staticmethod(mirrored_wars.asks)
    barred_tasks = staticmethod(tasks.barred_tasks)

    def outside_fights(self, player: User) -> list[Task]:
        return [*tasks.level_choices(player), *mirrored_wars.confirmations(player)]


class Pages(interfaces.Pages[War]):
    choices = staticmethod(choices.for_player)
    example_turn = staticmethod(practice.example_turn)
    shared = staticmethod(stat_block.for_rmb)

    def preload(self, fight: War) -> None:
        """Nations change with no post. Once a war has started, most pages need one at most."""
        if fight.state:
            fight.load_seats_without_nations()

    def panel(self, fight: War) -> str:
        state = fight.position()
        rows = [
            {
                "army": army,
                "seat": fight.belligerent(army.name),
                "charge": min(army.charge, state.house_rules.special_wait),
                "on_winning": levels.on_winning(state, army),
                "on_losing": levels.on_losing(state, army),
            }
            for army in state.armies
        ]
        stalemate = not state.over and legality.stalemate(state)
        context = {"fight": fight, "state": state, "rows": rows, "stalemate": stalemate}
        if fight.status == Fight.Status.PROPOSED:
            context["barred"] = proposing.why_barred(fight)
            context["forecast"] = matchmaking.of_a_war(fight)
            context["harmless"] = matchmaking.harmless_in(fight)
        if fight.is_mirrored:
            context |= mirrored_wars.for_the_panel(fight)
        return render_to_string("jimothy/wars/_panel.html", context)

    def health(self, state: WarState) -> dict[str, int]:
        return {army.name: army.hp for army in state.armies}

    def record(self, fight: War) -> Json:
        return fight.record() if fight.opening else RECORD.dump(fight.opening_now())


class Orders(interfaces.Orders[War]):
    describe = staticmethod(orders.describe)
    obey = staticmethod(orders.obey)

    def has_to_look_up(self, fight: War, name: str) -> bool:
        return fighting.is_on_turn(fight, name) and is_linked(fight.belligerent(name).nation)

    def look_up(self, fight: War, name: str, *, moving: bool) -> None:
        if fighting.is_on_turn(fight, name):
            fight.load_nations([seat := fight.belligerent(name)])
            forces.bring_up_to_date(seat.nation, fight, attacking=moving)


class Rematches(interfaces.Rematches[War]):
    def why_not(self, fight: War) -> str | None:
        """Checks only what is permanent. Declaring the rematch reports any other obstacle."""
        real = fight.belligerents[:1] if fight.practice else fight.belligerents
        return next((f"{it.name} has been removed." for it in real if not it.sheet_url), None)

    def start(self, fight: War, own: Any, enemies: Sequence[Any], /, **terms: Any) -> Post:
        if fight.practice:
            return practice.begin(nation=own, **terms)
        return proposing.declare(
            nation=own, enemies=enemies, as_a_request=True, drops_stakes=bool(fight.stakes), **terms
        )


class Moderation(interfaces.Moderation[War]):
    describe_published = staticmethod(spam.describe)
    take_down = staticmethod(spam.take_down)
    put_back = staticmethod(spam.put_back)
    punishment_ended = staticmethod(penalties.give_back)
    punishment_resumed = staticmethod(penalties.take_again)

    def health_correction(self, fight: War, name: str, health: int) -> moves.Move:
        return moves.SetHp(at=now(), target=name, hp=health)

    def describe_sheets(self, fight: War) -> dict[str, object]:
        return {each.name: str(each.nation.stat_block) for each in fight.belligerents}


def _page(route: str, name: str) -> str | None:
    return reverse(route, args=[names.to_id(name)]) if names.is_valid(name) else None


games.register(
    games.Game(
        slug="jimothy",
        model=War,
        start_label="Declare war",
        start_route="jimothy:declare",
        health_name="HP",
        sheet_field="nation",
        avatar="flag",
        only_seats_have_choices=True,
        draw_name="peace",
        when_called_off="There is no war, and no level changes",
        jobs=[following.work, weekly_news.send_if_due],
        rules=Rules(),
        effects=Effects(),
        clock=Clock(),
        tasks=Tasks(),
        pages=Pages(),
        orders=Orders(),
        rematches=Rematches(),
        moderation=Moderation(),
    )
)
matchmakers.register(matchmaking.ForNations())
personas.register(Nation, avatar="flag")
access.register_public(models.HouseRulesVersion, models.LevelChange, Nation, models.Region)
access.register_hidden(Nation, Q(is_removed=True))
access.register_for_moderators(models.Claim, models.StatBlockImport)
markup.add_link_tag("nation", partial(_page, "jimothy:nation"))
markup.add_link_tag("region", partial(_page, "jimothy:region"))
