"""Fills an empty database with invented players, and with their fights at every stage."""

from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.db import transaction

from accounts.models import User
from board.models import Forum
from board.threads import posting
from board.time import backdated, now
from broadside.demo import campaigns, encounters, rmb, tournaments, wars
from broadside.demo import talk as demo_talk
from broadside.models import DemoMark
from jimothy.regions import services as regions

ACCOUNTS = ("governor", "officer", "tusk", "grenadia", "brine", "sable")
PASSWORD = "broadside-demo"
WELCOME = """Everyone here is [b]invented demo data[/b], so do as you like.

Sign in as tusk to find a turn waiting, or sign up and add a nation of your own. \
[nation]Tusk Reach[/nation] of [region]Jimothy[/region] is always looking for a fight. \
Sign in as brine to play in a members-only campaign, or as grenadia to narrate it.
[spoiler=A tip]Open one fight in two windows, and watch a turn arrive in both.[/spoiler]"""


@transaction.atomic
def fill() -> None:
    DemoMark.objects.create()
    password = make_password(PASSWORD)  # once, since hashing is slow on purpose
    with backdated(timedelta(days=60)):
        players = {
            name: User.objects.create(
                username=name,
                password=password,
                is_staff=name in ("governor", "officer"),
                is_superuser=name == "governor",
                date_joined=now(),
            )
            for name in ACCOUNTS
        }
        regions.found_home_region(governor=players["governor"], name="Jimothy", open_to_all=True)
        talk = Forum.objects.get(slug="talk")
        posting.start_thread(
            player=players["governor"], forum=talk, title="Welcome to the demo", text=WELCOME
        )
    tournaments.fill(players)
    wars.fill(players)
    rmb.fill(players["officer"])
    encounters.fill(players)
    demo_talk.fill(players)
    campaigns.fill(players)
