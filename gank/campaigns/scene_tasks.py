"""The players that a scene waits on. The caller locks the scene's thread, or the campaign."""

from collections.abc import Iterable

from accounts.models import User
from board import permissions, stored_tasks
from board.models import Notification
from board.notifications.notify import notify
from board.threads import members, posting
from gank.models import Campaign, Character, Scene


def give(scene: Scene, player_ids: Iterable[int]) -> None:
    players = User.objects.filter(pk__in=player_ids).exclude(tasks__scene=scene)
    for player in players.order_by("pk"):
        scene.tasks.create(player=player)
        thread = posting.lock(scene.pk)
        notify([player], Notification.Kind.TURN, f"“{scene}” is waiting for you", thread)


def take(scene: Scene, player: User) -> None:
    """Stop waiting on the player. After the last player, the scene waits on a narrator."""
    if scene.tasks.filter(player=player).delete()[0]:
        stored_tasks.expire(forum_id=scene.campaign_id)
        if not scene.campaign.is_narrated_by(player):
            return_to_narrator(scene)


def take_if_last(scene: Scene, leaving: Character) -> None:
    """Stop waiting on a character's player, unless they narrate or have another in the scene."""
    if leaving.is_cast or scene.campaign.is_narrated_by(leaving.owner):
        return
    others = scene.campaign.characters.party().filter(owner=leaving.owner_id).exclude(pk=leaving.pk)
    if not scene.scene_characters.filter(character__in=others).exists():
        take(scene, leaving.owner)


def stop_waiting_on(campaign: Campaign, player_id: int) -> None:
    """Remove a player's tasks from every scene, when they leave or stop narrating."""
    for scene in campaign.scenes.filter(tasks__player=player_id):
        scene.thread = posting.lock(scene.pk)
        scene.tasks.filter(player=player_id).delete()
        return_to_narrator(scene)
        posting.raise_version(scene.thread)


def return_to_narrator(scene: Scene) -> None:
    """Make an open scene wait on a narrator, unless it is waiting on somebody."""
    narrators = members.players(scene.campaign, narrators=True)
    if narrators and not (scene.thread.is_closed or scene.tasks.exists()):
        able = [each for each in narrators if not permissions.is_suspended(each)] or narrators
        opener = scene.thread.author
        give(scene, [opener.pk if opener in able else able[0].pk])
