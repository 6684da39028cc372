"""What each fight asks of its players, worked out afresh whenever the fight changes."""

from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter

from accounts.models import User
from board.fights import games, notifications
from board.fights.interfaces import Ask
from board.models import Match, Prompt, Seat

# Each of these is announced by the act that brings it about, whose notice says who is asking.
DRAW, TAKE_BACK, DISPUTE = ANNOUNCED = "draw", "take_back", "dispute"


def update(match: Match, owed: Mapping[int, str] | None = None, mover: User | None = None) -> None:
    """`owed` is what each seat must now do, if that has changed. The newly asked are told."""
    seats = list(match.seats.select_related("order"))
    for seat in seats:
        if owed is not None and seat.prompt != (code := owed.get(seat.pk, "")):
            seat.prompt = code
            seat.save(update_fields=["prompt"])
    wanted = dict.fromkeys(_asks(match, seats))
    rows = Prompt.objects.filter(match=match.pk).values_list(
        "player", "code", "seat", "timed", "pk"
    )
    held = {Ask(*row[:4]): row[4] for row in rows}
    for ask in held.keys() - wanted:
        Prompt(pk=held[ask]).delete()
    for ask in wanted:
        if ask not in held:
            prompt = Prompt.objects.create(match=match, **ask._asdict())
            prompt.seat = next((seat for seat in seats if seat.pk == ask.seat_id), None)
            if ask.code not in ANNOUNCED and not (mover and mover.pk == ask.player_id):
                notifications.asked(prompt)


def update_in(thread_id: int) -> None:
    """For a change around the fight, such as a dispute. The caller holds the thread's lock."""
    for match in Match.objects.filter(pk=thread_id).select_related("thread"):
        update(games.load(match))


def yet_to_agree(match: Match, offering: Seat | None = None) -> list[Seat]:
    """Those still in who stand in the way of a draw, even if `offering` agrees to it."""
    game = games.of(match)
    voice = attrgetter("player_id" if game.rules.draws_by_player else "pk")
    seats, still_in = game.rules.seats(match), game.rules.still_in(match)
    agreed = {voice(seat) for seat in seats if seat.offers_draw or seat == offering}
    return [seat for seat in seats if seat.name in still_in and voice(seat) not in agreed]


def _asks(match: Match, seats: Sequence[Seat]) -> Iterator[Ask]:
    game = games.of(match)
    for seat in seats:
        if seat.prompt:
            # Once a fight runs, its clock is for those who are in it, and not for the invited.
            timed = match.is_open and (seat.accepted or match.status == Match.Status.PROPOSED)
            yield Ask(seat.player_id, seat.prompt, seat.pk, timed)
    yield from game.tasks.asks(match)
    if match.status != Match.Status.RUNNING:
        return
    if any(seat.offers_draw for seat in seats):
        yield from _once_a_player(DRAW, yet_to_agree(match))
    unanswered = [
        seat for seat in game.rules.seats(match) if match.awaits_consent_of(seat.player_id)
    ]
    yield from _once_a_player(
        TAKE_BACK, [s for s in unanswered if s.name in game.rules.still_in(match)]
    )


def _once_a_player(code: str, seats: Sequence[Seat]) -> Iterator[Ask]:
    firsts = {seat.player_id: seat.pk for seat in reversed(seats)}
    return (Ask(player_id, code, seat_id) for player_id, seat_id in firsts.items())
