"""Run as `python -m benchmarks.fill SIZE`, in the environment of the site.

SIZE is 1 for the usual size. It prints the sessions and addresses to ask for, as JSON. At the usual
size a list should fill its first page, or it would seem to slow down as the site grows.
"""

import json
import sys

from django.conf import settings
from django.db import transaction

from accounts.models import User
from benchmarks.fill import campaigns, community, fights, league
from board.models import Thread
from gank.models import Campaign
from tests import seed
from tests.factories import NationFactory, make_character, player
from tests.safety import rows
from tests.surfer import Surfer


@transaction.atomic
def fill(size: int) -> dict[str, object]:
    governor = Surfer(User.objects.get(username="governor"))
    officer = player("officer", is_staff=True)
    outsider, owner, rival = map(player, ("outsider", "tusk", "grenadia"))
    nations = (
        NationFactory(name="Tusk Reach", owner=owner.user),
        NationFactory(name="Grenadia", owner=rival.user),
    )
    characters = (
        make_character(owner, "Brine", 12, 18, 0),
        make_character(rival, "Sable", 10, 5, 15),
    )
    values = rows.make(governor, outsider, owner, rival, *nations, *characters)

    crowd = community.crowd(500 * size, like=characters[1])
    duel = seed.new_nation("north"), seed.new_nation("south")
    long_war = fights.long_war(*duel)
    fights.past_wars(40)
    fights.running_wars(30 * size)
    fights.make_veterans(nations[0], characters[0], crowd, fights=50 * size)
    community.talk(crowd, veteran=owner.user, posts=15_000 * size)
    community.follow(Thread.objects.get(pk=values["war"]), crowd[: 60 * size])
    community.moderate(officer.user, crowd, count=45 * size)
    community.post_challenges(crowd[: 15 * size])
    community.fight_on_the_rmb(crowd[: 50 * size])
    officer.user.notifications.update(is_read=True)  # or only the large site would have some left
    table = Campaign.objects.get(pk=values["campaign"])
    roles = {"outsider": outsider, "owner": owner, "officer": officer, "governor": governor}
    return seed.describe(long_war, *duel) | {
        "size": size,
        "values": values,
        "roles": {role: seed.session_of(each.user) for role, each in roles.items()},
        "reader": seed.session_of(crowd[0]),
        "long_war": long_war,
        "melee": fights.long_melee(200 * size).pk,
        "league": league.under_way(governor.user, crowd, played=6 * size).pk,
        **campaigns.fill(table, crowd, size),
    }


if __name__ == "__main__":
    settings.ALLOWED_HOSTS.append("testserver")
    seed.set_up_site()
    print(json.dumps(fill(int(sys.argv[1])), default=str))
