"""What each fight asks of its players, worked out afresh whenever the fight changes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from board import games
from board.models import Match, Prompt, Seat
from board.notices import events
from board.prepared import Blank, Prepared

# Each of these is announced by the act that brings it about, whose notice says who is asking.
DRAW, TAKE_BACK, DISPUTE = ANNOUNCED = "draw", "take_back", "dispute"
SEATS = Prepared(
    lambda: (
        Seat.objects.filter(match=Blank("match"))
        .select_related("order")
        .only("name", "player", "prompt", "accepted", "offers_draw", "order__trigger")
    )
)
STORED = Prepared(
    lambda: Prompt.objects.filter(match=Blank("match")).values_list(
        "player", "code", "seat", "timed", "pk"
    )
)


class Ask(NamedTuple):
    """A Prompt before it is stored."""

    player_id: int
    code: str
    seat_id: int | None = None
    timed: bool = True


def update(match: Match, seats: Sequence[Seat] | None = None) -> None:
    """The caller holds the lock on the game's own model. Whoever is newly asked is told."""
    seats = SEATS(match=match.pk) if seats is None else seats
    wanted = dict.fromkeys(_asks(match, seats))
    held = {Ask(*row[:4]): row[4] for row in STORED(match=match.pk)}
    for ask in held.keys() - wanted:
        Prompt(pk=held[ask]).delete()
    for ask in wanted:
        if ask not in held:
            prompt = Prompt.objects.create(match=match, **ask._asdict())
            prompt.seat = next((seat for seat in seats if seat.pk == ask.seat_id), None)
            if ask.code not in ANNOUNCED:
                events.asked(prompt)


def update_in(thread_id: int) -> None:
    """For a change around the fight, such as a dispute. The caller holds the thread's lock."""
    for match in Match.objects.filter(pk=thread_id).select_related("thread"):
        update(games.load(match))


def _asks(match: Match, seats: Sequence[Seat]) -> Iterator[Ask]:
    game = games.get(match.game)
    for seat in seats:
        if seat.prompt:
            # Once a fight runs, its clock is for those who are in it, and not for the invited.
            timed = match.is_open and (seat.accepted or match.status == Match.Status.PROPOSED)
            yield Ask(seat.player_id, seat.prompt, seat.pk, timed)
    yield from game.asks(match)
    is_offered = any(seat.offers_draw for seat in seats)
    if match.status != Match.Status.RUNNING or not (is_offered or match.takeback_is_open):
        return
    still_in = game.still_in(match)
    fighting = {seat.pk for seat in game.seats(match) if seat.name in still_in}
    seats = [seat for seat in seats if seat.pk in fighting]
    if is_offered:
        yield from _once_a_player(DRAW, game.yet_to_agree(seats))
    unanswered = [seat for seat in seats if match.awaits_consent_of(seat.player_id)]
    yield from _once_a_player(TAKE_BACK, unanswered)


def _once_a_player(code: str, seats: Sequence[Seat]) -> Iterator[Ask]:
    firsts = {seat.player_id: seat.pk for seat in reversed(seats)}
    return (Ask(player_id, code, seat_id) for player_id, seat_id in firsts.items())
