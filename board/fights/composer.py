"""The composer's list of moves. A game supplies the choices; the rest is the same for both."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.http import QueryDict

from accounts.models import User
from board.fights import games
from board.fights.choice import Choice, Submission
from board.fights.common_choices import OTHER
from board.fights.log import check_seen
from board.forms.fields import published, whole_number
from board.models import Fight, Post, Seat, Thread
from board.permissions import check_may_publish, check_member, check_unlocked
from board.referee import NotAllowed, Refusal, why_refused
from board.threads.page_cache import cached_part

MOST_IN_SIGHT = 3  # so that a phone shows the move, the text box and the button together
LONGEST_MENU = 6  # choices. In a longer menu each group is folded


@dataclass
class Menu:
    groups: dict[str, list[Choice]] = field(default_factory=dict)

    @property
    def is_long(self) -> bool:
        return len(self.groups) > 1 and sum(map(len, self.groups.values())) > LONGEST_MENU


class BaseComposer(ABC):
    seen = 0  # the entry count, which a form sends back to show that it is current
    has_to_look_up = False

    def __init__(self, thread: Thread, player: User, data: QueryDict) -> None:
        self.thread = thread
        self.player = player
        self.data = data
        is_closed = thread.locked or why_refused(check_member, player, thread.forum)
        self.choices: Sequence[Choice] = () if is_closed else self._offered()
        self.main = [choice for choice in self.choices if not choice.menu]
        self.answers = [choice for choice in self.main if choice.is_an_answer]
        moves = [choice for choice in self.main if not choice.is_an_answer]
        best = [choice for choice in moves if not choice.why_not][:MOST_IN_SIGHT]
        self.in_sight = [*self.answers, *(best or moves[:1])]
        self.plays_several = len({it.seat for it in self.choices if self._is_own(it)}) > 1

    @abstractmethod
    def _offered(self) -> Sequence[Choice]:
        """The best first, since the first few are shown and the first is picked."""

    @property
    @abstractmethod
    def has_a_part(self) -> bool:
        """False for a spectator, whose composer is never refreshed."""

    def _check_seen(self, number: int | None) -> None:
        return None

    @property
    def menus(self) -> dict[str, Menu]:
        menus: dict[str, Menu] = {}
        for choice in sorted(self.choices, key=lambda each: bool(each.menu)):
            if choice not in self.in_sight:
                menu = menus.setdefault(choice.menu or OTHER, Menu())
                menu.groups.setdefault(choice.group or self.whose(choice), []).append(choice)
        return menus

    def _is_own(self, choice: Choice) -> bool:
        return bool(choice.seat and choice.seat.player_id == self.player.pk)

    def whose(self, choice: Choice) -> str:
        """The name of the choice's fighter, if the player has several."""
        return (
            choice.seat.name if self.plays_several and choice.seat and self._is_own(choice) else ""
        )

    @cached_property
    def asked_for(self) -> Choice | None:
        return next((each for each in self.choices if each.key == self.data.get("choice")), None)

    @cached_property
    def selected(self) -> Choice | None:
        """The chosen or default move. None if the chosen one is no longer on offer."""
        defaults = [choice for choice in self.main if choice.preselect and not self.answers]
        candidates = [self.asked_for] if self.data.get("choice") else defaults
        return next((each for each in candidates if each and not each.why_not), None)

    @property
    def moved_on(self) -> bool:
        """Whether the fight has changed since the player chose a move."""
        if "choice" not in self.data or (self.asked_for and not self.asked_for.goes_stale):
            return False
        return self.data.get("seen") != str(self.seen)

    @property
    def cancellations(self) -> list[Choice]:
        """A "cancel" choice for each of the player's standing orders."""
        return [c for c in self.choices if c.action == "cancel_order" and not c.why_not]

    @cached_property
    def preview(self) -> dict[str, Any]:
        choice = self.selected
        if choice is None:
            return {}
        if not choice.is_valid():
            errors = [f"{each.label}: {error}" for each in choice for error in each.errors]
            return {"wanted": [*errors, *choice.non_field_errors()]}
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
        check_unlocked(self.thread)
        check_member(self.player, self.thread.forum)
        if not self.has_a_part:
            raise NotAllowed("You have no part in this fight.")
        choice = self.asked_for
        ignores_seen = choice and not choice.goes_stale
        number = None if ignores_seen else whole_number(self.data.get("seen"))
        self._check_seen(number)
        if choice is None:
            raise Refusal("Pick one of the moves that are open to you.")
        if choice.why_not:
            raise Refusal(choice.why_not)
        if "wanted" in self.preview:
            raise Refusal(" ".join(self.preview["wanted"]))
        check_may_publish(self.player, published(choice))
        if choice.goes_stale:
            self._check_preview_is_current()
        seat_id = choice.seat.pk if choice.seat else None
        return choice.play(Submission(self.thread.pk, self.player, seat_id, number, text))

    def _check_preview_is_current(self) -> None:
        """A sheet can change with no new entry, as when another war ends before this one starts."""
        shown, current = self.data.get("stamp", ""), self.preview["stamp"]
        if shown != current and shown.partition(":")[0] == current.partition(":")[0]:
            raise Refusal("The result has changed since your preview. Look at the new one first.")


class Composer(BaseComposer):
    """The composer of a fight's thread."""

    def __init__(self, fight: Fight, player: User, data: QueryDict) -> None:
        self.fight, self.seen = fight, fight.entry_count
        self.is_spectator = not data and _is_spectator(fight, player)
        super().__init__(fight.thread, player, data)
        # A page never waits for NationStates. The composer looks it up after the page has loaded.
        self.has_to_look_up = not data and any(
            games.of(fight).orders.has_to_look_up(fight, seat.name) for seat in self._own_seats()
        )

    def _offered(self) -> Sequence[Choice]:
        if self.is_spectator:
            return ()
        return games.of(self.fight).pages.choices(self.fight, self.player, self.data)

    @property
    def has_a_part(self) -> bool:
        return bool(self.choices or self._own_seats())

    @property
    def private_notes(self) -> Sequence[str]:
        return games.of(self.fight).pages.private_notes(self.fight, self.player)

    def _own_seats(self) -> list[Seat]:
        seats = () if self.is_spectator else games.of(self.fight).rules.seats(self.fight)
        return [seat for seat in seats if seat.player_id == self.player.pk]

    def _check_seen(self, number: int | None) -> None:
        check_seen(self.fight, number)


class CampaignComposer(BaseComposer):
    """The composer of a campaign's thread that is not a fight, and so has no turns."""

    fight = None

    def _offered(self) -> Sequence[Choice]:
        game = games.get(self.thread.forum.game)
        return game.campaigns.choices(self.thread, self.player, self.data)

    @property
    def has_a_part(self) -> bool:
        return self.player.pk in self.thread.forum.members_by_id


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:12]


def _is_spectator(fight: Fight, player: User) -> bool:
    """Most readers are. A cached list of the fight's players saves them loading its seats."""
    game = games.of(fight)

    def player_ids() -> str:
        return " ".join(str(seat.player_id) for seat in game.rules.seats(fight))

    if not game.only_seats_have_choices:
        return False
    return str(player.pk) not in cached_part(fight.thread, "players", player_ids).split()
