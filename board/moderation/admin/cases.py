from typing import Any, ClassVar

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string

from accounts.models import signed_in
from board.models import Case, Ruling
from board.moderation import settling
from board.moderation.admin.fights import thread_facts
from board.moderation.admin.threads import as_written
from board.moderation.admin.tools import Tool, ToolAdmin


class Finding(Tool):
    model = Case
    kind: ClassVar[str]
    finding: ClassVar[dict[str, bool]]

    @classmethod
    def applies(cls, row: Case) -> bool:
        return row.is_open and row.kind == cls.kind

    def facts(self) -> dict[str, object]:
        thread_id = (self.row.post or self.row.appealed).thread_id
        return thread_facts(thread_id) if thread_id else {}

    def run(self, **data: Any) -> str:
        super().run(**self.finding, **data)
        return "admin:index"


class HideReported(Finding):
    slug, label, finding = "hide", "Hide the post", {"hide": True}
    kind, service = Case.Kind.REPORT, settling.settle_report


class Dismiss(HideReported):
    slug, label, finding = "dismiss", "Leave the post alone", {"hide": False}

    def prepare(self) -> None:
        self.fields["reason"].help_text = "Nothing is published."
        self.fields["reason"].required = False


class UpholdDispute(Finding):
    slug, label, finding = "undo", "Undo the turn", {"uphold": True}
    kind, service = Case.Kind.DISPUTE, settling.settle_dispute


class RejectDispute(UpholdDispute):
    slug, label, finding = "stands", "Let the turn stand", {"uphold": False}


class Overturn(Finding):
    kind, service, for_governor = Case.Kind.APPEAL, settling.settle_appeal, True
    slug, label, finding = "overturn", "Overturn the ruling", {"overturn": True}

    def prepare(self) -> None:
        self.about = "What the ruling did is put back, as the preview shows."
        if not self.row.appealed.reversal:
            self.about = (
                "This only says so in public: a ruling of this kind is not put back for you. "
                "Afterwards, make a ruling of your own that puts it right."
            )


class Confirm(Finding):
    kind, service, for_governor = Case.Kind.APPEAL, settling.settle_appeal, True
    slug, label, finding = "confirm", "Let the ruling stand", {"overturn": False}


@admin.register(Case)
class CaseAdmin(ToolAdmin):
    list_display = ["__str__", "text", "opened_at", "is_open"]
    list_filter = ["is_open", "kind"]
    search_fields = ["text", "player__username"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Case]:
        """An officer is not shown who reported their own post."""
        cases = super().get_queryset(request).select_related("player", "post__thread")
        own = Q(kind=Case.Kind.REPORT, post__author=request.user)
        return cases if signed_in(request).is_governor else cases.exclude(own)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        about = ["appealed", "its_reason"] if obj and obj.appealed_id else ["post", "written"]
        return ["player", "text", *about, "is_open"]

    def written(self, case: Case) -> str:
        return as_written(case.post) if case.post else ""

    def its_reason(self, case: Case) -> str:
        return render_to_string("admin/_ruling.html", {"ruling": case.appealed})

    def queues(self, request: HttpRequest) -> dict[str, QuerySet[Case]]:
        kinds = (
            Case.Kind if signed_in(request).is_governor else (Case.Kind.REPORT, Case.Kind.DISPUTE)
        )
        waiting = self.get_queryset(request).filter(is_open=True)
        return {f"{kind.label}s": waiting.filter(kind=kind) for kind in kinds}


@admin.register(Ruling)
class RulingAdmin(ToolAdmin):
    list_display = ["summary", "moderator", "role", "at"]
    fields = [*("summary", "reason", "moderator", "role", "thread", "at")]
    list_filter = ["role"]
    list_select_related = ["moderator"]
    search_fields = ["summary", "reason", "moderator__username"]
