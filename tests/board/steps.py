"""Set-up for the board's tests that loads no page."""

from django.http import QueryDict

from board.threads import posting
from tests.factories import fresh
from tests.random_play import composer_of


def make_move(player, fight, label, text="", /, **fields):
    """Plays the composer's first choice that has this label, with its defaults and `fields`."""
    user = fresh(player.user)
    offered = composer_of(fight.pk, user)
    choices = [each for each in offered.choices if label in each.label and not each.why_not]
    choice = min(choices, key=lambda each: each.label != label)
    data = QueryDict(mutable=True)
    data.update({"choice": choice.key, "seen": str(offered.seen)})
    for field in choice:
        value = fields.get(field.name, field.value())
        values = value if isinstance(value, list) else [value]
        data.setlist(field.html_name, [str(it) for it in values if it is not None])
    return composer_of(fight.pk, user, data.urlencode()).play(text)


def make_post(player, thread, text, **fields):
    return posting.reply(player=fresh(player.user), thread_id=thread.pk, text=text, **fields)


def notifications(player):
    return player.get("/inbox/").texts("#notices a")
