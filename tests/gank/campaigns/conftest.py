"""A members-only campaign: `narrator` runs it, tusk plays Brine and grenadia plays Sable."""

import pytest

from gank.campaigns import services as campaigns
from tests.factories import fresh
from tests.gank.campaigns.steps import in_the_cast, in_the_party, open_scene, seat


@pytest.fixture(autouse=True)
def _no_limit_on_posts(settings):
    settings.POSTS_PER_MINUTE = 1000


@pytest.fixture
def campaign(narrator, tusk, grenadia):
    campaign = campaigns.start(player=narrator.user, name="The Salt Road")
    seat(campaign, tusk, grenadia)
    return fresh(campaign)


@pytest.fixture
def brine(campaign, narrator, tusk):
    return in_the_party(campaign, narrator, tusk, "Brine", mind=12, body=18, soul=0)


@pytest.fixture
def sable(campaign, narrator, grenadia):
    return in_the_party(campaign, narrator, grenadia, "Sable", mind=10, body=5, soul=15)


@pytest.fixture
def thug(campaign, narrator):
    """Unseen, with 10 in each score and Integrity 3."""
    return in_the_cast(campaign, narrator, "Thug")


@pytest.fixture
def scene(campaign, narrator, brine, sable):
    """The thread of a scene that has Brine and Sable in it, and waits on their players."""
    return open_scene(campaign, narrator, brine, sable)
