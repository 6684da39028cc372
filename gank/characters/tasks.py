"""Tasks on a player's character sheets."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import Q
from django.urls import reverse

from accounts.models import User
from board.fights.interfaces import Task
from gank.models import Alteration, Character, Feat

PLAYABLE = Character.is_playable("character__")
POINTS = Feat.objects.filter(PLAYABLE, status=Feat.Status.EARNED, days_left=0).values_list(
    "character", "character__name", "earned_at"
)
ALTERATIONS = Alteration.objects.filter(PLAYABLE, status=Alteration.Status.UNWRITTEN).values_list(
    "character", "character__name"
)


def on_sheets(player: User) -> Iterator[Task]:
    for pk, name, earned_at in POINTS.filter(character__owner=player.pk):
        yield _task(pk, name, "Place a point", starts_at=earned_at)
    narrated = Q(encounter__narrator=player.pk, encounter__campaign=None)
    for pk, name in ALTERATIONS.filter(Q(character__owner=player.pk) | narrated):
        yield _task(pk, name, "Write the alteration")


def _task(character_id: int, name: str, label: str, starts_at: datetime | None = None) -> Task:
    url = reverse("gank:sheet", args=[character_id])
    return Task(
        game="gank", title=name, who="On its sheet", label=label, url=url, starts_at=starts_at
    )
