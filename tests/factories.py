"""Quick ways to reach a position. What is under test goes through the pages instead."""

from decimal import Decimal
from io import BytesIO

import factory
from PIL import Image

from accounts.models import User
from board.models import Fight
from gank.characters import services as characters
from gank.encounters import proposing as gank_proposing
from gank.models import Encounter
from gank.rules.building import Build
from jimothy.models import Nation, War
from jimothy.nationstates import names
from jimothy.regions import services as regions
from jimothy.wars import proposing
from tests.surfer import Surfer

PASSWORD = "a long walk off a short pier"


class UserFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = User

    username = factory.Sequence("player{}".format)
    password = factory.django.Password(PASSWORD)


class NationFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = Nation

    name = factory.Sequence("Nation {}".format)
    slug = factory.LazyAttribute(lambda nation: names.to_id(nation.name))
    owner = factory.SubFactory(UserFactory)
    region = factory.LazyFunction(lambda: regions.region_called("Jimothy"))
    level = 1
    modifier = 0
    max_hp = factory.LazyAttribute(lambda n: 15 + 5 * n.level - 5 * n.modifier // 2)
    defense_forces = Decimal(10_000)


def player(name, **fields):
    return Surfer(UserFactory(username=name, **fields))


def make_character(owner, name, mind=10, body=10, soul=10, **choices):
    """With no other choices: no gifts of birth, and Natural Integrity 7."""
    plain = {"species": "other-species", "body_type": "other-body-type", "integrity": 4}
    build = Build(scores={"mind": mind, "body": body, "soul": soul}, **plain | choices)
    return characters.create(player=owner.user, name=name, build=build, own_names={})


def declare(nation, *enemies, **terms):
    post = proposing.declare(player=nation.owner, nation=nation, enemies=enemies, **terms)
    return War.objects.get(pk=post.thread_id)


def open_encounter(character, *opponents, **terms):
    post = gank_proposing.open_encounter(
        player=character.owner, character=character, opponents=opponents, **terms
    )
    return Encounter.objects.get(pk=post.thread_id)


def fresh(row):
    return type(row).objects.get(pk=row.pk)


def rule(moderator, row, tool, /, **fields):
    """Use one of a moderator's tools as they would: open the row, preview, confirm."""
    page = preview_ruling(moderator, row, tool, **fields)
    assert not page.error, page.error
    return page.submit("Confirm")


def preview_ruling(moderator, row, tool, /, **fields):
    row = row.thread if isinstance(row, Fight) else row
    page = moderator.get(f"/admin/{row._meta.app_label}/{row._meta.model_name}/{row.pk}/change/")
    return page.follow(tool).submit("Preview", **{"reason": "For good cause."} | fields)


def answer(moderator, row, slug, reason="For good cause."):
    """Answer a request on its own form. A refusal comes back as it is."""
    page = moderator.get(f"/admin/{row._meta.app_label}/{row._meta.model_name}/{row.pk}/do/{slug}/")
    if page.select("form.tool"):
        page = page.submit("Preview", reason=reason)
    return page.submit("Confirm") if page.select("#effects") else page


def picture(colour="red"):
    file = BytesIO()
    Image.new("RGB", (8, 8), colour).save(file, "WEBP")
    return file.getvalue()
