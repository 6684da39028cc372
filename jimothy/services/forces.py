"""Where an attack's Defense Forces come from."""

from contextlib import suppress
from datetime import timedelta
from decimal import Decimal

from django.core.cache import cache

from board.referee import Refusal
from board.time import now
from jimothy.models import Nation, War
from jimothy.nationstates import client
from jimothy.rules.damage import written
from jimothy.services import linking

FRESH_FOR = timedelta(minutes=10)
SECONDS_BETWEEN_TRIES = 10
LAST_MOMENTS = timedelta(seconds=10)


def are_fetched(nation: Nation) -> bool:
    return client.is_on() and nation.verified and nation.fetched_at is not None


def are_stale(nation: Nation) -> bool:
    return nation.fetched_at is None or now() - nation.fetched_at > FRESH_FOR


def bring_up_to_date(nation: Nation, war: War, *, attacking: bool) -> None:
    """When the composer opens, and at the attack if that was long ago. Failure changes nothing."""
    if not (client.is_on() and nation.verified) or (attacking and not are_stale(nation)):
        return
    if war.deadline and war.deadline - now() < LAST_MOMENTS:
        return  # waiting for an answer could cost the war
    if cache.add(
        f"forces:{nation.pk}:{war.pk}:{war.entry_count}:{attacking}", 1, SECONDS_BETWEEN_TRIES
    ):
        with suppress(Refusal):
            linking.refresh(nation, with_flag=not attacking)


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
