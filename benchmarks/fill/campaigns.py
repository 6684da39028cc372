"""Campaigns, with their members, cast, handouts and scenes."""

from dataclasses import replace
from itertools import cycle

from accounts.models import User
from benchmarks.fill import community
from benchmarks.prose import prose
from board import personas
from board.fights.choice import Submission
from board.models import Post, Thread
from gank.campaigns import cast, handouts, joining, party, scenes
from gank.campaigns import services as campaigns
from gank.models import Campaign, Character, Handout
from tests import seed

PLAYERS = 4
SCENE_POSTS, LONG_SCENE_POSTS = 30, 500
WHISPER_EVERY = 10


def fill(table: Campaign, players: list[User], size: int) -> dict[str, object]:
    """`table` gets as many members as a campaign takes, and a past. The others are small."""
    narrator = table.narrators[0].player
    everyone = _join(table, players[: joining.MOST_MEMBERS - table.members.count()])
    for number in range(9 * size):
        details = replace(cast.BLANK, name=f"Stranger {number}")
        stranger = cast.add(player=narrator, campaign=table, details=details)
        _handout(table, number)
        past = _scene(table, [*everyone[:PLAYERS], stranger], SCENE_POSTS)
        scenes.close(Submission(past.pk, narrator, None, None, prose(number)))
    for number, host in enumerate(players[100 : 100 + 5 * size]):
        other = campaigns.start(player=host, name=f"Tale {number}", members_only=False)
        joining.join_by_link(player=narrator, campaign=other, token=other.token)
        for page in range(3):
            _handout(other, page)
        _scene(other, _join(other, players[30 : 30 + PLAYERS]), SCENE_POSTS)
    facts = {"scene": _scene(table, everyone, SCENE_POSTS).pk}
    for name, host in zip(("public", "private"), players[-2:], strict=True):
        campaign = campaigns.start(
            player=host, name="The Salt Road", members_only=name == "private"
        )
        present = _join(campaign, players[:PLAYERS])
        facts[f"{name}_scene"] = _scene(campaign, present, LONG_SCENE_POSTS).pk
    return facts | {"members": [seed.session_of(it.player) for it in table.members.all()]}


def _handout(campaign: Campaign, number: int) -> None:
    narrator, handout = campaign.narrators[0].player, Handout(campaign=campaign)
    handouts.write(player=narrator, handout=handout, title=f"Map {number}", text=prose(number))
    handouts.set_shown(player=narrator, handout=handout, is_shown=True)


def _join(campaign: Campaign, players: list[User]) -> list[Character]:
    copies = []
    for player in players:
        joining.join_by_link(player=player, campaign=campaign, token=campaign.token)
        original = player.characters.in_lobby().get()
        copies.append(party.copy_in(player=player, campaign=campaign, original=original))
        party.approve(player=campaign.narrators[0].player, character=copies[-1])
    return copies


def _scene(campaign: Campaign, present: list[Character], posts: int) -> Thread:
    """One in a members-only campaign has whispers."""
    narrator, words = campaign.narrators[0].player, {"title": "The ford", "text": prose(0)}
    thread = scenes.open_scene(player=narrator, campaign=campaign, present=present, **words).thread
    lines = [
        {
            "author": speaker.owner,
            "persona": personas.key_of(speaker),
            "is_whisper": campaign.members_only and number % WHISPER_EVERY == 1,
        }
        for number, speaker in zip(range(1, posts), cycle(present))
    ]
    community.write(thread, lines)
    present[0].owner.whispers.add(*Post.objects.filter(thread=thread, is_whisper=True))
    return thread
