"""Set-up for the board's tests that loads no page."""

from board.threads import posting
from tests.factories import fresh


def make_post(player, thread, text, **fields):
    return posting.reply(player=fresh(player.user), thread_id=thread.pk, text=text, **fields)


def notifications(player):
    return player.get("/inbox/").texts("#notices a")
