from typing import Any, ClassVar

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string

from accounts.models import signed_in
from board.models import Case, Ruling
from board.moderation import overturning, settling
from board.moderation.admin.threads import as_written
from board.moderation.admin.tools import Tool, ToolAdmin
from board.moderation.fight_parts import thread_facts


class Finding(Tool):
    model = Case
    kind: ClassVar[str]

    @classmethod
    def applies(cls, row: Case) -> bool:
        return row.is_open and row.kind == cls.kind

    def facts(self) -> dict[str, object]:
        thread_id = (self.row.post or self.row.appealed).thread_id
        return thread_facts(thread_id) if thread_id else {}

    def run(self, **data: Any) -> str:
        super().run(**data)
        return "admin:index"


class HideReported(Finding):
    slug, label, fixed = "hide", "Hide the post", {"hide": True}
    kind, service = Case.Kind.REPORT, settling.settle_report


class Dismiss(HideReported):
    slug, label, fixed = "dismiss", "Leave the post alone", {"hide": False}

    def prepare(self) -> None:
        self.fields["reason"].help_text = "Nothing is published."
        self.fields["reason"].required = False


class UpholdDispute(Finding):
    slug, label, fixed = "undo", "Undo the turn", {"uphold": True}
    kind, service = Case.Kind.DISPUTE, settling.settle_dispute


class RejectDispute(UpholdDispute):
    slug, label, fixed = "stands", "Let the turn stand", {"uphold": False}


class Overturning(Tool):
    about = "What the ruling did is put back, as the preview shows."
    in_words_only = forms.BooleanField(
        required=False,
        help_text="Say in public that it was wrong, but put nothing back. "
        "This is for when later play stands in the way.",
    )


class Overturn(Finding, Overturning):
    kind, service, for_governor = Case.Kind.APPEAL, settling.settle_appeal, True
    slug, label, fixed = "overturn", "Overturn the ruling", {"overturn": True}

    def facts(self) -> dict[str, object]:
        return overturning.facts(self.row.appealed)


class TakeBack(Overturning):
    """With no appeal. The governor may overturn any ruling, and an officer their own."""

    model, slug, label, service = Ruling, "overturn", "Overturn it", overturning.overturn

    @classmethod
    def applies(cls, row: Ruling) -> bool:
        return not row.is_overturned

    def facts(self) -> dict[str, object]:
        return overturning.facts(self.row)


class Confirm(Finding):
    kind, service, for_governor = Case.Kind.APPEAL, settling.settle_appeal, True
    slug, label, fixed = "confirm", "Let the ruling stand", {"overturn": False}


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
    list_display = ["summary", "moderator", "role", "outcome", "at"]
    fields = ["summary", "reason", "moderator", "role", "thread", "outcome", "at"]
    list_filter = ["role", "outcome"]
    list_select_related = ["moderator"]
    search_fields = ["summary", "reason", "moderator__username"]

    def buttons(self, request: HttpRequest, row: Ruling) -> list[type[Tool]]:
        may_not = overturning.why_no_overturn(signed_in(request), row)
        return [
            tool for tool in super().buttons(request, row) if not (may_not and tool is TakeBack)
        ]
