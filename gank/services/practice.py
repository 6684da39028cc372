"""A spar against the referee, which answers at once."""

from django.db import transaction

from accounts.models import User
from accounts.services import nobody
from board.models import Match, Post
from board.referee import NotAllowed, Slip
from board.services import log
from board.services.log import Submission
from gank.models import Character, Combatant, Encounter
from gank.rules import character as rules
from gank.services import gathering
from gank.sheets import CHARACTER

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


@transaction.atomic
def begin(*, player: User, character: Character, text: str = "") -> Post:
    """A character that is already practising goes back to that."""
    if character.owner_id != player.pk:
        raise NotAllowed(f"{character} is not your character.")
    if seat := character.seats.filter(match__practice=True, match__status__in=Match.OPEN).first():
        return Post.objects.filter(thread=seat.match_id).latest("number")
    title = f"{character} at practice"
    encounter = log.open_match(
        Encounter, game="gank", player=player, title=title, words=text, host=player, practice=True
    )
    own = gathering.seat_for(encounter, character, 1)
    straw = Combatant(
        player=nobody(), name=STRAW_SAILOR.name, side=2, creature=CHARACTER.dump(STRAW_SAILOR)
    )
    for each in (own, gathering.add_seat(encounter, straw)):
        gathering.take_seat(encounter, each)
    lines = ("Pick the score where you are ahead, write a line and attack. Nothing here counts",)
    slip = Slip(headline=f"{character} takes on the Straw Sailor", lines=lines)
    log.append(encounter, slip, by=Submission(encounter.pk, player, own.pk, 0, text))
    return gathering.start(encounter)
