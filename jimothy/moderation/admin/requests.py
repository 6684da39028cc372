"""Moderators' tools for requests: embassies, admission and stat-block imports."""

from board.moderation import snapshots
from board.moderation.admin.tools import Tool
from board.moderation.snapshots import Root
from jimothy.importing import services as importing
from jimothy.models import Nation, Region, StatBlockImport
from jimothy.regions import services as regions


class GrantEmbassy(Tool):
    model, slug, label, service = Region, "grant", "Grant an embassy", regions.answer_embassy
    fixed, default_reason = {"answer": Region.Embassy.OPEN}, "Its nations are welcome here."

    @classmethod
    def applies(cls, row: Region) -> bool:
        return regions.may_answer(row, cls.fixed["answer"])


class RefuseEmbassy(GrantEmbassy):
    slug, label = "refuse", "Refuse the embassy"
    fixed, default_reason = {"answer": Region.Embassy.REFUSED}, ""


class CloseEmbassy(RefuseEmbassy):
    slug, label, fixed = "close", "Close the embassy", {"answer": Region.Embassy.CLOSED}
    about = "Its nations can start no new war. Those that have started go on."


class ConfirmRegion(Tool):
    model, slug, label = Nation, "confirm", "Confirm that it is in its region"
    service, default_reason = regions.confirm_region, "It is there on NationStates."

    @classmethod
    def applies(cls, row: Nation) -> bool:
        return not row.region_confirmed


class DoubtRegion(Tool):
    model, slug, label = Nation, "doubt", "Say that it is not in its region"
    service, fixed = regions.confirm_region, {"found": False}

    @classmethod
    def applies(cls, row: Nation) -> bool:
        return not (row.region_confirmed or row.region_doubted)


class Admit(Tool):
    model, slug, label, service = Nation, "admit", "Admit it, whatever its region", regions.admit
    fixed, default_reason = {"admitted": True}, "It is welcome here as a guest."

    @classmethod
    def applies(cls, row: Nation) -> bool:
        return row.admitted != cls.fixed["admitted"]


class EndAdmission(Admit):
    slug, label, fixed, default_reason = "revoke", "End its admission", {"admitted": False}, ""


class ApproveImport(Tool):
    model, slug, label = StatBlockImport, "approve", "Approve the import"
    service, row_as, fixed = importing.judge_import, "asked", {"approve": True}
    about = "Levels that the nation has won or lost here while it waited are kept, on top."
    default_reason = "It agrees with the nation's record."

    @classmethod
    def applies(cls, row: StatBlockImport) -> bool:
        return row.status == StatBlockImport.Status.ASKED

    def facts(self) -> dict[str, object]:
        return snapshots.facts([Root.of(self.row.nation)])


class RefuseImport(ApproveImport):
    slug, label, fixed = "refuse", "Refuse the import", {"approve": False}
    about = default_reason = ""
