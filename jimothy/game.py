"""Jimothy as the board sees it."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from typing import Any

from django.template.loader import render_to_string

from accounts.models import User
from board import access, markup
from board.addresses import address_of
from board.fights import games
from board.fights.games import Ending, Game, Task
from board.matchmaking import matchmakers
from board.models import Match, Post, Seat
from board.moderation import on_players
from board.records import Json
from board.threads import voices
from board.time import now
from jimothy import choices
from jimothy.models import (
    Belligerent,
    HouseRulesVersion,
    LevelChange,
    Nation,
    Region,
    StatBlockImport,
    War,
)
from jimothy.nationstates import names
from jimothy.rules import legality, levels, moves
from jimothy.rules.record import RECORD
from jimothy.rules.state import WarState
from jimothy.services import (
    deadlines,
    fighting,
    forces,
    ledger,
    matchmaking,
    orders,
    parts,  # noqa: F401 (registers them)
    penalties,
    practice,
    progress,
    proposing,
    rewards,
    sharing,
    waiting,
    words,  # noqa: F401 (registers them)
)
from jimothy.services.message_boards import following, in_play, repeats

ENDINGS: dict[Ending, Callable[..., moves.Move]] = {
    Ending.DRAW: moves.Peace,
    Ending.VOID: moves.Void,
    Ending.TIME_OUT: moves.Timeout,
}


class Jimothy(Game[War]):
    slug = "jimothy"
    model = War
    start_label = "Declare war"
    start_route = "jimothy:declare"
    clock_moves = ("clock",)
    forfeit_moves = ("timeout", "forfeit")
    health_name = "HP"
    prompts = progress.PROMPTS
    sheet_field = "nation"
    face = "flag"
    draw_name = "peace"
    when_called_off = "There is no war, and no level changes"
    jobs = (following.work,)

    choices = staticmethod(choices.for_player)
    step = staticmethod(fighting.step)
    unasked = staticmethod(fighting.unasked)
    on_rewind = staticmethod(fighting.on_rewind)
    on_start = staticmethod(fighting.on_start)
    progress = staticmethod(progress.progress)
    causes_of_tasks = staticmethod(lambda: (waiting.YET_TO_CHOOSE, in_play.YET_TO_CONFIRM))
    asks = staticmethod(in_play.asks)
    on_saved = staticmethod(in_play.on_saved)
    needs_this_site = staticmethod(in_play.needs_this_site)
    vet = staticmethod(waiting.vet)
    lapse = staticmethod(proposing.lapse)
    set_deadline = staticmethod(deadlines.set_deadline)
    resume = staticmethod(deadlines.resume)
    lock_sheets = staticmethod(ledger.lock_sheets)
    reward = staticmethod(rewards.reward)
    take_back_rewards = staticmethod(rewards.take_back)
    describe_order = staticmethod(orders.describe)
    example_turn = staticmethod(practice.example_turn)
    obey = staticmethod(orders.obey)
    shared = staticmethod(sharing.for_the_message_board)

    def panel(self, match: War) -> str:
        state = match.position()
        rows = [
            {
                "army": army,
                "seat": match.belligerent(army.name),
                "charge": min(army.charge, state.house_rules.special_wait),
                "on_winning": levels.on_winning(state, army),
                "on_losing": levels.on_losing(state, army),
            }
            for army in state.armies
        ]
        stalemate = not state.over and legality.stalemate(state)
        context = {"match": match, "state": state, "rows": rows, "stalemate": stalemate}
        if match.status == Match.Status.PROPOSED:
            context["barred"] = proposing.why_barred(match)
            context["forecast"] = matchmaking.of_a_war(match)
            context["harmless"] = matchmaking.harmless_in(match)
        if match.is_mirrored:
            context |= in_play.for_the_panel(match)
        return render_to_string("jimothy/_panel.html", context)

    def tasks(self, player: User) -> list[Task]:
        return [*waiting.level_choices(player), *in_play.confirmations(player)]

    def why_no_reopening(self, match: War) -> str | None:
        counted_since = match.is_mirrored and repeats.why_counted_twice(match.board_war)
        return counted_since or rewards.why_no_reopening(match)

    def ended_at(self, match: War) -> datetime:
        """A war from a message board counts in the season in which it was fought."""
        return (match.is_mirrored and match.state and match.position().moved_at) or now()

    def needs_confirming(self, match: War) -> bool:
        return fighting.needs_confirming(match, match.position())

    def seats(self, match: War) -> list[Belligerent]:
        return match.belligerents

    def record(self, match: War) -> Json:
        return match.record() if match.opening else RECORD.dump(match.opening_now())

    def opening_state(self, match: War) -> WarState:
        return RECORD.load(match.opening).opening

    def ending(self, ending: Ending, name: str = "") -> moves.Move:
        if ending is Ending.FORFEIT:
            return moves.Forfeit(at=now(), by=name)
        return ENDINGS[ending](at=now())

    def health(self, state: WarState) -> dict[str, int]:
        return {army.name: army.hp for army in state.armies}

    def health_correction(self, match: War, name: str, health: int) -> moves.Move:
        return moves.SetHp(at=now(), target=name, hp=health)

    def still_in(self, match: War) -> set[str]:
        return {army.name for army in match.position().still_in}

    def results(self, match: War) -> dict[str, Seat.Result] | None:
        """Practice has none, since a nation's wins and losses are counted from its seats."""
        state, names = match.position(), (each.name for each in match.belligerents)
        return Seat.results(() if match.practice else names, state.winners) if state.over else None

    def sheets(self, match: War) -> dict[str, object]:
        return {each.name: str(each.nation.stat_block) for each in match.belligerents}

    def has_to_look_up(self, match: War, name: str) -> bool:
        nation = match.belligerent(name).nation
        return forces.is_worth_a_look(nation) and fighting.is_on_turn(match, name)

    def look_up(self, match: War, name: str, *, moving: bool) -> None:
        if fighting.is_on_turn(match, name):
            forces.bring_up_to_date(match.belligerent(name).nation, match, attacking=moving)

    def why_no_rematch(self, match: War) -> str | None:
        """Whatever else bars a nation today may pass, and declaring says what it is."""
        own = match.belligerents[0]
        return None if own.sheet_url else f"{own.name} has been removed."

    def rematch(self, match: War, own: Any, enemies: Sequence[Any], /, **terms: Any) -> Post:
        if match.practice:
            return practice.begin(nation=own, **terms)
        return proposing.declare(
            nation=own, enemies=enemies, as_a_request=True, drops_stakes=bool(match.stakes), **terms
        )


def _page(route: str, name: str) -> str | None:
    return address_of(route, names.to_id(name)) if names.is_valid(name) else None


games.register(Jimothy())
matchmakers.register(matchmaking.ForNations())
voices.register(Nation, face=Jimothy.face)
access.register_public(HouseRulesVersion, LevelChange, Nation, Region)
access.register_for_moderators(StatBlockImport)
on_players.ended.connect(penalties.give_back)
on_players.resumed.connect(penalties.take_again)
markup.add_link_tag("nation", partial(_page, "jimothy:nation"))
markup.add_link_tag("region", partial(_page, "jimothy:region"))
