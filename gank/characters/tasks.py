"""Tasks on a player's character sheets."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import Q
from django.urls import reverse

from accounts.models import User
from board.fights.interfaces import Task
from gank.models import Alteration, Character, Feat


def on_sheets(player: User) -> Iterator[Task]:
    playable = Character.objects.playable()
    points = Feat.objects.filter(
        character__in=playable.filter(owner=player), status=Feat.Status.EARNED, days_left=0
    )
    for pk, name, earned_at in points.values_list("character", "character__name", "earned_at"):
        yield _task(pk, name, "Place a point", starts_at=earned_at)
    alterations = Alteration.objects.filter(
        Q(character__owner=player) | Q(encounter__narrator=player, encounter__campaign=None),
        character__in=playable,
        status=Alteration.Status.UNWRITTEN,
    )
    for pk, name in alterations.values_list("character", "character__name"):
        yield _task(pk, name, "Write the alteration")


def _task(character_id: int, name: str, label: str, starts_at: datetime | None = None) -> Task:
    url = reverse("gank:sheet", args=[character_id])
    return Task(
        game="gank", title=name, who="On its sheet", label=label, url=url, starts_at=starts_at
    )
