"""Making a move with no request, to set up a test."""

from django.http import QueryDict

from board.fights import games
from board.fights.composer import CampaignComposer, Composer
from board.models import Thread
from tests.factories import fresh


def labelled(options, label):
    """Return the option with this label, or else the first whose label contains it."""
    found = [each for each in options if each.label == label]
    return (found or [each for each in options if label in each.label])[0]


def form_data(form, fields, data):
    """Add to `data` what a browser would send for the form, with `fields` filled in."""
    for field in form:
        value = fields.get(field.name, field.value())
        values = value if isinstance(value, list | tuple) else [value]
        sent = [str(each) for each in values if each is not None and each is not False]
        data.setlist(field.html_name, sent)
    return data


def make_move(player, where, move, text="", /, **fields):
    """Make a move in a fight or a scene without any request, to set up a test."""
    user = fresh(player.user)

    def composer(data):
        thread = Thread.objects.select_related("forum", "fight").get(pk=where.pk)
        if hasattr(thread, "fight"):
            return Composer(games.load(thread.fight), user, data)
        return CampaignComposer(thread, user, data)

    offered = composer(QueryDict())
    choice = labelled([each for each in offered.choices if not each.why_not], move)
    offered.data = data = QueryDict(mutable=True)
    data["choice"], data["seen"] = choice.key, str(offered.seen)
    if fields:  # otherwise the choice is already bound to its defaults
        data["offered"] = choice.key
        offered = composer(form_data(choice, fields, data))
    return offered.play(text)
