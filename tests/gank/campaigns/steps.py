"""Steps that many tests of campaigns take. All but the first few go through the pages."""

from dataclasses import replace

from gank.rules.building import Build
from gank.services.campaigns import cast, joining, party, scenes
from tests.factories import fresh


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
