"""A war against the referee, which answers at once and changes no stat block."""

from dataclasses import replace
from decimal import Decimal
from functools import partial

from accounts.models import User
from board.fights import rematches
from board.fights.choice import Submission
from board.fights.interfaces import Example
from board.models import Post
from board.referee import Slip
from board.time import now
from jimothy.models import Belligerent, HouseRulesVersion, Nation, War
from jimothy.nations import services as nations
from jimothy.rules import engine, moves
from jimothy.rules.state import opening
from jimothy.wars import fighting

# Round brackets cannot be in a real nation's name, so the two names never clash.
OPPONENT = f"{nations.STRAW_KINGDOM} (practice)"
HINT = "Type any Defense Forces, write a line and attack. Nothing here counts"


def begin(*, player: User, nation: Nation, text: str = "") -> Post:
    """Any nation may practise, even one that may not go to war."""

    def set_up(war: War) -> Post:
        straw = nations.straw_kingdom(nation.region)
        seat = partial(Belligerent.objects.create, fight=war)
        own = seat(**Belligerent.describing(nation), side=1, accepted=True)
        seat(nation=straw, player=straw.owner, name=OPPONENT, side=2, accepted=True)
        record = replace(war.opening_now(started_at=war.declared_at), practice=True)
        slip = Slip(headline=f"{nation} takes on {nations.STRAW_KINGDOM}", lines=(HINT,))
        return fighting.start_with_a_clock(
            war, record, slip, Submission(war.pk, player, own.pk, 0, text)
        )

    return rematches.practise(War(game="jimothy"), player, nation, text, set_up)


def example_turn() -> Example:
    nations = (Nation(name="The Walrus Coast").frozen(1), Nation(name="Owlshire").frozen(2))
    attack = moves.Attack(by=nations[0].name, at=now(), defense_forces=Decimal(7400))
    _, outcome = engine.apply(opening(nations, HouseRulesVersion.in_force().figures), attack)
    return Example(attack.by, "The ice fleet comes in with the tide, every bell ringing.", outcome)
