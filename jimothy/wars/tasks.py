"""Jimothy's tasks outside wars, and the check for war tasks that cannot be done."""

from collections.abc import Sequence

from accounts.models import User
from board.fights.interfaces import Task
from jimothy.models import Belligerent, HouseRulesVersion
from jimothy.nations import ledger
from jimothy.regions import eligibility
from jimothy.wars.progress import ACKNOWLEDGE, ANSWER, ATTACK

WHEN_BARRED = {ATTACK: "", ACKNOWLEDGE: ANSWER}


def level_choices(player: User) -> list[Task]:
    undecided = player.nations.filter(open_choice__isnull=False, has_chosen=False)
    return [
        Task(
            game="jimothy",
            title=nation.name,
            who="Before its next war starts",
            label="Choose HP or modifier",
            url=f"{nation.get_absolute_url()}#choice",
        )
        for nation in undecided.select_related("open_choice")
        if ledger.undecided(nation)
    ]


def barred_tasks(fight_tasks: Sequence[tuple[int, str]]) -> dict[tuple[int, str], str]:
    """A declaration with a nation that may not play can be declined, but cannot start."""
    if not (starting := [(pk, code) for pk, code in fight_tasks if code in WHEN_BARRED]):
        return {}
    seats = Belligerent.objects.filter(fight__in=[pk for pk, _ in starting])
    seats = seats.select_related("nation__owner", "nation__region")
    rules = HouseRulesVersion.in_force()
    barred = {seat.fight_id for seat in seats if eligibility.obstacle(seat.nation, rules)}
    return {(pk, code): WHEN_BARRED[code] for pk, code in starting if pk in barred}
