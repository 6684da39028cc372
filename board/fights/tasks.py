"""What each fight asks of its players, worked out afresh whenever the fight changes."""

from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter

from accounts.models import User
from board.fights import games, notifications
from board.fights.interfaces import DISPUTE, DRAW, TAKE_BACK, Ask
from board.models import Fight, FightTask, Seat

# The services that create these tasks send their own notifications, which name the asker.
ANNOUNCED = DRAW, TAKE_BACK, DISPUTE


def update(fight: Fight, owed: Mapping[int, str] | None = None, mover: User | None = None) -> None:
    """Syncs the fight's tasks and notifies of new ones. `owed` has each seat's new task code."""
    seats = list(fight.seats.select_related("order"))
    for seat in seats:
        if owed is not None and seat.task_code != (code := owed.get(seat.pk, "")):
            seat.task_code = code
            seat.save(update_fields=["task_code"])
    wanted = dict.fromkeys(_asks(fight, seats))
    rows = FightTask.objects.filter(fight=fight.pk).values_list(
        "player", "code", "seat", "timed", "pk"
    )
    held = {Ask(*row[:4]): row[4] for row in rows}
    for ask in held.keys() - wanted:
        FightTask(pk=held[ask]).delete()
    busy = {ask.player_id for ask in wanted if ask in held} | {mover and mover.pk}
    notifications.no_longer_asked(fight, {ask.player_id for ask in held} - busy)
    for ask in wanted:
        if ask not in held:
            task = FightTask.objects.create(fight=fight, **ask._asdict())
            task.seat = next((seat for seat in seats if seat.pk == ask.seat_id), None)
            if ask.code not in ANNOUNCED and not (mover and mover.pk == ask.player_id):
                notifications.asked(task)


def update_in(thread_id: int) -> None:
    """Updates tasks after a change such as a dispute. The caller holds the thread's lock."""
    for fight in Fight.objects.filter(pk=thread_id).select_related("thread"):
        update(games.load(fight))


def yet_to_agree(fight: Fight, offering: Seat | None = None) -> list[Seat]:
    """The seats still in that have not agreed to a draw, counting `offering` as agreed."""
    game = games.of(fight)
    voter = attrgetter("player_id" if game.rules.draws_by_player else "pk")
    seats, still_in = game.rules.seats(fight), game.rules.still_in(fight)
    agreed = {voter(seat) for seat in seats if seat.offers_draw or seat == offering}
    return [seat for seat in seats if seat.name in still_in and voter(seat) not in agreed]


def _asks(fight: Fight, seats: Sequence[Seat]) -> Iterator[Ask]:
    game = games.of(fight)
    asked = set()
    for seat in sorted(seats, key=lambda each: hasattr(each, "order")):
        # A player who moves several fighters in one post is asked once.
        key = (seat.player_id, seat.task_code) if seat.accepted and fight.state else seat.pk
        if seat.task_code and key not in asked:
            asked.add(key)
            # Once a fight has started, its deadline does not apply to unanswered invitations.
            timed = fight.is_open and (seat.accepted or fight.status == Fight.Status.PROPOSED)
            yield Ask(seat.player_id, seat.task_code, seat.pk, timed)
    yield from game.tasks.asks(fight)
    if fight.status != Fight.Status.RUNNING:
        return
    if any(seat.offers_draw for seat in seats):
        yield from _one_per_player(DRAW, yet_to_agree(fight))
    unanswered = [it for it in game.rules.seats(fight) if fight.awaits_consent_of(it.player_id)]
    still_in = [seat for seat in unanswered if seat.name in game.rules.still_in(fight)]
    yield from _one_per_player(TAKE_BACK, still_in)


def _one_per_player(code: str, seats: Sequence[Seat]) -> Iterator[Ask]:
    firsts = {seat.player_id: seat.pk for seat in reversed(seats)}
    return (Ask(player_id, code, seat_id) for player_id, seat_id in firsts.items())
