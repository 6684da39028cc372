"""The demo's characters and encounters."""

from datetime import timedelta
from typing import Any

from accounts.models import User
from board.time import backdated
from broadside.demo.scripts import ScriptedThread
from gank.characters import between_fights, feats
from gank.characters import services as characters
from gank.characters.services import ready_made_build
from gank.encounters import fighting, narrating, proposing
from gank.models import Character
from gank.rules import creatures, moves
from gank.rules.character import Ability

CHARACTERS = [
    ("brine", "Brine", "bruiser", {"colours": "Brown, with a grey muzzle", "age": "41"}),
    ("sable", "Sable", "prowler", {"colours": "Black, one white paw", "age": "Will not say"}),
    ("tusk", "Marrow", "mystic", {"colours": "Rust and cream", "height": "4 ft 9"}),
    ("grenadia", "Pip Tarrow", "schemer", {"colours": "Chestnut", "weight": "Very little"}),
]


@backdated(timedelta(days=50))
def _make_characters(players: dict[str, User]) -> None:
    for owner, name, build, info in CHARACTERS:
        player = players[owner]
        made = characters.create(
            player=player, name=name, build=ready_made_build(build), own_names={}
        )
        characters.edit(player=player, character=made, name=name, portrait=None, **info)


def fill(players: dict[str, User]) -> None:
    _make_characters(players)
    _finished()
    _narrated(players["officer"])
    _under_way(players)
    _open(0.3, "Pip Tarrow", "A quiet word behind the chandlery", open_to_all=True, text="Anyone?")
    _open(0.1, "Sable", "Rooftops at midnight", opponents=[_character("Marrow")], text="Catch me.")


def _finished() -> None:
    brine, marrow = _character("Brine"), _character("Marrow")
    fight = _open(
        9,
        "Marrow",
        "The last berth in the harbour",
        opponents=[brine],
        lasting=True,
        text="Two boats, one mooring, and a storm an hour off.",
    )
    fight.do("Brine", proposing.accept, "Brine rolls up what he has instead of sleeves.")
    _attack(
        fight, "Brine", "Marrow", "body", "He picks up an oar, and then thinks better of aiming."
    )
    for text in ("The lanterns along the quay all turn green.", "A drowned bell begins to ring."):
        soulfire = moves.Listed(by="Marrow", move="Soulfire", target="Brine")
        fight.do("Marrow", fighting.act, text, move=soulfire)
        if "lanterns" in text:
            _attack(fight, "Brine", "Marrow", "body", "Brine swings with his eyes shut.")
    fight.do("Brine", fighting.act, "“Have the berth.”", move=moves.Yield(by="Brine"))
    fight.then(feats.place, player=marrow.owner, feat=marrow.feats.get(), score="soul")
    for character in (brine, marrow):
        fight.then(between_fights.rest, player=character.owner, character=character)


def _narrated(narrator: User) -> None:
    fight = ScriptedThread(
        2,
        proposing.open_encounter,
        player=narrator,
        character=None,
        narrate=True,
        allies=[_character("Pip Tarrow")],
        title="Something in the hold",
        text="The cargo was listed as turnips. Turnips do not growl.",
    )
    fight.do("Pip Tarrow", proposing.accept, "Pip would like it noted that he was pushed.")
    boar = creatures.creature("The Stowaway Boar", side=2, size="wolf", pounds=260, mind=2)
    fight.do(narrator, narrating.add_creature, "Two small eyes open.", creature=boar)
    fight.do(narrator, proposing.begin, "The hatch swings shut behind him.")
    _attack(fight, "Pip Tarrow", boar.name, "mind", "“Look behind you, a truffle!”")


def _under_way(players: dict[str, User]) -> None:
    fight = _open(
        1,
        "Brine",
        "A matter of one missing pie",
        opponents=[_character("Sable")],
        text="There are crumbs on the galley floor, and they lead to a hammock.",
    )
    fight.do("Sable", proposing.accept, "“What pie?” says Sable, with her mouth full.")
    _attack(fight, "Sable", "Brine", "mind", "She asks whether he is sure that he did not eat it.")
    hide = moves.Listed(by="Sable", move="Take Cover")
    fight.do(
        "Sable",
        fighting.act,
        "While he counts on his claws, she gets under the blanket.",
        move=hide,
    )
    fight.say(players["tusk"], "My money is on the cat.")
    _attack(fight, "Brine", "Sable", "body", "Brine unhooks one end of the hammock.")


def _character(name: str) -> Character:
    return Character.objects.get(name=name)


def _open(days_ago: float, name: str, title: str, **terms: Any) -> ScriptedThread:
    host = _character(name)
    return ScriptedThread(
        days_ago, proposing.open_encounter, player=host.owner, character=host, title=title, **terms
    )


def _attack(fight: ScriptedThread, name: str, target: str, score: Ability, text: str) -> None:
    attack = moves.Attack(by=name, target=target, with_=score, against=score)
    fight.do(name, fighting.act, text, move=attack)
