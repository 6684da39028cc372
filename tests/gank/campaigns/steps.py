"""Quick ways to a position at a table, and what its pages say."""

from dataclasses import replace

from gank.campaigns import cast, joining, party, scenes
from gank.models import Encounter
from gank.rules.building import Build
from tests.factories import fresh, rule


def seat(campaign, *players):
    for each in players:
        joining.join_by_link(player=each.user, campaign=campaign, token=fresh(campaign).token)


def put_forward(campaign, owner, name, mind=10, body=10, soul=10, **choices):
    """With no other choices: no gifts of birth, and Natural Integrity 7."""
    plain = {"species": "other-species", "body_type": "other-body-type", "integrity": 4}
    build = Build(scores={"mind": mind, "body": body, "soul": soul}, **plain | choices)
    return party.build(player=owner.user, campaign=campaign, name=name, build=build, own_names={})


def in_the_party(campaign, narrator, owner, name, **choices):
    character = put_forward(campaign, owner, name, **choices)
    party.approve(player=narrator.user, character=character)
    return fresh(character)


def in_the_cast(campaign, narrator, name, *, recurs=False, **stats):
    """With no other numbers: 10 in each score, and Integrity 3."""
    part = replace(cast.NOBODY_YET, name=name, recurs=recurs, stats=cast.NOBODY_YET.stats | stats)
    return cast.add(player=narrator.user, campaign=campaign, part=part)


def open_scene(campaign, narrator, *present, title="The quay", text="Fog rolls in."):
    post = scenes.open_scene(
        player=narrator.user, campaign=campaign, title=title, text=text, present=present
    )
    return post.thread


def start_fight(narrator, scene, *brought_on, **terms):
    for each in brought_on:
        narrator.play(scene, "Bring somebody on", character=each.pk)
    narrator.play(scene, "Start a fight", **terms)
    return Encounter.objects.latest("pk")


def suspend(officer, player):
    rule(officer, player.user, "Warn, mute", kind="suspension", days=2)


def members_page(player, campaign):
    return player.get(campaign).follow("Members")


def link_of(narrator, campaign):
    return members_page(narrator, campaign).select("textarea")[0].text.strip()


def narrators(campaign):
    return [str(each) for each in fresh(campaign).narrators]


def tasks(player):
    return player.get("/inbox/").texts(".waiting .button")


def notifications(player):
    return player.get("/inbox/").texts("#notices li > a")


def was_told(player, words):
    return any(words in each for each in notifications(player))


def stage(player, scene):
    """How the scene stands, as its panel says."""
    return " ".join(player.get(scene).texts(".stage .standing, .stage .cast"))


def option(page, words):
    """The value of the one option whose label has these words."""
    (value,) = {each.get("value") for each in page.select("option") if words in each.text_content()}
    return value


def say(page, text, **fields):
    """Post with no move, in the persona that the page has picked."""
    return page.submit(page.texts("#say")[0], text=text, **fields)
