from decimal import Decimal

from django.http import QueryDict

from board.fights.choice import Choice
from jimothy.models import Belligerent, War
from jimothy.rules.state import Army
from jimothy.wars import forces


class WarChoice(Choice):
    seat: Belligerent

    def __init__(self, war: War, seat: Belligerent, data: QueryDict, variant: str = "") -> None:
        self.war = war
        super().__init__(seat, data, variant)

    def prepare_attack(self, army: Army, initial_forces: Decimal | None) -> None:
        """Removes the fields of an attack that do not apply to this nation."""
        self.fields["defense_forces"].initial = initial_forces
        if forces.are_fetched(self.seat.nation):
            del self.fields["defense_forces"]
        if not army.nation.advanced:
            del self.fields["special"]
