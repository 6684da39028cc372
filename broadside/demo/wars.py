"""The demo's nations and wars."""

from datetime import timedelta
from decimal import Decimal
from typing import Any

from accounts.models import User
from board import scheduler
from board.fights import draws
from board.time import backdated
from broadside.demo.scripts import ScriptedThread
from jimothy.models import Nation
from jimothy.nations import services as nations
from jimothy.regions import services as regions
from jimothy.wars import fighting, proposing

NATIONS = [
    ("tusk", "Tusk Reach", "Jimothy", "10200"),
    ("grenadia", "Grenadia", "Jimothy", "9000"),
    ("brine", "Saltmarch", "The Windward Isles", "7450.25"),
    ("sable", "Nightfold", "Jimothy", "12800"),
    ("sable", "Little Pottering", "The Far Fens", "410"),
    ("officer", "Quillhaven", "Jimothy", "5600"),
    ("governor", "Old Harbour", "Jimothy", "6100"),
]
LORE = """[b]Tusk Reach[/b] is nine fishing towns and the ice between them. Its parliament meets \
on whichever floe is largest that year.

[quote=The harbour charter]No herring shall leave these waters without a receipt.[/quote]"""


def fill(players: dict[str, User]) -> None:
    for owner, name, region, forces in NATIONS:
        nations.found(
            player=players[owner], name=name, region=region, defense_forces=Decimal(forces)
        )
    nations.write_dispatch(
        player=players["tusk"],
        nation=_nation("Tusk Reach"),
        full_name="The Frozen Commonwealth of Tusk Reach",
        lore=LORE,
        flag=None,
    )
    for name in ("Saltmarch", "Little Pottering"):
        nation = _nation(name)
        regions.request_embassy(player=nation.owner, nation=nation, message="We bring biscuits.")
    isles = _nation("Saltmarch").region
    regions.answer_embassy(moderator=players["officer"], region=isles, answer=isles.Embassy.OPEN)
    _finished()
    _called_off()
    _under_way(players)
    _declared()


def _finished() -> None:
    war = _declare(40, "Nightfold", "Quillhaven", "Your library has had our atlas for nine years.")
    war.do("Quillhaven", proposing.accept, "We had not finished it.")
    _attack(war, "Nightfold", "The owl cavalry comes in low over the reading rooms.")
    _attack(war, "Quillhaven", "Every catapult we own is loaded with overdue notices.")
    _attack(war, "Nightfold", "We put out the lamps, one street at a time.")

    stakes = "The loser flies the winner's flag for a week."
    war = _declare(33, "Nightfold", "Old Harbour", "The tide tables are an insult.", stakes=stakes)
    war.do("Old Harbour", proposing.accept, "Our flagpole is quite safe.", stakes=True)
    _attack(war, "Nightfold", "Fog rolls in, and our boats roll in with it.")
    war.do("Old Harbour", fighting.surrender, "Nobody here can find the cannon in this.")

    war = _declare(26, "Quillhaven", "Saltmarch", "Salt is ruining our paper.")
    war.do("Saltmarch", proposing.accept, "Then keep it indoors.")
    _attack(war, "Quillhaven", "A strongly worded pamphlet, ten thousand times over.")
    war.do("Saltmarch", draws.offer_draw, "It is rather well argued. Tea?")
    war.do("Quillhaven", draws.offer_draw, "Tea.")

    war = _declare(20, "Saltmarch", "Little Pottering", "We should like your duck pond.")
    war.do("Little Pottering", proposing.accept, "We shall look for the key to the armoury.")
    _attack(war, "Saltmarch", "Our marines wade in up to the knee.")
    with backdated(timedelta(days=16)):
        scheduler.tick()


def _called_off() -> None:
    war = _declare(12, "Old Harbour", "Grenadia", "A friendly exchange of cannonballs?")
    war.do("Grenadia", proposing.back_out, "Not during the harvest.")
    _declare(15, "Old Harbour", "Little Pottering", "Is anybody home?")
    with backdated(timedelta(days=0.99)):
        scheduler.tick()


def _under_way(players: dict[str, User]) -> None:
    nations.set_advanced(player=players["sable"], nation=_nation("Nightfold"), advanced=True)
    allies = [_nation("Quillhaven")]
    war = _declare(2, "Old Harbour", "Nightfold", "This time we bring a friend.", allies=allies)
    war.do("Quillhaven", proposing.accept, "We have a score to settle.")
    war.do("Nightfold", proposing.accept, "Bring two.")
    _attack(war, "Old Harbour", "We found the cannon.")
    _attack(war, "Nightfold", "Scouts only. The real blow is still to come.", target="Quillhaven")

    war = _declare(
        1,
        "Tusk Reach",
        "Saltmarch",
        "Your trawlers have been in our herring again. The ice fleet sails at dawn.",
    )
    war.do("Saltmarch", proposing.accept, "The herring came to us. Do your worst.")
    _attack(
        war,
        "Tusk Reach",
        "Three hundred sledges come over the frozen sound in a line, bells ringing. "
        "By the time the sentries have agreed that it is [i]not[/i] a festival, the gate is down.",
    )
    war.say(players["grenadia"], "The bells were a nice touch.")
    _attack(
        war,
        "Saltmarch",
        "The salt carts tip their loads along the shore. The ice groans, thinks it over, "
        "and lets the rearguard into the sea.",
    )


def _declared() -> None:
    for name in ("Old Harbour", "Saltmarch"):
        nations.set_membership(player=_nation(name).owner, nation=_nation(name), joined=True)
    _declare(0.6, "Old Harbour", "Saltmarch", "By the charter of the Association: to arms!")
    war = _declare(0.5, "Quillhaven", "Grenadia", "Pistols at noon?", first_to_strike=True)
    war.do("Grenadia", proposing.accept, "Whoever wakes first.")
    stakes = "The loser names a street after the winner."
    _declare(0.2, "Nightfold", "Grenadia", "Your fireworks keep our owls awake.", stakes=stakes)


def _nation(name: str) -> Nation:
    return Nation.objects.get(name=name)


def _declare(days_ago: float, name: str, enemy: str, text: str, **terms: Any) -> ScriptedThread:
    nation = _nation(name)
    return ScriptedThread(
        days_ago,
        proposing.declare,
        player=nation.owner,
        nation=nation,
        enemies=[_nation(enemy)],
        text=text,
        **terms,
    )


def _attack(war: ScriptedThread, name: str, text: str, **details: Any) -> None:
    war.do(name, fighting.attack, text, defense_forces=_nation(name).defense_forces, **details)
