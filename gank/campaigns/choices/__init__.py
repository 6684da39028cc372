"""What the composer offers in a campaign's threads, outside its fights."""

from django.http import QueryDict

from accounts.models import User
from board.fights.choice import Choice
from board.models import Thread
from gank.campaigns.choices import clashes, narrator_actions, scenes
from gank.campaigns.choices.base import Table


def choices(thread: Thread, player: User, data: QueryDict) -> list[Choice]:
    table = Table(thread, player)
    if thread.is_closed:
        return [scenes.Reopen(table, data)] if table.narrates else []
    offered = [*clashes.choices(table, data)] if table.is_a_scene else []
    if table.narrates:
        offered += scenes.choices(table, data) if table.is_a_scene else ()
        offered += narrator_actions.choices(table, data)
    return offered
