from typing import Any, ClassVar

from django import forms
from django.contrib import admin
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string

from accounts.admin_queues import Queue
from accounts.models import signed_in
from board import access
from board.models import Case, Ruling
from board.moderation import overturning, settle_cases, snapshots
from board.moderation.admin.redaction import RemoveWords
from board.moderation.admin.threads import as_written
from board.moderation.admin.tools import Tool, ToolAdmin
from board.moderation.fight_snapshots import thread_facts
from board.moderation.redaction import sources
from board.moderation.snapshots import Root


class CaseTool(Tool):
    model = Case
    kind: ClassVar[str]

    @classmethod
    def applies(cls, row: Case) -> bool:
        return row.is_open and row.kind == cls.kind

    def facts(self) -> dict[str, object]:
        about = self.row.post or self.row.appealed
        return thread_facts(about.thread_id) if about and about.thread_id else {}

    def run(self, **data: Any) -> str:
        super().run(**data)
        return "admin:index"


class HideReported(CaseTool):
    slug, label, fixed = "hide", "Hide the post", {"hide": True}
    kind, service = Case.Kind.REPORT, settle_cases.settle_report

    @classmethod
    def applies(cls, row: Case) -> bool:
        return super().applies(row) and bool(row.post and row.post.text and not row.post.hidden)

    def facts(self) -> dict[str, object]:
        return thread_facts(self.row.post.thread_id) | snapshots.facts([Root.of(self.row.post)])


class RemoveReported(RemoveWords):
    model, slug = Case, "words"

    @classmethod
    def applies(cls, row: Case) -> bool:
        return row.is_open and row.kind == Case.Kind.REPORT and bool(row.reported())

    @property
    def page(self) -> Model:
        page: Model = self.row.reported()
        return page

    def run(self, **data: Any) -> str:
        settle_cases.close_report(self.moderator, self.row)
        super().run(**data)
        return "admin:index"


class Dismiss(CaseTool):
    slug, label, fixed = "dismiss", "Close the report", {"hide": False}
    kind, service = Case.Kind.REPORT, settle_cases.settle_report
    about = "For when nothing is wrong, or it has been dealt with. Nothing is published."
    default_reason = "Nothing more is needed."

    def prepare(self) -> None:
        self.fields["reason"].widget, self.fields["reason"].required = forms.HiddenInput(), False


class UpholdDispute(CaseTool):
    slug, label, fixed = "undo", "Undo the turn", {"uphold": True}
    kind, service = Case.Kind.DISPUTE, settle_cases.settle_dispute


class RejectDispute(UpholdDispute):
    slug, label, fixed = "stands", "Let the turn stand", {"uphold": False}


class OverturnForm(Tool):
    about = "What the ruling did is put back, as the preview shows."
    in_words_only = forms.BooleanField(
        required=False,
        help_text="Say in public that it was wrong, but put nothing back. "
        "This is for when later play stands in the way.",
    )


class UpholdAppeal(CaseTool, OverturnForm):
    kind, service, for_governor = Case.Kind.APPEAL, settle_cases.settle_appeal, True
    slug, label, fixed = "overturn", "Overturn the ruling", {"overturn": True}

    def facts(self) -> dict[str, object]:
        return overturning.facts(self.row.appealed)


class OverturnRuling(OverturnForm):
    """Overturn without an appeal. The governor may overturn any ruling, an officer their own."""

    model, slug, label, service = Ruling, "overturn", "Overturn it", overturning.overturn

    @classmethod
    def applies(cls, row: Ruling) -> bool:
        return not row.is_overturned

    def facts(self) -> dict[str, object]:
        return overturning.facts(self.row)


class RejectAppeal(CaseTool):
    kind, service, for_governor = Case.Kind.APPEAL, settle_cases.settle_appeal, True
    slug, label, fixed = "confirm", "Let the ruling stand", {"overturn": False}


OPEN_CASES = Case.objects.filter(is_open=True).select_related("player", "post__thread")


@admin.register(Case)
class CaseAdmin(ToolAdmin):
    queues = [
        Queue(f"{kind.label}s", OPEN_CASES.filter(kind=kind), access.cases_for, is_urgent=True)
        for kind in Case.Kind
    ]
    list_display = ["__str__", "text", "opened_at", "is_open"]
    list_filter = ["is_open", "kind"]
    search_fields = ["text", "player__username"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Case]:
        return access.cases_shown_to(signed_in(request)).select_related("player", "post__thread")

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        if obj and obj.place:
            return ["sender", "text", "reported", "is_open"]
        about = ["appealed", "its_reason"] if obj and obj.appealed_id else ["post", "written"]
        return ["sender", "text", *about, "is_open"]

    def reported(self, case: Case) -> str:
        page = case.reported()
        words = [(it.label, it.show(row)) for it, row in sources.published_on(page)] if page else []
        context = {"page": page, "words": words, "opts": page and page._meta, "case": case}
        return render_to_string("admin/_reported.html", context)

    def written(self, case: Case) -> str:
        return as_written(case.post) if case.post else ""

    def its_reason(self, case: Case) -> str:
        assert case.appealed
        facts = overturning.facts(case.appealed)
        return render_to_string("admin/_ruling.html", {"ruling": case.appealed, "facts": facts})

    @admin.display(description="From")
    def sender(self, case: Case) -> str:
        return str(case.player)


@admin.register(Ruling)
class RulingAdmin(ToolAdmin):
    list_display = ["summary", "moderator", "role", "outcome", "at"]
    fields = ["summary", "reason", "moderator", "role", "thread", "outcome", "at"]
    list_filter = ["role", "outcome"]
    list_select_related = ["moderator"]
    search_fields = ["summary", "reason", "moderator__username"]

    def buttons(self, request: HttpRequest, row: Ruling) -> list[type[Tool]]:
        tools = super().buttons(request, row)
        if overturning.why_no_overturn(signed_in(request), row):
            return [tool for tool in tools if tool is not OverturnRuling]
        return tools
