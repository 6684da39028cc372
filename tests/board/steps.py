"""What players do on the board's pages, and set-up that loads no page."""

from accounts.models import User
from board.threads import posting
from tests.factories import PASSWORD, fresh
from tests.surfer import Surfer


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


def change_settings(governor, section, /, **fields):
    page = governor.get("/admin/").follow("Site settings").follow(section).submit("Save", **fields)
    assert not page.error, page.error
    return page


def sign_up(name, surfer=None, /, **fields):
    """Returns the new player, signed in."""
    surfer = surfer or Surfer()
    passwords = {"password1": PASSWORD, "password2": PASSWORD}
    page = surfer.get("/accounts/signup/").submit("Sign Up", username=name, **passwords | fields)
    assert not page.error, page.error
    surfer.user = User.objects.get(username=name)
    return surfer


def start_thread(player, title, text="Hello."):
    return player.get("/forums/talk/new/").submit("Start the thread", title=title, text=text)


def say(player, thread, text):
    return player.get(thread).submit("Post", text=text)
