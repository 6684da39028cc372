from django.http import QueryDict

from board.fights.choice import Choice
from jimothy.models import Belligerent, War


class WarChoice(Choice):
    seat: Belligerent

    def __init__(self, war: War, seat: Belligerent, data: QueryDict, variant: str = "") -> None:
        self.war = war
        super().__init__(seat, data, variant)
