"""Ways to set up a campaign, and to read its pages."""

from dataclasses import replace

from gank.campaigns import cast, joining, party, scenes
from gank.models import Encounter
from gank.rules.building import Build
from tests.board.moderation.steps import make_ruling
from tests.factories import fresh
from tests.moves import make_move


def seat(campaign, *players):
    for each in players:
        joining.join_by_link(player=each.user, campaign=campaign, token=fresh(campaign).token)


def put_forward(campaign, owner, name, mind=10, body=10, soul=10, **choices):
    """By default the species and body type give nothing, and Natural Integrity is 7."""
    plain = {"species": "other-species", "body_type": "other-body-type", "integrity": 4}
    build = Build(scores={"mind": mind, "body": body, "soul": soul}, **plain | choices)
    return party.build(player=owner.user, campaign=campaign, name=name, build=build, own_names={})


def in_the_party(campaign, narrator, owner, name, **choices):
    character = put_forward(campaign, owner, name, **choices)
    party.approve(player=narrator.user, character=character)
    return fresh(character)


def in_the_cast(campaign, narrator, name, *, recurs=False, **stats):
    """By default each score is 10, and Integrity is 3."""
    part = replace(cast.BLANK, name=name, recurs=recurs, stats=cast.BLANK.stats | stats)
    return cast.add(player=narrator.user, campaign=campaign, details=part)


def open_scene(campaign, narrator, *present, title="The quay", text="Fog rolls in."):
    post = scenes.open_scene(
        player=narrator.user, campaign=campaign, title=title, text=text, present=present
    )
    return post.thread


def start_fight(narrator, scene, *brought_on, **terms):
    for each in brought_on:
        make_move(narrator, scene, "Add somebody to the scene", character=each.pk)
    make_move(narrator, scene, "Start a fight", **terms)
    return Encounter.objects.latest("pk")


def suspend(officer, player):
    make_ruling(officer, player.user, "Warn, mute", kind="suspension", days=2)


def members_page(player, campaign):
    return player.get(f"/gank/campaigns/{campaign.pk}/members/")


def settings_page(narrator, campaign):
    return narrator.get(f"/gank/campaigns/{campaign.pk}/settings/")


def cast_form(narrator, campaign):
    return narrator.get(f"/gank/campaigns/{campaign.pk}/cast/new/")


def link_of(narrator, campaign):
    return members_page(narrator, campaign).select("textarea")[0].text.strip()


def narrators(campaign):
    return [str(each) for each in fresh(campaign).narrators]


def tasks(player):
    return player.get("/inbox/").texts(".waiting .button")


def was_told(player, words):
    return player.user.notifications.filter(text__contains=words).exists()


def stage(player, scene):
    """Return what the scene's panel says: whom it waits on, and who is in it."""
    return " ".join(player.get(scene).texts(".stage .standing, .stage .cast"))


def option(page, words):
    """The value of the one option whose label has these words."""
    (value,) = {each.get("value") for each in page.select("option") if words in each.text_content()}
    return value


def say(page, text, **fields):
    """Post without a move, in the persona that the page has picked."""
    return page.submit(page.texts("#say")[0], text=text, **fields)
