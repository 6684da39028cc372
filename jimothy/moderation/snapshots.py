"""Snapshots of nations, regions and stakes, by which rulings on them are overturned."""

from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet

import jimothy.laboratory.adopt_rules  # noqa: F401 (registers its snapshot)
from accounts.models import User
from board.fights import log
from board.models import Challenge, Fight
from board.moderation.snapshots import Change, Overturn, Snapshot
from board.records import Json
from board.referee import Refusal
from jimothy.models import Belligerent, Nation, Region, RmbWar, StatBlockImport, War
from jimothy.nations import ledger
from jimothy.nations import services as nations
from jimothy.rmb import duplicates
from jimothy.rules.stat_block import StatBlock, fault
from jimothy.rules.state import ADVANCED_COMBAT_LEVEL

BLOCK = ("level", "max_hp", "modifier")
CHOICE = ("open_choice_id", "chose_modifier", "has_chosen")


class Level(Snapshot[Nation]):
    code, model, under = "level", Nation, {Nation: "pk", Fight: "seats__fight"}
    fields = (*BLOCK, *CHOICE, "wins", "losses", "advanced", "joined_association")

    def describe(self, row: Nation) -> Mapping[str, object]:
        return {
            row.name: str(row.stat_block),
            f"Advanced combat for {row}": "on" if row.advanced else "off",
        }

    def revert(self, row: Nation, change: Change, overturn: Overturn) -> None:
        """Subtracts the ruling's effect, so that later wins and losses are kept."""
        was, left, now = change.was, change.left, self.read(row)
        due = {name: now[name] + was[name] - left[name] for name in (*BLOCK, "wins", "losses")}
        block = StatBlock(*(due[name] for name in BLOCK))
        if fault(block):
            raise Refusal(
                f"A later penalty or defeat has used up what this would take from {row}. "
                "Overturn any later penalty first, or correct its level instead."
            )
        if block != row.stat_block:
            war = War.objects.filter(pk=overturn.fight_id or 0).first()
            ledger.write_line(row, block, overturn.cause, war)
        if all(now[name] == left[name] for name in (*BLOCK, "open_choice_id")):
            due |= {name: was[name] for name in CHOICE}
        due |= {
            name: was[name] for name in ("advanced", "joined_association") if name in change.fields
        }
        for name, value in due.items():
            setattr(row, name, value)
        row.advanced &= row.level >= ADVANCED_COMBAT_LEVEL
        row.save()


class Owner(Snapshot[Nation]):
    code, model, under = "owner", Nation, {Nation: "pk"}
    fields = ("owner_id", "claim_token", "verified")

    def describe(self, row: Nation) -> Mapping[str, object]:
        return {f"Player of {row}": str(row.owner)}

    def revert(self, row: Nation, change: Change, overturn: Overturn) -> None:
        if row.owner_id != change.left["owner_id"] or row.verified > change.left["verified"]:
            raise Refusal(
                f"{row} has since changed hands or been proved with NationStates. "
                "You can still transfer it."
            )
        nations.transfer(row, User.objects.get(pk=change.was["owner_id"]), overturn.cause)
        self.write(row, change.was, overturn)


class Admission(Snapshot[Nation]):
    code, model, under = "admission", Nation, {Nation: "pk"}
    fields = ("admitted", "region_confirmed", "region_doubted", "region_id")

    def describe(self, row: Nation) -> Mapping[str, object]:
        found = "confirmed" if row.region_confirmed else "not confirmed"
        return {
            f"{row} in {row.region}": "not found there" if row.region_doubted else found,
            f"{row} may play wherever it is": "yes" if row.admitted else "no",
        }

    def revert(self, row: Nation, change: Change, overturn: Overturn) -> None:
        if row.region_id != change.left["region_id"] and "admitted" not in change.fields:
            overturn.notes.append(f"{row} has moved to {row.region} since, so nothing changes.")
        else:
            super().revert(row, change, overturn)


class OnTheRoster(Snapshot[Nation]):
    code, model, under, aspect = "roster", Nation, {Nation: "pk"}, "roster"
    fields = ("id",)

    def find(self, **lookup: object) -> QuerySet[Nation]:
        return super().find(**lookup).only("name")  # there may be thousands

    def describe(self, row: Nation) -> Mapping[str, object]:
        return {row.name: "plays here"}

    def remove(self, row: Nation, overturn: Overturn) -> None:
        if row.claim_token and not (row.seats.exists() or row.penalties.exists()):
            row.delete()
        else:
            overturn.notes.append(f"{row} has been claimed or has played since, so it stays.")

    def recreate(self, change: Change, overturn: Overturn) -> None:
        raise Refusal("Those nations are gone. Move the roster in again.")


class Embassy(Snapshot[Region]):
    code, model, under = "embassy", Region, {Region: "pk"}
    fields = ("embassy",)

    def describe(self, row: Region) -> Mapping[str, object]:
        return {row.name: row.relation}


class OpenChallenge(Snapshot[Challenge]):
    code, model, under = "challenge", Challenge, {Region: "player__nations__region"}
    only, fields = {"game": "jimothy"}, ("status",)

    def describe(self, row: Challenge) -> Mapping[str, object]:
        return {f"{row}\0{row.pk}": row.status}

    def write(self, row: Challenge, values: dict[str, Any], overturn: Overturn) -> None:
        if not Challenge.objects.filter(game=row.game, sheet_id=row.sheet_id, status="open"):
            super().write(row, values, overturn)


class Import(Snapshot[StatBlockImport]):
    code, model, under = "import", StatBlockImport, {Nation: "nation"}
    fields = ("status",)

    def describe(self, row: StatBlockImport) -> Mapping[str, object]:
        return {f"The import of {row}": row.get_status_display()}

    def write(self, row: StatBlockImport, values: dict[str, Any], overturn: Overturn) -> None:
        if row.nation.imports.filter(pk__gt=row.pk).exists():
            overturn.notes.append(f"{row.nation} has asked again since, and that request counts.")
        else:
            super().write(row, values, overturn)

    def put_back(self, change: Change, overturn: Overturn) -> None:
        if not self.rows(pk=change.pk).exists():
            raise Refusal("That request has been replaced since. Decide the new one.")
        super().put_back(change, overturn)


class Debt(Snapshot[Belligerent]):
    code, model, under = "debt", Belligerent, {Belligerent: "pk", Fight: "fight"}
    fields = ("debt", "debt_awaits")

    def describe(self, row: Belligerent) -> Mapping[str, object]:
        return {f"Stakes of {row}": row.debt or "none"}

    def write(self, row: Belligerent, values: dict[str, Any], overturn: Overturn) -> None:
        if values.get("debt") == Belligerent.Debt.OWED and not (row.result or overturn.fight_id):
            overturn.notes.append(f"{row} is no longer the loser, so it owes nothing.")
            values = {"debt": "", "debt_awaits": ""}
        super().write(row, values, overturn)
        if overturn.fight_id is None:
            with log.changing(War, row.fight_id):  # saving the war recomputes its tasks
                pass


class CountedOnce(Snapshot[RmbWar]):
    """A voided war can be counted again from a paste. The void then cannot be overturned."""

    code, model, under = "counted", RmbWar, {Fight: "war"}

    def read(self, row: RmbWar) -> Json:
        return {"counts": bool(row.war and row.war.status != Fight.Status.CALLED_OFF)}

    def revert(self, row: RmbWar, change: Change, overturn: Overturn) -> None:
        if change.was["counts"] and (why := duplicates.why_counted_twice(row)):
            raise Refusal(f"{why} Void that one first.")


class DeclarationSeen(Snapshot[War]):
    code, model, under = "sighting", War, {Fight: "pk"}
    fields = ("seen_at", "seen_proof")
