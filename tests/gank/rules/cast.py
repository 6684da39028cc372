"""Fights written as a record writes them. A, B and C tie, so they act in that order."""

from gank.rules.engine import apply
from gank.rules.legality import why_not
from gank.rules.record import MOVE, RECORD

DODGE = {"name": "Dodge", "ability": "body", "amount": 5}


def character(name, side, **keys):
    plain = {"mind": 10, "body": 10, "soul": 10, "natural_integrity": 3}
    return {"name": name, "side": side} | plain | keys


def fight_of(*sheets, **terms):
    cast = [character("ABCD"[n], n + 1) | sheet for n, sheet in enumerate(sheets)]
    return RECORD.load({"characters": cast, "moves": []} | terms).opening


def do(kind, by, **keys):
    return {"type": kind, "by": by} | keys


def attack(by, target, kind="attack", **keys):
    return do(kind, by, target=target) | {"with": "body", "against": "body"} | keys


def passes(names):
    return [do("pass", name) for name in names]


def narrated(kind, target, **keys):
    return {"type": kind, "target": target} | keys


def enter(target, name, **keys):
    return narrated("enter_state", target, state={"name": name} | keys)


def modifier(name, amount, **keys):
    return {"name": name, "ability": "body", "amount": amount} | keys


def after(fight, *moves):
    for move in moves:
        fight, _ = apply(fight, MOVE.load(move))
    return fight


def outcome(fight, move):
    return apply(fight, MOVE.load(move))[1]


def refusal(fight, move):
    return why_not(fight, MOVE.load(move)) or ""


def states(fight, name):
    return [state.name for state in fight.fighter(name).states]
