"""The composer's list of moves. A game supplies the choices; the rest is the same for both."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.http import QueryDict

from accounts.models import User
from board.access import check_may_write, check_unlocked
from board.fights import games
from board.fights.choice import Choice, Submission
from board.fights.common_choices import OTHER
from board.fights.log import check_seen
from board.models import Match, Post
from board.referee import NotAllowed, Refusal
from board.web import once
from board.web.fields import publishes, whole_number

MOST_IN_SIGHT = 2  # so that a phone shows the move, the text box and the button together


@dataclass
class Drawer:
    groups: dict[str, list[Choice]] = field(default_factory=dict)
    is_open: bool = False


class Composer:
    def __init__(self, match: Match, player: User, data: QueryDict) -> None:
        self.match = match
        self.player = player
        self.data = data
        self.choices: Sequence[Choice] = ()
        if not match.thread.locked:
            self.choices = games.of(match).choices(match, player, data)
        self.main = [choice for choice in self.choices if not choice.drawer]
        self.in_sight = self.main if len(self.main) <= MOST_IN_SIGHT else [_likeliest(self.main)]
        self.plays_several = len({choice.seat for choice in self.choices} - {None}) > 1

    @cached_property
    def has_a_part(self) -> bool:
        """A mere spectator's composer is never refreshed."""
        seats = games.of(self.match).seats(self.match)
        return bool(self.choices) or any(seat.player_id == self.player.pk for seat in seats)

    @property
    def has_to_look_up(self) -> bool:
        """No page waits for another site: the composer does, once the page is there."""
        game = games.of(self.match)
        own = (seat for seat in game.seats(self.match) if seat.player_id == self.player.pk)
        return not self.data and any(game.has_to_look_up(self.match, seat.name) for seat in own)

    @property
    def drawers(self) -> dict[str, Drawer]:
        drawers: dict[str, Drawer] = {}
        for choice in sorted(self.choices, key=lambda each: bool(each.drawer)):
            if choice not in self.in_sight:
                drawer = drawers.setdefault(choice.drawer or OTHER, Drawer())
                drawer.groups.setdefault(choice.group or self.whose(choice), []).append(choice)
                drawer.is_open |= choice is self.selected
        return drawers

    def whose(self, choice: Choice) -> str:
        """Its fighter's name, where the player has several."""
        return choice.seat.name if self.plays_several and choice.seat else ""

    @cached_property
    def asked_for(self) -> Choice | None:
        return next((each for each in self.choices if each.key == self.data.get("choice")), None)

    @cached_property
    def selected(self) -> Choice | None:
        defaults = [choice for choice in self.main if choice.preselect]
        return next((c for c in (self.asked_for, *defaults) if c and not c.why_not), None)

    @property
    def moved_on(self) -> bool:
        """Whether the fight has changed under a move that the player had picked."""
        if "choice" not in self.data or (self.asked_for and not self.asked_for.goes_stale):
            return False
        return self.data.get("seen") != str(self.match.entry_count)

    @property
    def cancellations(self) -> list[Choice]:
        """One for each standing order of the player's."""
        return [c for c in self.choices if c.action == "cancel_order" and not c.why_not]

    @cached_property
    def preview(self) -> dict[str, Any]:
        choice = self.selected
        if choice is None:
            return {}
        if not choice.is_valid():
            faults = [f"{each.label}: {error}" for each in choice for error in each.errors]
            return {"wanted": [*faults, *choice.non_field_errors()]}
        try:
            slip = choice.preview()
        except Refusal as refusal:
            return {"wanted": [str(refusal)]}
        result = slip and (slip.headline, slip.verdict)
        return {
            "slip": slip,
            "stamp": f"{_digest(choice.key, choice.cleaned_data)}:{_digest(result)}",
        }

    def play(self, text: str) -> Post | str:
        check_unlocked(self.match.thread)
        if not self.has_a_part:
            raise NotAllowed("You have no part in this fight.")
        choice = self.asked_for
        # With no one-time token, `seen` is all that keeps a form from acting twice.
        is_safe = once.TOKEN in self.data or choice in self.cancellations
        is_timeless = choice and not choice.goes_stale and is_safe
        number = None if is_timeless else whole_number(self.data.get("seen"))
        check_seen(self.match, number)
        if choice is None or choice.why_not:
            raise Refusal(
                choice.why_not if choice else "Pick one of the moves that are open to you."
            )
        if "wanted" in self.preview:
            raise Refusal(" ".join(self.preview["wanted"]))
        check_may_write(self.player, publishes(choice))
        if choice.goes_stale:
            self._check_preview_stands()
        seat_id = choice.seat.pk if choice.seat else None
        return choice.play(Submission(self.match.pk, self.player, seat_id, number, text))

    def _check_preview_stands(self) -> None:
        """A sheet can change with no new entry, as when another war ends before this one starts."""
        shown, current = self.data.get("stamp", ""), self.preview["stamp"]
        if shown != current and shown.partition(":")[0] == current.partition(":")[0]:
            raise Refusal("The result has changed since your preview. Look at the new one first.")


def _likeliest(choices: Sequence[Choice]) -> Choice:
    return next((each for each in choices if each.preselect and not each.why_not), choices[0])


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:12]
