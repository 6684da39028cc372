"""Fills a real site with harmless wars, and prints how to play them, as JSON.

Run as `python -m tests.seed PAIRS`, in the environment of the site.
"""

import json
import sys
from decimal import Decimal

import django

django.setup()

from allauth.account.models import EmailAddress
from django.core.management import call_command
from django.test import Client

from accounts.models import User
from board.fights.choice import Submission
from board.models import Fight
from jimothy.nations import services as nations
from jimothy.regions import services as regions
from jimothy.wars import fighting, proposing


def set_up_site():
    call_command("migrate", verbosity=0)
    governor = User.objects.create_superuser("governor")
    regions.found_home_region(governor=governor, name="Jimothy", open_to_all=True)


def new_nation(name):
    """With no Defense Forces it deals no damage, so its war lasts as long as it is played."""
    player = User.objects.create_user(name)
    EmailAddress.objects.create(user=player, email=f"{name}@example.com", verified=True)
    return nations.found(player=player, name=name, region="Jimothy", defense_forces=Decimal(0))


def submission(thread_id, nation, text=""):
    fight = Fight.objects.get(pk=thread_id)
    seat = fight.seats.get(name=nation.name)
    return Submission(thread_id, nation.owner, seat.pk, fight.entry_count, text)


def start_war(first, second):
    """Leaves `second` to attack."""
    thread_id = proposing.declare(player=first.owner, nation=first, enemies=[second]).thread_id
    proposing.accept(submission(thread_id, second))
    fighting.attack(submission(thread_id, first), defense_forces=Decimal(0))
    return thread_id


def session_of(player):
    client = Client()
    client.force_login(player)
    return client.cookies["sessionid"].value


def describe(thread_id, *pair):
    sessions = {nation.name: session_of(nation.owner) for nation in pair}
    return {"url": f"/threads/{thread_id}/", "sessions": sessions}


if __name__ == "__main__":
    set_up_site()
    pairs = [(new_nation(f"north{n}"), new_nation(f"south{n}")) for n in range(int(sys.argv[1]))]
    print(json.dumps([describe(start_war(*pair), *pair) for pair in pairs]))
