from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, ClassVar

from django import forms
from django.http import QueryDict

from accounts.models import User
from board import sql
from board.fights.choice import Choice, Submission
from board.models import Post, Thread
from gank.campaigns import scenes
from gank.models import Campaign, Character, WaitingClash

# Each page of a scene runs it. It has a row for each character present, and one if there is none.
SCENE = """
    SELECT present.character_id, present.count,
        EXISTS (SELECT 1 FROM gank_waitingclash WHERE scene_id = scene.thread_id),
        EXISTS (SELECT 1 FROM gank_scenechallenge WHERE scene_id = scene.thread_id),
        (SELECT free_pairing FROM gank_campaign WHERE forum_ptr_id = scene.campaign_id)
    FROM gank_scene scene
    LEFT JOIN gank_scenecharacter present ON present.scene_id = scene.thread_id
    WHERE scene.thread_id = %s
"""


class CampaignContext:
    """What the choices need to know about a campaign's thread and the member viewing it."""

    def __init__(self, thread: Thread, player: User) -> None:
        self.thread, self.player = thread, player
        self.narrates = thread.forum.is_narrated_by(player)
        rows = sql.rows(SCENE, [thread.pk])
        self.is_a_scene = bool(rows)
        self.counts = {character: count for character, count, *_ in rows}
        self.has_clashes = any(row[2] for row in rows)
        self.has_challenges = any(row[3] for row in rows)
        self.free_pairing = any(is_free for *_, is_free in rows)

    @cached_property
    def campaign(self) -> Campaign:
        return Campaign.objects.get(pk=self.thread.forum_id)

    @cached_property
    def known(self) -> list[Character]:
        """The characters visible to this member, with those in the scene first."""
        known = (
            it for it in scenes.in_play(self.thread.forum) if self.narrates or not it.is_unseen
        )
        return sorted(known, key=lambda each: each.pk not in self.counts)

    @property
    def present(self) -> list[Character]:
        return [each for each in self.known if each.pk in self.counts]

    @property
    def party(self) -> list[Character]:
        return [each for each in self.known if not each.is_cast]

    @property
    def others_characters(self) -> list[Character]:
        return [each for each in self.party if each.owner_id != self.player.pk]

    @property
    def clashes(self) -> Iterable[WaitingClash]:
        waiting = WaitingClash.objects.filter(scene=self.thread.pk)
        return waiting.select_related("actor", "target") if self.has_clashes else ()


class CampaignChoice(Choice):
    preselect = goes_stale = False
    service: ClassVar[Callable[..., Post]]  # called with the submission and the cleaned data

    def __init__(self, context: CampaignContext, data: QueryDict, variant: str = "") -> None:
        self.context = context
        super().__init__(None, data, variant)

    def offer_rows(self, name: str, rows: Mapping[Any, str], if_none: str) -> Any:
        """Fill a field with rows, so that it cleans to a row. Return the selected row."""
        by_key = {str(row.pk): row for row in rows}
        field = self.fields[name]
        assert isinstance(field, forms.TypedChoiceField)
        field.choices = [(key, rows[row]) for key, row in by_key.items()]
        field.coerce, field.initial = by_key.get, next(iter(by_key), None)
        self.why_not = self.why_not or (None if rows else if_none)
        return by_key.get(self.data.get(self.add_prefix(name), ""), next(iter(rows), None))

    def play(self, submission: Submission) -> Post:
        return type(self).service(submission, **self.cleaned_data)


def named(characters: Iterable[Character]) -> dict[Character, str]:
    return {each: each.name + " (unseen)" * each.is_unseen for each in characters}
