"""What the composer offers in a campaign's threads, outside its fights."""

from django.http import QueryDict

from accounts.models import User
from board.fights.choice import Choice
from board.models import Thread
from gank.campaigns.choices import challenges, clashes, narrator_actions, scenes
from gank.campaigns.choices.base import CampaignContext


def choices(thread: Thread, player: User, data: QueryDict) -> list[Choice]:
    context = CampaignContext(thread, player)
    if thread.is_closed:
        return [scenes.Reopen(context, data)] if context.narrates else []
    offered: list[Choice] = []
    if context.is_a_scene:
        offered += [*challenges.choices(context, data), *clashes.choices(context, data)]
    if context.narrates:
        offered += scenes.choices(context, data) if context.is_a_scene else ()
        offered += narrator_actions.choices(context, data)
    return offered
