"""Set-up for the board's tests that loads no page."""

from board.threads import posting
from tests.factories import fresh


def make_post(player, thread, text, **fields):
    return posting.reply(player=fresh(player.user), thread_id=thread.pk, text=text, **fields)


def notifications(player):
    """Every notification in the inbox, with each thread's group opened."""
    found = []
    for group in player.get("/inbox/").select("#notification-list > li"):
        if link := group.cssselect("a[href^='?thread=']"):
            found += player.get(f"/inbox/{link[0].get('href')}").texts(".headline")
        else:
            found += [" ".join(it.text_content().split()) for it in group.cssselect(".headline")]
    return found
