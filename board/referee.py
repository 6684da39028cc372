"""What a game's rules say to a player. The rules import this, so it loads no Django."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass


class Refusal(Exception):
    """Something may not be done. The message is a sentence for the player who tried."""


class NotAllowed(Refusal):
    """It could be done, but not by this player."""


def why_refused(check: Callable[..., object], *arguments: object) -> str | None:
    try:
        check(*arguments)
    except Refusal as refusal:
        return str(refusal)
    return None


@dataclass(frozen=True, kw_only=True)
class Slip:
    """The referee's note under a turn. A game subclasses it to keep its figures too."""

    headline: str
    lead: str = ""  # what happened, in a few words, where the headline is a sum
    lines: tuple[str, ...] = ()  # the sum and what followed from it, a step a line
    verdict: tuple[str, ...] = ()  # only on the turn that ends the fight
    source: str = ""  # the address of the post elsewhere that a mirrored turn comes from


def listed(names: Iterable[str]) -> str:
    """Names as a sentence has them: "Brine, Sable and Marrow"."""
    *rest, last = names
    return f"{', '.join(rest)} and {last}" if rest else last


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def figure(number: int) -> str:
    """A whole number with a printer's minus sign."""
    return str(number).replace("-", "−")


def signed(number: int) -> str:
    return f"+{number}" if number > 0 else figure(number)
