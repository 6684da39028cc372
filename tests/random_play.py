"""Players who do anything that the composer offers them, for the property tests."""

from django.http import QueryDict

from board.fights import games
from board.fights.composer import Composer
from board.models import Fight, Post
from board.moderation import cases
from gank.encounters import proposing
from jimothy.models import HouseRulesVersion
from tests.factories import NationFactory, declare, make_character, rule

# The composer's actions that answer each kind of line.
ANSWERS = {
    "attack": {"attack"},
    "declaration": {"accept", "decline"},
    "acknowledge": {"accept"},
    "stakes": {"agree"},
    "honour": {"claim"},
    "confirm": {"not_yet"},
    "turn": {"pass"},
    "react": {"allow"},
    "invitation": {"accept", "decline"},
    "begin": {"begin"},
    "cast": {"creature"},
    "dispute": {"dispute"},
    "draw": {"refuse_draw"},
    "take_back": {"refuse_back"},
}
# Whoever is offered one of these is being waited for. The rest can be played unasked.
OWED = set().union(*ANSWERS.values()) - {"decline", "creature", "begin"}
TYPED = {"reason": "So be it.", "stakes": "A song.", "defense_forces": "4000"}
EAGER = OWED - {"pass"} | {"begin", "take_back"}
RARE = {"decline", "cancel", "surrender", "yield", "narrated_draw", "remove", "rematch", "refuse"}


def open_war(dice, players):
    count = dice.choice([2, 2, 3])
    nations = [NationFactory(owner=p.user, joined_association=True) for p in players[:count]]
    terms = {"first_to_strike": dice.random() < 0.3, "free_for_all": count == 3}
    return declare(*nations, stakes="A poem.", **terms).pk


def open_encounter(dice, players):
    dodgers = {"integrity": 2, "attributes": {"agility": 10}}
    fighters = [
        make_character(owner, f"Fighter {owner.user.pk}", *scores, **dodgers)
        for owner, scores in zip(players, [(13, 17, 0), (12, 9, 9), (10, 3, 17)], strict=False)
    ]
    invited = fighters[: dice.choice([1, 2, 3])]
    terms = {"character": None, "narrate": True, "lasting": True, "free_for_all": True}
    return proposing.open_encounter(player=players[3].user, opponents=invited, **terms).thread_id


def composer_of(pk, user, data=""):
    return Composer(games.load(Fight.objects.get(pk=pk)), user, QueryDict(data))


def send(pk, user, choice):
    """With the choice's defaults, and anything in the fields that have none."""
    data, typed = QueryDict(mutable=True), TYPED | {"name": f"Gull {Post.objects.count()}"}
    data.update({"choice": choice.key, "seen": str(Fight.objects.get(pk=pk).entry_count)})
    for field in choice:
        value = field.value() if field.value() is not None else typed.get(field.name, "")
        values = value if isinstance(value, list) else [value]
        data.setlist(field.html_name, [str(each) for each in values if each is not False])
    composer_of(pk, user, data.urlencode()).play("")


def step(dice, pk, players, officer, wait):
    awaited = [each for each in players if each.user.fight_tasks.filter(fight=pk)]
    user, luck = dice.choice([*players, *awaited * 4]).user, dice.random()
    if luck < 0.04:
        wait(hours=dice.choice([1, 60, 73]))
    elif luck < 0.06 or (luck < 0.5 and Fight.objects.get(pk=pk).thread.locked):
        rule(officer, Fight.objects.get(pk=pk), "Lock")
    elif luck < 0.09:
        HouseRulesVersion.objects.update(open_to_all=dice.random() < 0.6)
    elif luck < 0.14 and (turn := Post.objects.filter(thread=pk, entry__move__isnull=False).last()):
        cases.dispute(player=user, post=turn, text="Unfair.")
    elif choices := [each for each in composer_of(pk, user).choices if not each.why_not]:
        weights = [1 if c.action in RARE else 40 if c.action in EAGER else 8 for c in choices]
        send(pk, user, dice.choices(choices, weights)[0])
