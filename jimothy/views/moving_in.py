import csv
import re
from typing import Any

import ftfy
from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import signed_in
from board.referee import Refusal
from board.web.fields import LinesField
from board.web.form_pages import attempt, form_page, posted
from jimothy.models import Nation
from jimothy.moving_in import rosters, stat_blocks, workbooks
from jimothy.nationstates import client
from jimothy.rules.stat_block import HIGHEST_LEVEL, StatBlock, fault, nearest_legal
from jimothy.services import moving_in
from jimothy.views.linking import check_rate
from jimothy.views.nations import own_nation

DISPATCH_LINK = re.compile(r"\S*page=dispatch/id=([0-9]{1,12})\S*", re.IGNORECASE)


def yes_or_no(label: str) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label=label,
        choices=[(True, "Yes"), (False, "No")],
        coerce=lambda value: value == "True",
        widget=forms.RadioSelect,
    )


class PasteForm(forms.Form):
    source = LinesField(
        label="Your old stat block",
        is_published=False,
        max_length=stat_blocks.LONGEST,
        widget=forms.Textarea({"rows": 10}),
    )


class BlockForm(forms.Form):
    source = LinesField(
        max_length=stat_blocks.LONGEST, widget=forms.HiddenInput, is_published=False
    )
    level = forms.IntegerField(min_value=0, max_value=HIGHEST_LEVEL)
    max_hp = forms.IntegerField(label="Maximum HP", min_value=1, max_value=100_000)
    modifier = forms.IntegerField(label="Damage modifier", min_value=0, max_value=100_000)
    association = yes_or_no("In the Battle Association")
    advanced = yes_or_no("On advanced combat")

    @property
    def block(self) -> StatBlock | None:
        values = [self.cleaned_data.get(name) for name in ("level", "max_hp", "modifier")]
        return None if None in values else StatBlock(*values)  # type: ignore[arg-type]


@login_required
def stat_block(request: HttpRequest, slug: str) -> HttpResponse:
    """Paste, look at what was understood, and send it to the officers."""
    nation = own_nation(request, slug)
    context = {"title": f"Move {nation} in", "game": "jimothy", "linked": client.is_on()}
    if "level" in request.POST:
        data = request.POST.dict()
        if "nearest" in data:
            data |= dict(
                zip(("level", "max_hp", "modifier"), data["nearest"].split(), strict=False)
            )
        return _check_block(request, nation, BlockForm(data), context, send="send" in data)
    form = PasteForm(posted(request))
    if form.is_valid():
        with attempt(form):
            source = _fetched(request, form.cleaned_data["source"])
            understood = {k: v for k, v in vars(stat_blocks.read(source)).items() if v is not None}
            block_form = BlockForm({"source": source, **understood})
            for name in block_form.fields:
                block_form.fields[name].error_messages["required"] = "We could not read this one."
            return _check_block(request, nation, block_form, context, send=False)
    return render(request, "jimothy/move_in.html", {"paste_form": form, **context})


def _fetched(request: HttpRequest, source: str) -> str:
    if not (link := DISPATCH_LINK.fullmatch(source)):
        return source
    if not client.is_on():
        raise Refusal("This site is not linked to NationStates. Paste the dispatch's text instead.")
    check_rate(request)
    return client.dispatch(link[1])[: stat_blocks.LONGEST]


def _check_block(
    request: HttpRequest, nation: Nation, form: BlockForm, context: dict[str, Any], send: bool
) -> HttpResponse:
    is_valid, block = form.is_valid(), form.block
    if block and fault(block):
        context |= {"fault": fault(block), "nearest": nearest_legal(block)}
    elif block and is_valid and send:
        with attempt(form):
            rest = {name: form.cleaned_data[name] for name in ("source", "association", "advanced")}
            moving_in.ask_to_import(player=signed_in(request), nation=nation, block=block, **rest)
            messages.success(request, "An officer will look at it.")
            return redirect(nation)
    return render(request, "jimothy/move_in.html", {"form": form, **context})


class RosterForm(forms.Form):
    roster = LinesField(
        label="Paste the rows", required=False, strip=False, widget=forms.Textarea({"rows": 10})
    )
    file = forms.FileField(label="Or upload them, as .xlsx, .ods or CSV", required=False)

    def clean(self) -> None:
        if not (upload := self.cleaned_data.get("file")):
            return
        content = upload.read()
        if content.startswith(b"\xd0\xcf\x11\xe0"):
            raise forms.ValidationError("That is an old or locked workbook. Save it as .xlsx.")
        if not content.startswith(b"PK\x03\x04"):
            self.cleaned_data["roster"] = ftfy.guess_bytes(content[: 2 * rosters.LONGEST + 4])[0]
            return
        with attempt(self):
            self.cleaned_data["roster"] = workbooks.as_text(content)


@login_required
def roster(request: HttpRequest) -> HttpResponse:
    governor = signed_in(request)
    if not governor.is_governor:
        raise PermissionDenied("Only the governor imports a roster.")
    form = RosterForm(posted(request), request.FILES or None)
    context: dict[str, Any] = {
        "links": (links := _claim_links()),
        "all_links": "\n".join(map(": ".join, links)),
    }
    if form.is_valid():
        text = form.cleaned_data["roster"]
        read = rosters.read(text)
        faults = moving_in.faults_in(read)
        if "import" in request.POST and not faults:
            with attempt(form):
                moving_in.import_roster(governor=governor, roster=read)
                messages.success(request, "They have moved in. Send each player their link.")
                return redirect("jimothy:roster")
        form.data = {"roster": text[: rosters.LONGEST]}  # an upload is handed back as text
        context |= {"rows": read.rows, "faults": faults, "unread": read.unread}
    return render(request, "jimothy/roster.html", {"form": form, "game": "jimothy", **context})


def _claim_links() -> list[tuple[str, str]]:
    unclaimed = Nation.objects.exclude(claim_token="").values_list("name", "claim_token")
    return [
        (name, settings.SITE_URL + reverse("jimothy:claim", args=[it])) for name, it in unclaimed
    ]


@never_cache
@require_safe
@login_required
def claim_links(request: HttpRequest) -> HttpResponse:
    if not signed_in(request).is_governor:
        raise PermissionDenied("Only the governor has the claim links.")
    download = {"Content-Disposition": 'attachment; filename="claim-links.csv"'}
    response = HttpResponse(content_type="text/csv; charset=utf-8", headers=download)
    # A spreadsheet would run a name such as -A1 as a formula.
    rows = ((name if name[0].isalnum() else f"'{name}", link) for name, link in _claim_links())
    csv.writer(response).writerows([("Nation", "Link"), *rows])
    return response


@login_required
def claim(request: HttpRequest, token: str) -> HttpResponse:
    nation = Nation.objects.filter(claim_token=token).first()
    if nation is None:
        raise PermissionDenied("That link has been used, or was not copied whole.")
    return form_page(
        request,
        forms.Form(posted(request)),
        lambda _: moving_in.claim(player=signed_in(request), token=token),
        title=f"Claim {nation}",
        intro=f"The governor has moved it in at {nation.stat_block}. This link works once.",
        button="It is mine",
        game="jimothy",
    )
