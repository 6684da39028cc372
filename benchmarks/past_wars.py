"""Adds wars that were fought to their end, more than a page of the laboratory replays.

Run as `python -m benchmarks.past_wars`, in the environment of the site. It prints how many.
"""

from decimal import Decimal
from itertools import cycle

import django

django.setup()

from django.db import transaction

from jimothy.models import War
from jimothy.wars import fighting
from tests import seed

WARS = 40


@transaction.atomic
def fight(number: int) -> None:
    first, second = seed.new_nation(f"east{number}"), seed.new_nation(f"west{number}")
    thread_id = seed.start_war(first, second)
    for turn, nation in enumerate(cycle([second, first])):
        if not War.objects.get(pk=thread_id).is_open:
            return
        forces = Decimal(1000 + 50 * number + 25 * turn)
        fighting.attack(seed.submission(thread_id, nation), defense_forces=forces)


if __name__ == "__main__":
    for each in range(WARS):
        fight(each)
    print(WARS)
