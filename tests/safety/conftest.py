from base64 import b64encode
from datetime import timedelta

import pytest

from board.models import Picture, Ruling
from board.notices.notifying import UNSUBSCRIBE
from board.threads import illustrations
from board.time import now
from gank.models import Character
from jimothy.models import Nation
from jimothy.services import regions
from tests.factories import (
    PASSWORD,
    NationFactory,
    declare,
    fresh,
    make_character,
    open_encounter,
    picture,
    rule,
)


@pytest.fixture
def things(governor, tusk, grenadia, tusk_reach, grenadia_nation, brine, sable):
    """Something of the owner's, tusk's, for each route to act on."""
    won = declare(tusk_reach, grenadia_nation, stakes="A song.")
    grenadia.play(won, "Accept the war and its stakes")
    tusk.play(won, "Attack", defense_forces="30000")
    war = declare(fresh(tusk_reach), fresh(grenadia_nation))
    grenadia.play(war, "Accept the war")
    tusk.play(war, "Attack", "Fire!", defense_forces="1000")
    rule(governor, tusk.user, "Warn", kind="warning")
    Ruling.objects.update(role="officer")
    Nation.objects.filter(pk=tusk_reach.pk).update(joined_association=True)
    NationFactory(name="Unclaimed", claim_token="token")
    NationFactory(name="Far Isle", owner=tusk.user, region=regions.region_called("Afar"))
    altered, tired = make_character(tusk, "Altered"), make_character(tusk, "Tired")
    altered.alterations.create(encounter=open_encounter(altered, sable))
    Character.objects.filter(pk=tired.pk).update(at_rest=False)
    rows = {
        "owner": tusk.user,
        "war": war,
        "seat": war.belligerents[0],
        "post": war.thread.posts.get(text="Fire!"),
        "ruling": Ruling.objects.get(),
        "nation": tusk_reach,
        "debtor": won.belligerents[1],
        "picture": Picture.objects.create(data=b"RIFF"),
        "character": brine,
        "altered": altered,
        "tired": tired,
        "swag": brine.swag.create(name="A shell"),
        "feat": brine.feats.create(kind="deed", circumstance="Swam", scores=["mind"]),
    }
    return {name: row.pk for name, row in rows.items()} | {
        "art": illustrations.add(player=tusk.user, picture=picture(), alt="A dot").key,
        "dot": b64encode(picture("blue")).decode(),
        "seen": fresh(war).entry_count,
        "password": PASSWORD,
        "next_week": (now() + timedelta(days=7)).date(),
        "unsubscribe": UNSUBSCRIBE.sign(str(tusk.user.pk)),
    }
