from dataclasses import dataclass

from board.referee import Slip
from gank.rules.clash import Result
from gank.rules.fight import Fight


@dataclass(frozen=True, kw_only=True)
class Outcome(Slip):
    clash: Result | None = None  # only once it is settled
    more_clashes: tuple[Result, ...] = ()  # if the move settled several

    @property
    def clashes(self) -> tuple[Result, ...]:
        return (self.clash, *self.more_clashes) if self.clash else ()


Played = tuple[Fight, Outcome]
