import pytest

from jimothy.models import Region, RmbWar, War
from jimothy.rmb import confirming, following
from tests.jimothy.rmb.steps import OPENING, TUSK


@pytest.fixture
def later(wait, time_machine, api, governor, tusk_reach, grenadia_nation):
    """Follows the home region's RMB. A call lets time pass, and then reads up to four pages."""
    following.follow(governor=governor.user, region=Region.home(), is_on=True)
    following.work()

    def later(**span):
        wait(**span or {"seconds": 31})
        for _ in range(4):
            following.work()
            time_machine.shift(3)

    return later


@pytest.fixture
def mirrored(api, later, officer):
    """Tusk Reach has dealt 6, and it is Grenadia's turn."""
    api.post(TUSK, OPENING)
    later()
    rmb_war = RmbWar.objects.get()
    confirming.confirm(player=officer.user, rmb_war=rmb_war, seen=confirming.stamp(rmb_war))
    return War.objects.get()
