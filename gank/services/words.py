"""What players publish in Gank, and where the game copies anybody's words."""

from board.models import Post, Thread
from board.moderation.words.copies import Copies
from board.moderation.words.sources import REMOVED, UNNAMED, Image, Name, Place, Source
from board.threads import voices
from gank.models import Alteration, Character, Combatant, Feat, LedgerLine, Swag
from gank.models.characters import name_key
from gank.services import characters

INFO = ("species", "body_type", "colours", "age", "height", "weight", "sex", "orientation", "notes")

Place(Character, lambda it: it.owner, voices.threads_with)


class CharacterName(Name):
    def check(self, row: Character, name: str) -> None:
        characters.check_name(row, name)

    def write(self, row: Character, text: str) -> None:
        row.name, row.name_key = text, name_key(text)
        row.save(update_fields=["name", "name_key"])


class Portrait(Image):
    def put(self, row: Character, data: bytes) -> None:
        characters.set_portrait(row, data)


IN_ITS_FIGHTS = {Thread: "seats__match", Post: "seats__match__thread__posts"}

CharacterName(Character, "name", "name", UNNAMED, offered_on=IN_ITS_FIGHTS)
Portrait(Character, "picture", "portrait")
for _field in INFO:
    Source(Character, _field, _field.replace("_", " "))
Source(Swag, "name", "swag", REMOVED, home="character", only={"entry": None})
Source(Feat, "circumstance", "feat", REMOVED, home="character", only={"kind": Feat.Kind.DEED})
Source(Alteration, "text", "alteration", REMOVED, home="character")

Copies(Combatant, ("creature",), "match")
Copies(LedgerLine, ("reason",))
Copies(Feat, ("circumstance",))
