"""Snapshots of characters, feats, swag and alterations."""

from collections.abc import Mapping

from django.db.models import QuerySet

from board.fights.sheets import locked
from board.models import Fight
from board.moderation.snapshots import Change, Overturn, Snapshot, WholeRow
from board.records import Json
from board.referee import Refusal, listed
from gank.characters import feats, sheets
from gank.characters.services import write_to_ledger
from gank.models import Alteration, Character, Feat, LedgerLine, Swag
from gank.models.characters import NUMBERS
from gank.moderation import rulings

STORY_TIME = "story-time"
MAXIMUM_OF = {"integrity": "natural_integrity", "skill_points": "natural_skill_points"}


class Sheet(Snapshot[Character]):
    code, model, under = "sheet", Character, {Character: "pk", Fight: "seats__fight"}
    fields = (*NUMBERS, "states", "status", "rested_at")

    def describe(self, row: Character) -> Mapping[str, object]:
        return {f"Sheet of {row}": sheets.summary(row)}

    def revert(self, row: Character, change: Change, overturn: Overturn) -> None:
        """Apply the difference, which keeps what the character has earned or spent since."""
        was, left, now = change.was, change.left, self.read(row)
        due = {name: now[name] + was[name] - left[name] for name in NUMBERS}
        if now["rested_at"] != left["rested_at"]:
            due |= {name: now[name] + due[full] - now[full] for name, full in MAXIMUM_OF.items()}
            if MAXIMUM_OF.keys() & change.fields:
                overturn.notes.append(f"{row} has rested since, so old wounds stay healed.")
        elif now["states"] == left["states"]:
            row.states = was["states"]
        natural = due["natural_integrity"]
        due["integrity"] = max(min(due["integrity"], natural), -natural)
        due["skill_points"] = max(min(due["skill_points"], due["natural_skill_points"]), 0)
        numbers = {name: due[name] - now[name] for name in NUMBERS if due[name] != now[name]}
        seat = row.lasting_seat()
        if seat and seat.fight_id != overturn.fight_id:
            rulings.check_may_change(row, numbers)
        if not rulings.is_possible(due):
            raise Refusal(f"{row} has since spent what this would take. Correct its sheet instead.")
        if numbers:
            line = LedgerLine(
                reason=overturn.cause, numbers=numbers, encounter_id=overturn.fight_id
            )
            write_to_ledger(row, line)
        if now["status"] == left["status"]:
            row.status = was["status"]
        row.save()


class FeatSnapshot(WholeRow[Feat]):
    code, model, under = "feat", Feat, {Character: "character", Fight: "encounter"}
    fields = (
        *("character_id", "kind", "status", "circumstance", "scores", "placed_in"),
        *("encounter_id", "given_in_id", "earned_at"),
    )

    def find(self, **lookup: object) -> QuerySet[Feat]:
        return super().find(**lookup).prefetch_related("opponents")

    def read(self, row: Feat) -> Json:
        return super().read(row) | {"opponents": sorted(each.pk for each in row.opponents.all())}

    def describe(self, row: Feat) -> Mapping[str, object]:
        return {f"Feat of {row}": row.get_status_display()}

    def put_back(self, change: Change, overturn: Overturn) -> None:
        """First take back the feat's point, if it has been placed since."""
        feat = self.rows(pk=change.pk).first()
        if feat and change.left and not change.left["placed_in"]:
            with locked(feat.character) as character:
                feats.unplace(character, feat, overturn.cause)
        super().put_back(change, overturn)

    def recreate(self, change: Change, overturn: Overturn) -> None:
        was = dict(change.was)
        opponents, same = was.pop("opponents"), ("character_id", "encounter_id", "kind")
        if was["encounter_id"] and Feat.objects.filter(**{name: was[name] for name in same}):
            raise Refusal("Another feat has since been given in its place. Take that back first.")
        Feat.objects.create(pk=change.pk, **self.as_python(was)).opponents.set(opponents)


class SwagSnapshot(WholeRow[Swag]):
    code, model, under = "swag", Swag, {Character: "character", Fight: "given_in__thread"}
    fields = ("character_id", "entry_id", "name", "equipped", "is_starting_pick", "given_in_id")

    def describe(self, row: Swag) -> Mapping[str, object]:
        return {f"Swag of {row.character}": listed(each.name for each in row.character.swag.all())}

    def remove(self, row: Swag, overturn: Overturn) -> None:
        """Take the swag back from whoever has it now."""
        row.character.ledger.create(reason=f"{row} was taken back by {overturn.by}")
        row.delete()


class AlterationSnapshot(WholeRow[Alteration]):
    code, model, under = "alteration", Alteration, {Character: "character", Fight: "encounter"}
    fields = (
        *("character_id", "encounter_id", "status", "text"),
        *("ability", "amount", "when", "is_death"),
    )

    def describe(self, row: Alteration) -> Mapping[str, object]:
        return {f"Alteration of {row}": row.get_status_display()}


class Rest(Snapshot[Character]):
    code, model, under, aspect = "rest", Character, {Character: "pk"}, STORY_TIME
    fields = ("at_rest", "rested_at")


class Course(Snapshot[Feat]):
    code, model, under, aspect = "course", Feat, {Character: "character"}, STORY_TIME
    fields = ("days_left",)

    def revert(self, row: Feat, change: Change, overturn: Overturn) -> None:
        """Apply the difference, since more time may have passed."""
        with locked(row.character) as character:
            feats.unplace(character, row, overturn.cause)
        days = change.was["days_left"] - change.left["days_left"]
        self.write(row, {"days_left": row.days_left + days}, overturn)
