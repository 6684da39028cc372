"""Gank's fields that players write in, and the columns that copy them."""

from typing import Any

from django.db.models import Q

from accounts.models import User
from board import personas
from board.models import Picture, Post, Thread
from board.moderation.redaction import player_names
from board.moderation.redaction.copies import Copies
from board.moderation.redaction.sources import (
    REMOVED,
    UNNAMED,
    UNTITLED,
    Image,
    Name,
    Place,
    ProseSource,
    Source,
)
from gank.characters import services as characters
from gank.models import (
    Alteration,
    Campaign,
    CatalogueEntry,
    Character,
    Combatant,
    Feat,
    Handout,
    LedgerLine,
    MoveKind,
    NarratorAction,
    Proposal,
    SceneChallenge,
    StateKind,
    Swag,
    WaitingClash,
)
from gank.models.characters import INFO, name_key

Place(Character, lambda it: it.owner, personas.threads_with)


class CharacterName(Name):
    def check(self, row: Character, name: str) -> None:
        characters.check_name(row, name)

    def write(self, row: Character, text: str) -> None:
        row.name, row.name_key = text, name_key(text)
        row.save(update_fields=["name", "name_key"])


class Portrait(Image):
    def put(self, row: Character, data: bytes) -> None:
        characters.set_portrait(row, data)


IN_ITS_FIGHTS = {Thread: "seats__fight", Post: "seats__fight__thread__posts"}

CharacterName(Character, "name", "name", UNNAMED, offered_on=IN_ITS_FIGHTS)
Portrait(Character, "picture", "portrait")
for _field in INFO:
    Source(Character, _field, _field.replace("_", " "))
Source(Swag, "name", "swag", REMOVED, home="character", only={"entry": None})
Source(Feat, "circumstance", "feat", REMOVED, home="character", only={"kind": Feat.Kind.DEED})
Source(Alteration, "text", "alteration", REMOVED, home="character")

Copies(Combatant, ("creature", "stunt"), "fight")
Copies(LedgerLine, ("reason",), naming_players=("reason",))
Copies(Feat, ("circumstance",))


def _senior_narrator(campaign: Campaign) -> User | None:
    return User.objects.filter(pk__in=[it.player_id for it in campaign.narrators[:1]]).first()


class Cover(Image):
    def put(self, row: Campaign, data: bytes) -> None:
        row.picture = Picture.replacing(row.picture_id, data)


Place(Campaign, _senior_narrator, lambda it: Q(forum=it.pk))
Source(Campaign, "name", "name", UNTITLED)
Source(Campaign, "call", "call for players")
ProseSource(Campaign, "pitch", "pitch")
Cover(Campaign, "picture", "picture")
for _model in (CatalogueEntry, MoveKind, StateKind):
    _own: dict[str, Any] = {"home": "campaign", "only": {"campaign__isnull": False}}
    Source(_model, "name", str(_model._meta.verbose_name), REMOVED, **_own)
    Source(_model, "description", "description", **_own)
Source(StateKind, "score_name", "score of a state", REMOVED, **_own)

Place(Handout, lambda it: it.author, lambda it: Q(pk__in=[]))
Source(Handout, "title", "title", UNTITLED)
ProseSource(Handout, "text", "text")

Copies(Swag, ("name",), only={"entry__campaign__isnull": False})
Copies(Character, ("sent_back_for",))  # redacted like the notification that quotes it
Copies(WaitingClash, ("move",), "scene")
Copies(SceneChallenge, ("terms",), "scene")
Copies(Proposal, ("terms",))  # only its player and the narrators read it
Copies(NarratorAction, ("changes",), "post__thread")

player_names.register(
    "An encounter by {}",
    "Waiting for {} to begin",
    "{} calls it off",
    "{} narrates",
    "{} now narrates",
    "{} no longer narrates",
    "{} takes over as narrator",
    "{} starts the campaign",
    "{} ends the campaign",
    "{} reopens the campaign",
    "{} hands the campaign over to ",
    " hands the campaign over to {}",
    "{} changes the table's rules",
    "{} changes * in the catalogue",
    "{} lets only members read",
    "{} lets everyone read",
    "{} invites you to the campaign",
    "{} declines to join “",
    "{} asks to join “",
    "{} has no place for you",
    "{} joins the table",
    "{} leaves the table",
    "{} removes * from the table",
    " removes {} from the table",
    "{} has removed you from ",
    "{} opens a fight: ",
    "{} has approved ",
    "{} has sent * back: ",
    "{} has written the alteration of ",
    *(
        f"The scene waits {word} {others}{{}}"
        for word in ("for", "on")  # stored posts have both
        for others in ("", "*, ", "* and ")
    ),
    " was taken by {}",
    "Cast by {}",
    "Given * by {}",
    "Changed by {}",
    "Corrected by {}: “",
    "Granted a feat by {}: ",
    " was taken back by {}",
    ", says {}",
)
