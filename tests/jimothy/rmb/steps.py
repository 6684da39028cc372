"""Posts for a followed RMB, and the pages that check and queue them."""

from tests.jimothy.rmb.pastes import WAR

REGION = "/jimothy/regions/jimothy/"
AUDIT = "/jimothy/audit/"
MISTAKE, COPY_TASK = "A mistake by", "Copy your attack"
TUSK, GRENADIA = "tusk_reach", "grenadia"
OPENING = "We hit [nation]Grenadia[/nation] for 6 damage. Current HP: 20"


def hit(damage, hp, more=""):
    return f"We deal {damage} damage{more}. Current HP: {hp}"


def queue(officer):
    return officer.get("/admin/").texts("#queue li")


def checks(reader, posts=WAR, one="tusk reach", other="Grenadia"):
    return reader.get(AUDIT).submit("Check the war", posts=posts, one_side=one, other_side=other)


def counts(player, posts=WAR):
    """Sends "Count this war" without the preview that comes before it."""
    sides = {"one_side": "Tusk Reach", "other_side": "Grenadia"}
    return player.post(AUDIT, {"posts": posts, "count": "1", **sides})
