"""Registers the fields in which Jimothy's players publish, and the columns that copy them."""

from typing import Any

from django.db.models import Q

from accounts.models import User
from board import personas
from board.models import Post, Removal, Thread
from board.moderation.redaction import player_names, sources
from board.moderation.redaction.copies import Copies
from board.moderation.redaction.sources import REMOVED, UNNAMED, Place, Source
from board.referee import Refusal
from board.threads import prose
from jimothy.models import LevelChange, Nation, Region, RmbPost, RmbWar, War
from jimothy.nations import services as nations
from jimothy.nationstates import names

Place(Nation, lambda nation: nation.owner, personas.threads_with)
Place(
    Region,
    owner=lambda region: None,
    threads=lambda region: Q(pk__in=[]),
    others=lambda region: User.objects.filter(nations__region=region, is_active=True),
)


class NationStatesName(sources.Name):
    """A name from which the slug, and so the URL, is derived."""

    def check(self, row: Nation | Region, name: str) -> None:
        if not names.is_valid(name):
            raise Refusal("Such a name has only letters, digits, spaces and hyphens.")
        Removal.check_name(name)
        others = self.rows().exclude(pk=row.pk)
        if others.filter(slug=names.to_id(name)).exists():
            raise Refusal(f"The name {name} is taken.")

    def write(self, row: Nation | Region, text: str) -> None:
        row.name, row.slug = text, names.to_id(text)
        row.save(update_fields=["name", "slug"])
        if isinstance(row, Nation):
            nations.link_seats(row, row.get_absolute_url())


class Lore(sources.ProseSource):
    """Removal clears only the HTML. The source stays in the owner's form to be corrected."""

    def read(self, row: Nation | Region) -> str:
        return row.as_written if row.lore_html else ""

    def write(self, row: Any, text: str) -> None:
        if text:
            super().write(row, text)
        else:
            row.lore_html = ""
            prose.save_text(row)


class Flag(sources.Image):
    def put(self, row: Nation, data: bytes) -> None:
        nations.set_flag(row, self.field, data)


IN_ITS_WARS = {Thread: "seats__fight", Post: "seats__fight__thread__posts"}

NationStatesName(Nation, "name", "name", UNNAMED, offered_on=IN_ITS_WARS)
Source(Nation, "full_name", "full name")
Lore(Nation, "lore", "lore")
Flag(Nation, "uploaded_flag", "flag")
Flag(Nation, "fetched_flag", "flag from NationStates")
NationStatesName(Region, "name", "region’s name", UNNAMED, offered_on={Nation: "nations"})
Lore(Region, "lore", "welcome")
Source(War, "stakes", "stakes", REMOVED, home="thread", offered_on={Post: "thread__posts"})

Copies(Nation, ("full_name",))
Copies(War, ("stakes", "seen_proof"), "pk")
Copies(RmbWar, ("nations",))
Copies(RmbPost, ("text", "mistake", "query"))
Copies(LevelChange, ("reason",), naming_players=("reason",))
Copies(Region, ("embassy_request",))

player_names.register(
    "{} asks to count",
    "{} does not confirm “",
    "{} has dismissed “",
    "Claimed by {}",
    " is claimed by {}",
    "Corrected by {}: “",
    "Moved in, approved by {}",
    "So says {}",
    "Transferred to {} by ",
    "Transferred to * by {}",
    " passes from * to {}",
    " passes from {} to ",
)
