"""What a campaign waits on, outside its fights: for a player's inbox, and for its front page."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Q, QuerySet

from accounts.models import User
from board.addresses import address_of
from board.fights import games
from board.fights.games import Task
from board.models import Prompt
from board.models.threads import post_url
from board.prepared import Blank, Prepared
from gank.models import Alteration, Campaign, Candidate, Character, Cue, Feat, WaitingClash


@dataclass
class Wait:
    prompt: str
    rows: QuerySet[Any]
    campaign: str  # the way to it
    whose: str  # the way to the player. Empty for every narrator
    title: str
    route: str
    key: str  # for the route

    def _of(self, *only: Q) -> QuerySet[Any]:
        """One call of `filter`, so that each condition is on the same member."""
        conditions = [Q(**{f"{self.campaign}__is_ended": False}), *only]
        if not self.whose:
            conditions.append(Q(**{f"{self.campaign}__members__narrates_since__isnull": False}))
        return self.rows.filter(*conditions)

    @property
    def player(self) -> str:
        return self.whose or f"{self.campaign}__members__player"

    @property
    def cause(self) -> QuerySet[Any]:
        return self._of(Q(**{self.player: Blank("player")}))

    @cached_property
    def of_a_player(self) -> Prepared[Any]:
        return Prepared(lambda: self.cause.values_list(*self._columns, f"{self.campaign}__name"))

    def of_a_campaign(self, campaign: Campaign) -> QuerySet[Any, Any]:
        rows = self._of(Q(**{self.campaign: campaign}))
        return rows.values_list(*self._columns, f"{self.player}__username")

    @property
    def _columns(self) -> tuple[str, ...]:
        return self.title, self.key, "scene__thread__post_count" if self.is_in_a_scene else "pk"

    @property
    def is_in_a_scene(self) -> bool:
        return self.route == "thread"

    def task(self, title: str, key: int, last_post: int, who: str) -> Task:
        return Task(
            game="gank",
            title=title,
            who=who,
            prompt=self.prompt,
            url=post_url(key, last_post) if self.is_in_a_scene else address_of(self.route, key),
            match_id=key if self.is_in_a_scene else None,
        )


IN_A_SCENE = {
    "campaign": "scene__campaign",
    "title": "scene__thread__title",
    "route": "thread",
    "key": "scene",
}
ON_A_SHEET = {
    "campaign": "character__campaign",
    "title": "character__name",
    "route": "gank:sheet",
    "key": "character",
}
A_SHEET = {"campaign": "campaign", "title": "name", "route": "gank:sheet", "key": "id"}
OF_THE_LIVING = Q(character__status=Character.Status.ACTIVE) & ~Q(
    character__approval=Character.Approval.AWAY
)
IN_AN_OPEN_THREAD = Q(scene__thread__locked=False, scene__thread__hidden=False)
LIVING = Character.objects.active()

ON_PLAYERS = (
    Wait(
        "Post in the scene",
        Cue.objects.filter(IN_AN_OPEN_THREAD),
        whose="player",
        **IN_A_SCENE,
    ),
    Wait(
        "Answer the clash",
        WaitingClash.objects.filter(IN_AN_OPEN_THREAD),
        whose="target__owner",
        **IN_A_SCENE,
    ),
    Wait(
        "Mend the character",
        LIVING.filter(approval=Character.Approval.SENT_BACK),
        whose="owner",
        **A_SHEET,
    ),
    Wait(
        "Approve the character",
        LIVING.filter(approval=Character.Approval.ASKED),
        whose="",
        **A_SHEET,
    ),
    Wait(
        "Judge the feat",
        Feat.objects.filter(OF_THE_LIVING, status=Feat.Status.ASKED),
        whose="",
        **ON_A_SHEET,
    ),
    Wait(
        "Judge the alteration",
        Alteration.objects.filter(OF_THE_LIVING, status=Alteration.Status.ASKED),
        whose="",
        **ON_A_SHEET,
    ),
)
FOR_NARRATORS = {each.prompt for each in ON_PLAYERS if not each.whose}  # any one of them will do
# Who is at the door is for the narrators to know, so the front page leaves these out.
AT_THE_DOOR = (
    Wait(
        "Answer the invitation",
        Candidate.objects.filter(is_invited=True),
        "campaign",
        "player",
        "campaign__name",
        "gank:invitation",
        "campaign",
    ),
    Wait(
        "Answer the request to join",
        Candidate.objects.filter(is_invited=False),
        "campaign",
        "",
        "player__username",
        "gank:members",
        "campaign",
    ),
)


def causes() -> list[QuerySet[Any]]:
    return [each.cause for each in (*ON_PLAYERS, *AT_THE_DOOR)]


def on_player(player: User) -> list[Task]:
    waits = (*ON_PLAYERS, *AT_THE_DOOR)
    return [each.task(*row) for each in waits for row in each.of_a_player(player=player.pk)]


def in_campaign(campaign: Campaign) -> list[Task]:
    """Each task's `who` is the player that it waits on."""
    prompts = Prompt.objects.filter(match__thread__forum=campaign, match__thread__locked=False)
    in_fights = [
        Task(
            game="gank",
            title=str(each.match),
            who=each.player.username,
            prompt=games.wording("gank", each.code),
            url=each.match.thread.last_post_url,
            deadline=each.match.deadline if each.timed else None,
        )
        for each in prompts.select_related("player", "match__thread")
    ]
    return in_fights + [
        each.task(*row) for each in ON_PLAYERS for row in each.of_a_campaign(campaign)
    ]
