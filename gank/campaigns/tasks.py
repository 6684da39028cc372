"""A campaign's tasks outside fights, for a player's inbox and for the front page."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from django.db.models import QuerySet

from accounts.addresses import url
from accounts.models import User
from board import site_cache
from board.fights import games
from board.fights.interfaces import Task
from board.models import FightTask, Thread
from gank.campaigns.joining import invitation_url
from gank.models import (
    Alteration,
    Campaign,
    Candidate,
    Character,
    Feat,
    Proposal,
    SceneChallenge,
    SceneTask,
    WaitingClash,
)

Approval = Character.Approval
APPROVE, JUDGE_FEAT, JUDGE_ALTERATION, JUDGE_PROPOSAL = FOR_NARRATORS = (
    "Approve the character",
    "Judge the feat",
    "Judge the alteration",
    "Price the proposal",
)
FOR_A_FIGHT_TASK = (
    *("code", "timed", "player__username"),
    *("fight__deadline", "fight__thread__title", "fight__thread__post_count"),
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
    members = player.memberships.filter(forum__is_ended=False)
    rows = members.values_list("forum", "forum__name", "narrates_since")
    own = {pk: name for pk, name, _ in rows}
    narrated = [pk for pk, _, narrates_since in rows if narrates_since]
    for task in (*_in_campaigns(own), *_requests_to_join(narrated)) if own else ():
        if task.player_id == player.pk or (task.player_id is None and task.campaign_id in narrated):
            yield task.shown(own[task.campaign_id or 0])
    invitations = player.candidacies.filter(is_invited=True, campaign__is_ended=False)
    for pk, name in invitations.values_list("campaign", "campaign__name"):
        label = "Answer the invitation"
        yield Task(game="gank", title=name, who=name, label=label, url=invitation_url(pk))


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
        for each in fight_tasks.select_related("player", "fight__thread").only(*FOR_A_FIGHT_TASK)
    ]
    if campaign.is_ended:
        return in_fights
    # Whatever changes these expires the members' stored tasks, and so the site's cache.
    others = site_cache.cached(("tasks", campaign.pk), lambda: list(_in_campaigns([campaign.pk])))
    return in_fights + [
        task.shown(str(member))
        for task in others
        for member in campaign.members_by_id.values()
        if member.player_id == task.player_id or (task.player_id is None and member.narrates_since)
    ]


def _in_scenes(rows: QuerySet[Any], player: str) -> QuerySet[Any, Any]:
    rows = rows.filter(scene__thread__locked=False, scene__thread__hidden=False)
    return rows.values_list("scene__campaign", player, "scene", "scene__thread__title")


def _on_sheets(rows: QuerySet[Any]) -> QuerySet[Any, Any]:
    rows = rows.filter(Character.is_playable("character__"))
    return rows.values_list("character__campaign", "character", "character__name")


# Built once, since building a query takes longer than running it.
IN_SCENES = {
    "Post in the scene": _in_scenes(SceneTask.objects.all(), "player"),
    "Answer the clash": _in_scenes(WaitingClash.objects.all(), "target__owner"),
    "Face the challenge": _in_scenes(SceneChallenge.open_in(), "character__owner"),
}
UNAPPROVED = (
    Character.objects.active()
    .filter(approval__in=[Approval.ASKED, Approval.SENT_BACK])
    .values_list("campaign", "pk", "name", "owner", "approval")
)
ON_SHEETS = {
    JUDGE_PROPOSAL: _on_sheets(Proposal.objects.all()),
    JUDGE_FEAT: _on_sheets(Feat.objects.filter(status=Feat.Status.ASKED)),
    JUDGE_ALTERATION: _on_sheets(Alteration.objects.filter(status=Alteration.Status.ASKED)),
}


def _in_campaigns(ids: Collection[int]) -> Iterator[CampaignTask]:
    """None of the campaigns has ended."""
    for label, rows in IN_SCENES.items():
        for campaign_id, player_id, pk, title in rows.filter(scene__campaign__in=ids):
            yield CampaignTask(campaign_id, player_id, label, title, Thread(pk=pk).unread_url, pk)
    for campaign_id, pk, name, owner_id, approval in UNAPPROVED.filter(campaign__in=ids):
        if approval == Approval.SENT_BACK:
            yield _on_sheet(campaign_id, owner_id, "Revise the character", pk, name)
        else:
            yield _on_sheet(campaign_id, None, APPROVE, pk, name)
    for label, rows in ON_SHEETS.items():
        for campaign_id, pk, name in rows.filter(character__campaign__in=ids):
            yield _on_sheet(campaign_id, None, label, pk, name)


def _on_sheet(campaign: int, player: int | None, label: str, pk: int, name: str) -> CampaignTask:
    return CampaignTask(campaign, player, label, name, url("gank:sheet", pk))


def _requests_to_join(ids: Collection[int]) -> Iterator[CampaignTask]:
    requests = Candidate.objects.filter(campaign__in=ids, is_invited=False)
    for pk, name in requests.values_list("campaign", "player__username"):
        yield CampaignTask(pk, None, "Answer the request to join", name, url("gank:members", pk))
