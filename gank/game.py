"""Gank as the board sees it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db.models import DateTimeField, Q
from django.http import QueryDict
from django.template.loader import render_to_string
from django.urls import reverse

from accounts.models import User
from board.composer import Choice
from board.games import Overrule
from board.inbox import Task
from board.models import Order, Post, Seat
from board.prepared import Blank, Prepared
from board.records import Json
from board.services import courtesies
from board.services.log import Submission
from board.services.prompts import Ask
from board.time import now
from gank import choices
from gank.models import Alteration, Character, Combatant, Encounter, Feat
from gank.rules import moves
from gank.rules.options import deadlocked
from gank.rules.record import FIGHT, MOVE, RECORD
from gank.services import fighting, gathering, overruling, practice, standing
from gank.services.standing import INVITATION_LIFE

OF_THE_LIVING = Q(character__status=Character.Status.ACTIVE)
OWN = Q(character__owner=Blank("player"))
COLUMNS = ("character", "character__name", "status")
POINTS = Feat.objects.filter(
    OWN, OF_THE_LIVING, status=Feat.Status.EARNED, earned_at__lte=Blank("now", DateTimeField())
)
SCARS = Alteration.objects.filter(
    OWN | Q(encounter__narrator=Blank("player")), OF_THE_LIVING, status=Alteration.Status.UNWRITTEN
)
ON_SHEETS = Prepared(
    lambda: (
        POINTS.order_by()
        .values_list(*COLUMNS)
        .union(SCARS.order_by().values_list(*COLUMNS), all=True)
    )
)


class Gank:
    slug = "gank"
    model = Encounter
    start_label = "Open an encounter"
    start_route = "gank:open"
    health_name = "Integrity"
    prompts: Mapping[str, str] = standing.PROMPTS
    overrule: Overrule[Encounter] = overruling

    def panel(self, match: Encounter) -> str:
        context: dict[str, object] = {"match": match, "gathering": match.combatants}
        if match.state:
            fight = match.fight
            names = dict.fromkeys([*fight.order, *(each.name for each in fight.fighters)])
            context |= {
                "fight": fight,
                "rows": [(fight.fighter(name), match.combatant(name)) for name in names],
                "gathering": [
                    each for each in match.combatants if each.prompt and not each.accepted
                ],
                "deadlocked": deadlocked(fight),
            }
        return render_to_string("gank/_panel.html", context | {"no_record": not _has_sides(match)})

    def seats(self, match: Encounter) -> list[Combatant]:
        return match.combatants

    def choices(self, match: Encounter, player: User, data: QueryDict) -> list[Choice]:
        return choices.for_player(match, player, data)

    def record(self, match: Encounter) -> Json | None:
        if match.opening:
            return match.record()
        if _has_sides(match):
            return RECORD.dump(gathering.opening_of(match, match.combatants))
        return None

    def opening_state(self, match: Encounter) -> Json:
        return FIGHT.dump(RECORD.load(match.opening).opening)

    def health(self, state: Json) -> dict[str, int]:
        return {fighter.name: fighter.integrity for fighter in FIGHT.load(state).fighters}

    def still_in(self, match: Encounter) -> set[str]:
        return {fighter.name for fighter in match.fight.still_in}

    def shared(self, post: Post) -> str:
        return ""  # no turn of Gank has a `share` label

    def tasks(self, player: User) -> list[Task]:
        return [
            Task(
                game=self.slug,
                title=name,
                who="On its sheet",
                prompt="Place a point" if status == Feat.Status.EARNED else "Write the alteration",
                url=reverse("gank:sheet", args=[pk]),
            )
            for pk, name, status in ON_SHEETS(player=player.pk, now=now())
        ]

    def asks(self, match: Encounter) -> Iterable[Ask]:
        return standing.asks_of_the_host(match)

    def yet_to_agree(self, seats: Sequence[Seat]) -> list[Seat]:
        """A player speaks for all of their fighters."""
        agreed = {seat.player_id for seat in seats if seat.offers_draw}
        return [seat for seat in seats if seat.player_id not in agreed]

    def vet(self, tasks: Sequence[Task]) -> Iterable[Task]:
        return tasks  # an invitation that cannot be accepted can still be declined

    def describe_order(self, match: Encounter, seat: Seat) -> str:
        return seat.order.summary

    def before_order(self, order: Order) -> None:
        """Gank needs nothing from any other site."""

    def obey(self, order: Order, submission: Submission) -> None:
        move = MOVE.load(order.move)
        assert isinstance(move, moves.PlayerMove)
        fighting.act(submission, move)

    def why_no_rematch(self, match: Encounter) -> str | None:
        for seat in () if match.practice else match.joined:
            if seat.character is None:
                return "Creatures last for one encounter. A narrator can open another."
            if not seat.character.is_active:
                return f"{seat.name} is {seat.character.status}, and plays no more."
        return None

    def rematch(self, match: Encounter, submission: Submission) -> Post:
        seat = submission.seat_among(match.joined)
        terms: dict[str, Any] = {
            "player": submission.player,
            "character": seat.character,
            "text": submission.text,
        }
        if match.practice:
            return practice.begin(**terms)
        others = [(s.character, s.side) for s in match.joined if s.character and s != seat]
        return gathering.open_encounter(
            opponents=[character for character, side in others if side != seat.side],
            allies=[character for character, side in others if side == seat.side],
            enemy_sides=courtesies.enemy_sides(seat, match.joined),
            narrate=match.is_narrated_by(submission.player),
            lasting=match.lasting,
            free_pairing=match.free_pairing,
            turn_hours=match.turn_hours,
            **terms,
        )

    def leave(self, match: Encounter, player: User) -> None:
        gathering.leave(match, player)

    def settle(self, match: Encounter) -> None:
        if match.state:
            fighting.play(match, moves.Timeout())
        else:
            gathering.call_off(match, f"It did not begin within {INVITATION_LIFE.days} days")


def _has_sides(encounter: Encounter) -> bool:
    sides = {each.side for each in encounter.combatants}
    return bool(encounter.opening) or (encounter.is_open and len(sides) > 1)
