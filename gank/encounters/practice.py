"""A spar against the referee, which answers at once."""

from dataclasses import replace

from accounts.models import User
from accounts.services import nobody
from board.fights import log, rematches
from board.fights.choice import Submission
from board.fights.interfaces import Example
from board.models import Post
from board.referee import Slip
from gank.characters.sheets import CHARACTER
from gank.encounters import proposing
from gank.models import Character, Combatant, Encounter
from gank.rules import character as rules
from gank.rules import engine, moves
from gank.rules.fight import opening

HINT = "Pick the score where you are ahead, write a line and attack. Nothing here counts"
# Every build of 30 points has a score that beats one of these.
STRAW_SAILOR = rules.Character(
    name="The Straw Sailor (practice)",
    side=2,
    mind=7,
    body=9,
    soul=8,
    natural_integrity=3,
    modifiers=(rules.Modifier(name="Mop", ability="body", amount=5, when="attacking"),),
    reactions=(rules.Reaction(name="Dodge", ability="body", amount=4),),
)


def begin(*, player: User, character: Character, text: str = "") -> Post:
    def set_up(encounter: Encounter) -> Post:
        own = proposing.seat_for(encounter, character, 1)
        creature = CHARACTER.dump(STRAW_SAILOR)
        straw = Combatant(player=nobody(), name=STRAW_SAILOR.name, side=2, creature=creature)
        for each in (own, proposing.add_seat(encounter, straw)):
            proposing.take_seat(encounter, each)
        slip = Slip(headline=f"{character} takes on the Straw Sailor", lines=(HINT,))
        log.append(encounter, slip, by=Submission(encounter.pk, player, own.pk, 0, text))
        return proposing.start(encounter)

    return rematches.practise(Encounter(game="gank", host=player), player, character, text, set_up)


def example_turn() -> Example:
    bosun = rules.Character(name="The Bosun", side=1, mind=12, body=14, soul=4, natural_integrity=5)
    sailor = replace(STRAW_SAILOR, name="The Deckhand", reactions=())
    attack = moves.Attack(by=bosun.name, target=sailor.name, with_="body", against="body")
    _, outcome = engine.apply(opening((bosun, sailor), free_pairing=False), attack)
    return Example(bosun.name, "She lowers her shoulder and takes the gangplank at a run.", outcome)
