"""Jimothy as the board sees it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.http import QueryDict
from django.template.loader import render_to_string

from accounts.models import User
from board import choices as common
from board.composer import Choice
from board.games import Overrule
from board.inbox import Task
from board.models import Match, Order, Post, Seat
from board.records import Json
from board.referee import Slip
from board.services import courtesies, log
from board.services.log import Submission
from board.services.prompts import Ask
from jimothy import choices, orders, sharing, waiting
from jimothy.models import Belligerent, War
from jimothy.rules import legality, levels
from jimothy.rules.record import RECORD, STATE
from jimothy.services import deadlines, declarations, overruling, practice, standing


class Jimothy:
    slug = "jimothy"
    model = War
    start_label = "Declare war"
    start_route = "jimothy:declare"
    health_name = "HP"
    prompts: Mapping[str, str] = standing.PROMPTS
    overrule: Overrule[War] = overruling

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
            context["barred"] = declarations.why_barred(match)
        return render_to_string("jimothy/_panel.html", context)

    def seats(self, match: War) -> list[Belligerent]:
        return match.belligerents

    def choices(self, match: War, player: User, data: QueryDict) -> list[Choice]:
        seats = [each for each in match.belligerents if each.player_id == player.pk]
        offered: list[Choice] = []
        for seat in sorted(seats, key=lambda seat: not seat.prompt):
            kinds = [*choices.for_seat(match, seat), *orders.for_seat(match, seat)]
            offered += [kind(match, seat, data) for kind in kinds]
            offered += choices.about_debts(match, seat, data)
        return [*offered, *common.for_seats(match, match.belligerents, seats, data)]

    def record(self, match: War) -> Json:
        return match.record() if match.opening else RECORD.dump(match.opening_now())

    def opening_state(self, match: War) -> Json:
        return STATE.dump(RECORD.load(match.opening).opening)

    def health(self, state: Json) -> dict[str, int]:
        return {army.name: army.hp for army in STATE.load(state).armies}

    def still_in(self, match: War) -> set[str]:
        return {army.name for army in match.position().still_in}

    def shared(self, post: Post) -> str:
        return sharing.for_the_message_board(post)

    def tasks(self, player: User) -> list[Task]:
        return waiting.level_choices(player)

    def asks(self, match: War) -> list[Ask]:
        return []  # a war asks nothing of anyone without a seat

    def yet_to_agree(self, seats: Sequence[Seat]) -> list[Seat]:
        return [seat for seat in seats if not seat.offers_draw]

    def vet(self, tasks: Sequence[Task]) -> Iterable[Task]:
        return waiting.vet(tasks)

    def describe_order(self, match: War, seat: Seat) -> str:
        return orders.describe(match, match.belligerent(seat.name))

    def before_order(self, order: Order) -> None:
        orders.prepare(order)

    def obey(self, order: Order, submission: Submission) -> None:
        orders.obey(order, submission)

    def why_no_rematch(self, match: War) -> str | None:
        """Whatever else bars a nation today may pass, and declaring says what it is."""
        own = match.belligerents[0]
        return None if own.sheet_url else f"{own.name} has been removed."

    def rematch(self, match: War, submission: Submission) -> Post:
        seat = submission.seat_among(match.belligerents)
        terms: dict[str, Any] = {
            "player": submission.player,
            "nation": seat.nation,
            "text": submission.text,
        }
        if match.practice:
            return practice.begin(**terms)
        others = [each for each in match.belligerents if each != seat]
        return declarations.declare(
            enemies=[each.nation for each in others if each.side != seat.side],
            allies=[each.nation for each in others if each.side == seat.side],
            enemy_sides=courtesies.enemy_sides(seat, others),
            as_a_request=True,
            **terms,
        )

    def leave(self, match: War, player: User) -> None:
        names = [each.name for each in match.belligerents if each.player_id == player.pk]
        if names and match.state is None:
            declarations.call_off(match, f"The player of {names[0]} has left the site")
        for name in names:
            if match.is_open and not match.position().army(name).out:
                log.append(match, Slip(headline=f"The player of {name} has left the site"))
                overruling.forfeit(match, name)

    def settle(self, match: War) -> None:
        deadlines.settle(match)
