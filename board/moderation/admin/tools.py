"""A moderator's tools: forms that call a service, and show its effect before it is final."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, ClassVar

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path

from accounts.admin_access import ModeratorsRead
from accounts.models import User, signed_in
from board import access
from board.forms.confirmation import dry_run
from board.forms.fields import LinesField
from board.forms.pages import attempt, posted
from board.locks import in_turns
from board.models import Ruling
from board.moderation import snapshots
from board.moderation.snapshots import Root
from board.referee import Refusal, listed

MOST_NAMED = 5
MOST_IN_BULK = 200

_tools: defaultdict[type[Model], list[type["Tool"]]] = defaultdict(list)


class Tool(forms.Form):
    """A subclass with a `model` and a `slug` appears as a button on that model's admin pages."""

    model: ClassVar[type[Model]]
    slug: ClassVar[str]
    label: ClassVar[str]
    about = ""
    service: ClassVar[Callable[..., object]]  # called with the moderator, the row and the fields
    row_as: ClassVar[str] = ""  # the service's argument for the row; defaults to the model's name
    fixed: ClassVar[Mapping[str, object]] = {}  # extra arguments for the service
    default_reason: ClassVar[str] = ""  # a default reason; also makes the tool a bulk action
    in_bulk: ClassVar[bool] = False  # a bulk action whose form is filled in once, for all the rows
    is_only_in_bulk: ClassVar[bool] = False  # where a row's own page has a tool that toggles
    for_governor: ClassVar[bool] = False
    is_list_tool: ClassVar[bool] = False  # shown on the change list, and given no row
    do_not_call_in_templates = True

    reason = LinesField(max_length=1000, help_text="Everyone can read this.")

    def __init_subclass__(cls) -> None:
        if "slug" in vars(cls):
            _tools[cls.model].append(cls)

    def __init__(self, row: Any, moderator: User, data: Any) -> None:
        super().__init__(data, initial={"reason": self.default_reason})
        self.row, self.moderator = row, moderator
        self.prepare()
        self.order_fields([name for name in self.fields if name != "reason"])

    @classmethod
    def applies(cls, row: Any) -> bool:
        return True

    @classmethod
    def each_once(cls, rows: list[Any]) -> list[Any]:
        """The selected rows, less any that would repeat the action."""
        return rows

    def check_in_bulk(self) -> None:
        """Raise a Refusal for a row that must be looked at by itself."""

    def prepare(self) -> None:
        """Adjust the fields for the row."""

    def facts(self) -> dict[str, object]:
        """Return the current values that the tool may change. Keys starting with _ are hidden."""
        return snapshots.facts([Root.of(self.row)] if self.row else [])

    def run(self, **data: Any) -> object:
        """Call the service. May return a URL to redirect to."""
        return type(self).service(moderator=self.moderator, **self.subject(), **self.fixed, **data)

    def remarks(self) -> list[str]:
        """Return extra lines for the preview. Called after `run`."""
        return []

    def subject(self) -> dict[str, Model]:
        return {self.row_as or str(self.model._meta.model_name): self.row}


def tools_for(model: type[Model], row: Model | None, moderator: User) -> list[type[Tool]]:
    return [
        tool
        for tool in _tools[model]
        if tool.is_list_tool == (row is None)
        and not tool.is_only_in_bulk
        and (moderator.is_governor or not tool.for_governor)
        and (row is None or tool.applies(row))
    ]


class ToolAdmin(ModeratorsRead):
    preserve_filters = False  # only saving a form would use them

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        rows = access.all_readable(request.user, self.model)
        return rows.order_by(*order) if (order := self.get_ordering(request)) else rows

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return ["forum_name" if it == "forum" else it for it in super().get_fields(request, obj)]

    @admin.display(description="Forum")
    def forum_name(self, row: Any) -> str:
        """The admin would link to the forum's own form, which only the governor may open."""
        return str(row.forum)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.tool_view)
        name = f"{self.opts.app_label}_{self.opts.model_name}_tool"
        return [
            path("do/<slug:slug>/", view, name=name),
            path("<int:pk>/do/<slug:slug>/", view, name=name),
            *super().get_urls(),
        ]

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        is_governor = signed_in(request).is_governor
        return super().get_actions(request) | {
            tool.slug: (partial(_run_on_each, tool), tool.slug, tool.label)
            for tool in _tools[self.model]
            if (tool.default_reason or tool.in_bulk) and (is_governor or not tool.for_governor)
        }

    def act_on_each(
        self, request: HttpRequest, rows: Iterable[Model], act: Callable[[Any], object], done: str
    ) -> HttpResponse | None:
        """A refused row stops no other. From a row's own page, the to-do list comes next."""
        succeeded = []
        for row in in_turns(list(rows)):
            name = str(row)
            try:
                act(row)
            except Refusal as refusal:
                messages.error(request, str(refusal))
            else:
                self.log_change(request, row, done)
                succeeded.append(name)
        if succeeded:
            many = len(succeeded) > MOST_NAMED
            messages.success(
                request, f"{done}: {f'{len(succeeded)} in all' if many else listed(succeeded)}."
            )
        return redirect("admin:index") if "from_row" in request.POST else None

    def action_applies(self, action: str, row: Any) -> bool:
        return action in (self.actions or ())  # tools have their own buttons

    def buttons(self, request: HttpRequest, row: Any) -> list[type[Tool]]:
        return tools_for(self.model, row, signed_in(request))

    def tool_view(self, request: HttpRequest, slug: str, pk: int | None = None) -> HttpResponse:
        row = None if pk is None else get_object_or_404(self.get_queryset(request), pk=pk)
        tool = next((t for t in _tools[self.model] if t.slug == slug), None)
        if tool is None or tool.is_only_in_bulk or tool.is_list_tool != (row is None):
            raise Http404
        if tool.for_governor and not signed_in(request).is_governor:
            raise PermissionDenied("That is for the governor.")
        back = "../../" if row is None else "../../change/"
        if row is not None and not tool.applies(row):
            messages.error(
                request, f"“{tool.label}” no longer applies here. {request.POST.get('reason', '')}"
            )
            return redirect(back)
        form = tool(row, signed_in(request), posted(request))
        context = self.admin_site.each_context(request) | {"form": form, "back": back}
        if form.is_valid():
            with attempt(form), transaction.atomic():
                preview, then = _preview(form)
                if "confirm" in request.POST and request.POST.get("stamp") == preview["stamp"]:
                    messages.success(request, f"Done: “{tool.label}”.")
                    return redirect(then or back)
                transaction.set_rollback(True)
                context |= preview | {"changed": "confirm" in request.POST}
        context |= {"title": tool.label, "subtitle": row}
        return TemplateResponse(request, "admin/tool.html", context)


def _run_on_each(
    tool: type[Tool], page: ToolAdmin, request: HttpRequest, selected: QuerySet[Any]
) -> HttpResponse | None:
    moderator, rows = signed_in(request), list(selected[: MOST_IN_BULK + 1])
    if not 0 < len(rows) <= MOST_IN_BULK:
        messages.error(request, f"Select from 1 to {MOST_IN_BULK} at a time.")
        return None
    data: dict[str, Any] = {"reason": tool.default_reason}
    if tool.in_bulk:
        form = tool(rows[0], moderator, request.POST if "confirm" in request.POST else None)
        if not form.is_valid():
            context = {"title": tool.label, "form": form, "rows": rows}
            context |= page.admin_site.each_context(request)
            return TemplateResponse(request, "admin/bulk.html", context)
        data = form.cleaned_data

    def run(row: Any) -> None:
        if not tool.applies(row):
            raise Refusal(f"“{tool.label}” does not apply to {row}.")
        with transaction.atomic():
            (each := tool(row, moderator, None)).check_in_bulk()
            each.run(**data)

    return page.act_on_each(request, tool.each_once(rows), run, f"Done, “{tool.label}”")


def _preview(form: Tool) -> tuple[dict[str, Any], Any]:
    newest = Ruling.objects.values_list("pk", flat=True).first() or 0
    tried = dry_run(lambda: form.run(**form.cleaned_data), form.facts, form.cleaned_data)
    made = Ruling.objects.filter(pk__gt=newest, moderator=form.moderator)
    rulings = list(made.values_list("summary", "notes"))
    stamp = hashlib.sha256(repr((tried.stamp, rulings)).encode()).hexdigest()
    preview: dict[str, Any] = {
        "effects": tried.effects,
        "rulings": rulings,
        "remarks": form.remarks(),
    }
    return preview | {"stamp": stamp}, tried.result
