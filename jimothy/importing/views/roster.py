"""Importing a roster, and the links by which players claim its nations."""

import csv
from typing import Any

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
from board.forms.pages import attempt, form_page, posted
from jimothy.importing import rosters, services
from jimothy.importing.forms import RosterForm
from jimothy.models import Nation


@login_required
def roster(request: HttpRequest) -> HttpResponse:
    governor = signed_in(request)
    if not governor.is_governor:
        raise PermissionDenied("Only the governor imports a roster.")
    form = RosterForm(posted(request), request.FILES or None)
    links = _claim_links()
    context: dict[str, Any] = {"form": form, "game": "jimothy", "links": links}
    context["all_links"] = "\n".join(map(": ".join, links))
    if form.is_valid():
        text = form.cleaned_data["roster"]
        read = rosters.read(text)
        faults = services.faults_in(read)
        if "import" in request.POST and not faults:
            with attempt(form):
                services.import_roster(governor=governor, roster=read)
                messages.success(request, "They have moved in. Send each player their link.")
                return redirect("jimothy:roster")
        form.data = {"roster": text[: rosters.LONGEST]}  # an upload is shown again as text
        context |= {"rows": read.rows, "faults": faults, "unread": read.unread}
    return render(request, "jimothy/importing/roster.html", context)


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
        lambda _: services.claim(player=signed_in(request), token=token),
        title=f"Claim {nation}",
        intro=f"The governor has moved it in at {nation.stat_block}. This link works once.",
        button="It is mine",
        game="jimothy",
    )
