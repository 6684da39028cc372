"""Gank as the board sees it."""

from django.http import QueryDict
from django.template.loader import render_to_string

from accounts.models import User
from board.composer import Choice
from board.games import Overrule
from board.models import Post
from board.records import Json
from board.services import cases
from gank import choices
from gank.choices.disputes import SettleDispute
from gank.models import Encounter
from gank.rules import moves
from gank.rules.options import deadlocked
from gank.rules.record import FIGHT, RECORD
from gank.services import fighting, gathering, overruling
from gank.services.standing import INVITATION_LIFE


class Gank:
    slug = "gank"
    model = Encounter
    start_label = "Open an encounter"
    start_route = "gank:open"
    health_name = "Integrity"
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

    def choices(self, match: Encounter, player: User, data: QueryDict) -> list[Choice]:
        offered = choices.for_player(match, player, data)
        if match.is_open and match.is_narrated_by(player):
            offered += [SettleDispute(match, case, data) for case in cases.open_disputes(match.pk)]
        return offered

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

    def shared(self, post: Post) -> str:
        return ""  # no turn of Gank has a `share` label

    def settle(self, match: Encounter) -> None:
        if match.state:
            fighting.play(match, moves.Timeout())
        else:
            gathering.call_off(match, f"It did not begin within {INVITATION_LIFE.days} days")


def _has_sides(encounter: Encounter) -> bool:
    sides = {each.side for each in encounter.combatants}
    return bool(encounter.opening) or (encounter.is_open and len(sides) > 1)
