"""Where an attack's Defense Forces come from."""

from datetime import timedelta
from decimal import Decimal

from django.core.cache import cache

from board.referee import Refusal
from board.time import now
from jimothy.models import Nation, War
from jimothy.nations import verification
from jimothy.nations.services import is_linked
from jimothy.nationstates.responses import Silent
from jimothy.rules.damage import written

FRESH_FOR = timedelta(minutes=10)
SECONDS_BETWEEN_TRIES = 10
SECONDS_AFTER_SILENCE = 60  # in which no move waits for NationStates again
SILENT = "forces:silent"
NO_FETCH_WITHIN = timedelta(seconds=10)


def are_fetched(nation: Nation) -> bool:
    return is_linked(nation) and nation.fetched_at is not None


def are_stale(nation: Nation) -> bool:
    return nation.fetched_at is None or now() - nation.fetched_at > FRESH_FOR


def bring_up_to_date(nation: Nation, war: War, *, attacking: bool) -> None:
    """Fetches Defense Forces when the composer opens, and again at the attack if stale."""
    if not is_linked(nation) or (attacking and not are_stale(nation)) or cache.get(SILENT):
        return
    if war.deadline and war.deadline - now() < NO_FETCH_WITHIN:
        return  # waiting for an answer could cost the war
    attempt = f"forces:{nation.pk}:{war.pk}:{war.entry_count}:{attacking}"
    if cache.add(attempt, 1, SECONDS_BETWEEN_TRIES):
        try:
            verification.refresh(nation, with_flag=not attacking)
        except Silent:
            cache.set(SILENT, True, SECONDS_AFTER_SILENCE)
        except Refusal:
            pass


def source(nation: Nation, previous: Decimal | None, current: Decimal) -> str:
    """The slip's line on where the figure came from, with any jump since the last turn."""
    origin = "are self-reported"
    if are_fetched(nation):
        when = f"{nation.fetched_at:%d %b %Y, %H:%M} UTC"
        origin = f"were fetched from NationStates on {when}"
        if are_stale(nation):
            origin = f"are the last figure fetched, on {when}, as NationStates gave no newer one"
    if previous is None or previous == current:
        return f"Defense Forces {origin}"
    jump = f"{'up' if current > previous else 'down'} {written(abs(current - previous))}"
    return f"Defense Forces {origin}, and {jump} from {written(previous)} last turn"
