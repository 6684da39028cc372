"""Starting a rematch or a practice fight."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from accounts.models import User
from board.fights import games, log
from board.fights.choice import Submission
from board.fights.interfaces import M
from board.fights.sheets import check_owner
from board.models import Fight, Post
from board.referee import Refusal
from board.threads import posting


def practise(fight: M, player: User, sheet: Any, text: str, set_up: Callable[[M], Post]) -> Post:
    """Returns to the sheet's open practice fight, or creates one that `set_up` starts."""
    check_owner(player, sheet)
    if seat := sheet.seats.filter(fight__practice=True, fight__status__in=Fight.OPEN).first():
        return Post.objects.filter(thread=seat.fight_id).latest("number")
    fight.practice = True
    with log.creating(fight, player=player, title=f"{sheet} at practice", words=text):
        return set_up(fight)


def rematch(submission: Submission) -> Post:
    with log.changing(Fight, submission.fight_id) as fight:
        if reason := why_no_rematch(fight):
            raise Refusal(reason)
        game = games.of(fight)
        seats = [seat for seat in game.rules.seats(fight) if seat.accepted]
        sheet = attrgetter(game.sheet_field)
        own = submission.seat_among(seats)
        enemies = [seat for seat in seats if seat.side != own.side]
        sides = list(dict.fromkeys(seat.side for seat in enemies))
        terms: dict[str, Any] = {"player": submission.player, "text": submission.text}
        if not fight.practice:
            terms["allies"] = [sheet(s) for s in seats if s.side == own.side and s != own]
            terms["enemy_sides"] = [2 + sides.index(seat.side) for seat in enemies]
        post = game.rematches.start(fight, sheet(own), [sheet(seat) for seat in enemies], **terms)
        fight.rematch_id = post.thread_id
        posting.raise_version(fight.thread)
        return post


def why_no_rematch(fight: Fight) -> str | None:
    if fight.rematch and fight.rematch.is_open:
        return "There is one already. The link to it is beside the sheets."
    return games.of(fight).rematches.why_not(fight)
