"""A campaign's tasks outside fights, for a player's inbox and for the front page."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from django.urls import reverse

from accounts.models import User
from board.fights import games
from board.fights.interfaces import Task
from board.models import FightTask
from gank.campaigns.joining import invitation_url
from gank.models import (
    Alteration,
    Campaign,
    Candidate,
    Character,
    Feat,
    Proposal,
    Scene,
    SceneChallenge,
    SceneTask,
    WaitingClash,
)

APPROVE, JUDGE_FEAT, JUDGE_ALTERATION, JUDGE_PROPOSAL = FOR_NARRATORS = (
    "Approve the character",
    "Judge the feat",
    "Judge the alteration",
    "Price the proposal",
)


class CampaignTask(NamedTuple):
    campaign_id: int | None
    player_id: int | None  # None if any narrator will do
    label: str
    title: str
    url: str
    thread_id: int | None = None

    def shown(self, who: str) -> Task:
        return Task(
            game="gank",
            title=self.title,
            who=who,
            label=self.label,
            url=self.url,
            fight_id=self.thread_id,
        )


def on_player(player: User) -> Iterator[Task]:
    members = player.memberships.filter(forum__is_ended=False).select_related("forum")
    own = {each.forum_id: each for each in members}
    narrated = [pk for pk, member in own.items() if member.narrates_since]
    for task in (*_in_campaigns(own), *_requests_to_join(narrated)) if own else ():
        if task.player_id == player.pk or (task.player_id is None and task.campaign_id in narrated):
            yield task.shown(own[task.campaign_id or 0].forum.name)
    invitations = player.candidacies.filter(is_invited=True, campaign__is_ended=False)
    for pk, name in invitations.values_list("campaign", "campaign__name"):
        url = invitation_url(pk)
        yield Task(game="gank", title=name, who=name, label="Answer the invitation", url=url)


def in_campaign(campaign: Campaign) -> list[Task]:
    """Return every member's tasks, except requests to join. `who` is the player's name."""
    fight_tasks = FightTask.objects.filter(
        fight__thread__forum=campaign, fight__thread__locked=False
    )
    in_fights = [
        Task(
            game="gank",
            title=str(each.fight),
            who=each.player.username,
            label=games.wording("gank", each.code),
            url=each.fight.thread.last_post_url,
            deadline=each.fight.deadline if each.timed else None,
        )
        for each in fight_tasks.select_related("player", "fight__thread")
    ]
    return in_fights + [
        task.shown(str(member))
        for task in (() if campaign.is_ended else _in_campaigns([campaign.pk]))
        for member in campaign.members_by_id.values()
        if member.player_id == task.player_id or (task.player_id is None and member.narrates_since)
    ]


def _in_campaigns(ids: Collection[int]) -> Iterator[CampaignTask]:
    scenes = Scene.objects.filter(campaign__in=ids, thread__locked=False, thread__hidden=False)
    for task in SceneTask.objects.filter(scene__in=scenes).select_related("scene__thread"):
        yield _in_scene(task.scene, task.player_id, "Post in the scene")
    clashes = WaitingClash.objects.filter(scene__in=scenes)
    for clash in clashes.select_related("scene__thread", "target"):
        yield _in_scene(clash.scene, clash.target.owner_id, "Answer the clash")
    for challenge in SceneChallenge.open_in(scene__in=scenes).select_related("scene__thread"):
        yield _in_scene(challenge.scene, challenge.character.owner_id, "Face the challenge")
    playable = Character.objects.playable().filter(campaign__in=ids)
    for character in playable.exclude(approval=Character.Approval.APPROVED):
        if character.approval == Character.Approval.SENT_BACK:
            yield _on_sheet(character, character.owner_id, "Revise the character")
        else:
            yield _on_sheet(character, None, APPROVE)
    for proposal in Proposal.objects.filter(character__in=playable).select_related("character"):
        yield _on_sheet(proposal.character, None, JUDGE_PROPOSAL)
    for model, label in ((Feat, JUDGE_FEAT), (Alteration, JUDGE_ALTERATION)):
        asked = model.objects.filter(character__in=playable, status=model.Status.ASKED)
        yield from (
            _on_sheet(each.character, None, label) for each in asked.select_related("character")
        )


def _requests_to_join(ids: Collection[int]) -> Iterator[CampaignTask]:
    requests = Candidate.objects.filter(campaign__in=ids, is_invited=False)
    for pk, name in requests.values_list("campaign", "player__username"):
        url = reverse("gank:members", args=[pk])
        yield CampaignTask(pk, None, "Answer the request to join", name, url)


def _in_scene(scene: Scene, player_id: int, label: str) -> CampaignTask:
    url = scene.thread.last_post_url
    return CampaignTask(scene.campaign_id, player_id, label, str(scene), url, scene.pk)


def _on_sheet(character: Character, player_id: int | None, label: str) -> CampaignTask:
    url = character.get_absolute_url()
    return CampaignTask(character.campaign_id, player_id, label, character.name, url)
