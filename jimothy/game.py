"""Jimothy as the board sees it."""

from django.http import QueryDict
from django.template.loader import render_to_string

from accounts.models import User
from board.composer import Choice
from board.games import Overrule
from board.models import Post
from board.records import Json
from jimothy import choices, sharing
from jimothy.models import War
from jimothy.rules import legality, levels
from jimothy.rules.record import RECORD, STATE
from jimothy.services import deadlines, overruling


class Jimothy:
    slug = "jimothy"
    model = War
    start_label = "Declare war"
    start_route = "jimothy:declare"
    health_name = "HP"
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
        return render_to_string("jimothy/_panel.html", context)

    def choices(self, match: War, player: User, data: QueryDict) -> list[Choice]:
        seats = [each for each in match.belligerents if each.player_id == player.pk]
        return [
            offer(match, seat, data)
            for seat in sorted(seats, key=lambda seat: not seat.prompt)
            for offer in choices.for_seat(match, seat)
        ]

    def record(self, match: War) -> Json:
        return match.record() if match.opening else RECORD.dump(match.opening_now())

    def opening_state(self, match: War) -> Json:
        return STATE.dump(RECORD.load(match.opening).opening)

    def health(self, state: Json) -> dict[str, int]:
        return {army.name: army.hp for army in STATE.load(state).armies}

    def shared(self, post: Post) -> str:
        return sharing.for_the_message_board(post)

    def settle(self, match: War) -> None:
        deadlines.settle(match)
