"""What the two games' records share: limits, JSON conversion and replay. Loads no Django."""

from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any, Generic, TypeVar

from pydantic import Field, TypeAdapter, ValidationError

from board.referee import Refusal

FORMAT = 1
MOST_FIGHTERS = 16
LARGEST_NUMBER = 1_000_000

# Strict, so that `true` is never read as 1, nor "no" as a flag.
Flag = Annotated[bool, Field(strict=True)]
Whole = Annotated[int, Field(strict=True, ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]
Count = Annotated[int, Field(strict=True, ge=0, le=LARGEST_NUMBER)]
Positive = Annotated[int, Field(strict=True, ge=1, le=LARGEST_NUMBER)]
Name = Annotated[str, Field(min_length=1, max_length=200)]

Json = dict[str, Any]
T = TypeVar("T")
State = TypeVar("State")
Move = TypeVar("Move")
Outcome = TypeVar("Outcome")


class NotARecord(Exception):
    """The data does not have a record's shape, or its opening is impossible."""


class RefusedMove(Exception):
    def __init__(self, number: int, reason: str) -> None:
        super().__init__(reason)
        self.number = number
        self.reason = reason


class Codec(Generic[T]):
    """Turns one of the rules' dataclasses into JSON data, and back.

    When a stored shape changes, add an upgrade: the first turns format 1 into format 2, and so on.
    """

    def __init__(self, shape: Any, upgrades: Sequence[Callable[[Any], Json]] = ()) -> None:
        self._adapter: TypeAdapter[T] = TypeAdapter(shape)
        self._upgrades, self.format = upgrades, 1 + len(upgrades)

    def dump(self, value: T) -> Json:
        data: Json = self._adapter.dump_python(value, mode="json", by_alias=True, exclude_none=True)
        return data

    def load(self, data: object, stored_format: int | None = None) -> T:
        for upgrade in self._upgrades[(stored_format or self.format) - 1 :]:
            data = upgrade(data)
        try:
            return self._adapter.validate_python(data)
        except ValidationError as error:
            raise NotARecord(_first_fault(error)) from error


def _first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    # People count from 1, as refusals do.
    place = " > ".join(str(step + 1 if isinstance(step, int) else step) for step in fault["loc"])
    reason = fault["msg"].removeprefix("Value error, ").rstrip(".")
    return f"At {place}: {reason}." if place else f"{reason}."


def check_roster(names: list[str], sides: Iterable[int]) -> None:
    """Raise ValueError, as a record's validation expects, unless these can fight each other."""
    if len(names) > MOST_FIGHTERS:
        raise ValueError(f"A fight has at most {MOST_FIGHTERS} fighters")
    if len(set(sides)) < 2:
        raise ValueError("A fight needs at least two sides")
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f"Two fighters are called {name}")


def play_through(
    apply: Callable[[State, Move], tuple[State, Outcome]], state: State, moves: Iterable[Move]
) -> tuple[State, list[Outcome]]:
    outcomes = []
    for number, move in enumerate(moves, start=1):
        try:
            state, outcome = apply(state, move)
        except Refusal as refusal:
            raise RefusedMove(number, str(refusal)) from refusal
        outcomes.append(outcome)
    return state, outcomes
