from dataclasses import dataclass

from board.referee import Slip
from gank.rules.clash import Result
from gank.rules.fight import Fight


@dataclass(frozen=True, kw_only=True)
class Outcome(Slip):
    clash: Result | None = None  # only once it is settled


Played = tuple[Fight, Outcome]
