"""What waits on a Gank player outside any encounter."""

from django.db.models import DateTimeField, Q
from django.urls import reverse

from accounts.models import User
from board.fights.games import Task
from board.prepared import Blank, Prepared
from board.time import now
from gank.models import Alteration, Character, Feat

OF_THE_LIVING = (
    Q(character__status=Character.Status.ACTIVE)
    & ~Q(character__approval=Character.Approval.AWAY)
    & ~Q(character__campaign__is_ended=True)
)
OWN = Q(character__owner=Blank("player"))
COLUMNS = ("character", "character__name", "status")
POINTS = Feat.objects.filter(
    OWN,
    OF_THE_LIVING,
    status=Feat.Status.EARNED,
    days_left=0,
    earned_at__lte=Blank("now", DateTimeField()),
)
SCARS = Alteration.objects.filter(
    OWN | Q(encounter__narrator=Blank("player"), encounter__campaign=None),
    OF_THE_LIVING,
    status=Alteration.Status.UNWRITTEN,
)
ON_SHEETS = Prepared(
    lambda: (
        POINTS.order_by()
        .values_list(*COLUMNS)
        .union(SCARS.order_by().values_list(*COLUMNS), all=True)
    )
)


def on_sheets(player: User) -> list[Task]:
    return [
        Task(
            game="gank",
            title=name,
            who="On its sheet",
            prompt="Place a point" if status == Feat.Status.EARNED else "Write the alteration",
            url=reverse("gank:sheet", args=[pk]),
        )
        for pk, name, status in ON_SHEETS(player=player.pk, now=now())
    ]
