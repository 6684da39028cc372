"""A war against the referee, which answers at once and changes no stat block."""

from dataclasses import replace
from functools import partial

from accounts.models import User
from board.fights import lifecycle
from board.fights.choice import Submission
from board.models import Post
from board.referee import Slip
from jimothy.models import Belligerent, Nation, War
from jimothy.services import fighting, nations

# Round brackets cannot be in a real nation's name, so the two names never clash.
OPPONENT = f"{nations.STRAW_KINGDOM} (practice)"
HINT = "Type any Defense Forces, write a line and attack. Nothing here counts"


def begin(*, player: User, nation: Nation, text: str = "") -> Post:
    """Any nation may, eligible or not."""

    def set_up(war: War) -> Post:
        straw = nations.straw_kingdom(nation.region)
        seat = partial(Belligerent.objects.create, match=war)
        own = seat(**Belligerent.describing(nation), side=1, accepted=True)
        seat(nation=straw, player=straw.owner, name=OPPONENT, side=2, accepted=True)
        opening = replace(war.opening_now(started_at=war.declared_at), practice=True)
        slip = Slip(headline=f"{nation} takes on {nations.STRAW_KINGDOM}", lines=(HINT,))
        return fighting.start_with_a_clock(
            war, opening, slip, Submission(war.pk, player, own.pk, 0, text)
        )

    return lifecycle.practise(War(game="jimothy"), player, nation, text, set_up)
