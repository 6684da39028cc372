"""What players and moderators do on Jimothy's pages, and what they read there."""

import json

from broadside.replay import replay
from jimothy.models import War

ATTACK, DECLINE, WITHDRAW = "Attack", "Decline", "Withdraw"
STAKES_OWED = "The stakes are now owed."
STAT_BLOCK = "Level 3, 30 HP, modifier 0. Battle Association: no. Advanced combat: no"
DECLARE = "/jimothy/declare/"
NEW_HOUSE_RULES = "/admin/jimothy/houserulesversion/add/"


def try_declaring(player, enemies, **fields):
    return player.get(DECLARE).submit("Declare war", enemies=enemies, **fields)


def declares(player, enemies, **fields):
    page = try_declaring(player, enemies, **fields)
    assert not page.error
    return War.objects.latest("pk")


def attacks(player, war, forces, **fields):
    return player.play(war, ATTACK, defense_forces=str(forces), **fields)


def changes_rules(governor, **figures):
    page = governor.get(NEW_HOUSE_RULES).submit("Save", **{"note": "A trial."} | figures)
    assert not page.error


def stat_block(reader, nation):
    """Level, maximum HP and modifier."""
    return tuple(int(figure) for figure in reader.get(nation).texts(".figures dd"))


def hit_points(page):
    names, figures = page.texts(".fighters .line a"), page.texts(".fighters .line span")
    hp = (int(figure.split()[0].replace("−", "-")) for figure in figures)
    return dict(zip(names, hp, strict=True))


def standing(reader, war):
    return reader.get(war).texts(".standing b")[0]


def ending(reader, war):
    """The war's summary. Also checks that replaying its record gives what the page shows."""
    page = reader.get(war)
    result = replay(json.loads(page.follow("Download the record").html))
    summary, verdict = page.texts(".standing b")[0], " ".join(page.texts(".post .verdict p"))
    assert result["over"]
    assert {name: each["hp"] for name, each in result["nations"].items()} == hit_points(page)
    assert result["winners"] == [name for name in result["nations"] if name in summary]
    headlines = page.texts(".post .headline")
    assert result["damage"] == [int(h.split()[0]) for h in headlines if " damage to " in h]
    for name, each in result["nations"].items():
        change = (f"{name} gains a level" in verdict) - (f"{name} loses a level" in verdict)
        assert each["level_change"] == change
    return summary
