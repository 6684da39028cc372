"""A prediction of a fight's outcome, as each game's rules return it. Loads no Django."""

from dataclasses import dataclass

EVEN, LOPSIDED = 1.34, 2
LONG = 20  # turns


@dataclass(frozen=True)
class Forecast:
    turns: int | None  # of all fighters together. None if nobody can win
    favourite: str = ""
    lead: float = 1  # how many times the winner's effort the loser would have needed

    @property
    def is_close(self) -> bool:
        return self.turns is not None and self.lead < LOPSIDED

    @property
    def is_long(self) -> bool:
        return (self.turns or 0) >= LONG

    @property
    def distance(self) -> tuple[bool, float, bool, float]:
        """For sorting, closest first. Among even ones, a short fight comes before a long one."""
        return self.turns is None, max(self.lead, EVEN), self.is_long, self.lead

    def __str__(self) -> str:
        if self.turns is None:
            return "Neither can beat the other"
        length = f"about {self.turns} turns" if self.turns > 2 else "over at once"
        if self.lead >= LOPSIDED:
            return f"Lopsided, in favour of {self.favourite}, {length}"
        if self.lead >= EVEN:
            return f"{self.favourite} is the slight favourite, {length}"
        return f"Evenly matched, {length}"
