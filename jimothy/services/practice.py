"""A war against the referee, which answers at once and changes no stat block."""

from dataclasses import replace

from django.db import transaction

from accounts.models import User
from board.models import Match, Post
from board.referee import NotAllowed, Slip
from board.services import log
from board.services.log import Submission
from jimothy.models import Belligerent, Nation, War
from jimothy.services import fighting, nations
from jimothy.services.standing import stand

NAME = nations.STRAW_KINGDOM


@transaction.atomic
def begin(*, player: User, nation: Nation, text: str = "") -> Post:
    """Any nation may, eligible or not. One that is already practising goes back to that."""
    if nation.owner_id != player.pk:
        raise NotAllowed(f"{nation} is not your nation.")
    if seat := nation.seats.filter(match__practice=True, match__status__in=Match.OPEN).first():
        return Post.objects.filter(thread=seat.match_id).latest("number")
    opponent = nations.straw_kingdom(nation.region)
    title = f"{nation} at practice"
    war = log.open_match(War, game="jimothy", player=player, title=title, words=text, practice=True)
    own = Belligerent.objects.create(
        **Belligerent.describing(nation), match=war, side=1, accepted=True
    )
    # Round brackets cannot be in a real nation's name, so the two names never clash.
    Belligerent.objects.create(
        match=war,
        nation=opponent,
        player=opponent.owner,
        name=f"{NAME} (practice)",
        side=2,
        accepted=True,
    )
    fighting.start(war, replace(war.opening_now(started_at=war.declared_at), practice=True))
    lines = ("Type any Defense Forces, write a line and attack. Nothing here counts",)
    slip = Slip(headline=f"{nation} takes on {NAME}", lines=lines)
    post = log.append(war, slip, by=Submission(war.pk, player, own.pk, 0, text))
    stand(war)
    return post
