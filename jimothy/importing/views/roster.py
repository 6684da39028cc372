"""The governor's page for importing a roster, and for seeing who has not come yet."""

import csv
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts import site_settings
from board import roles
from board.forms.pages import attempt, posted
from board.markup import without_brackets
from jimothy.importing import rosters, services
from jimothy.importing.forms import RosterForm
from jimothy.models import Claim, Nation

NAMED_IN_A_POST = 60


@login_required
def roster(request: HttpRequest) -> HttpResponse:
    governor = roles.signed_in_governor(request, "imports a roster")
    form = RosterForm(posted(request), request.FILES or None)
    links = _claim_links()
    context: dict[str, Any] = {"form": form, "game": "jimothy", "links": links}
    context |= {"all_links": "\n".join(map(": ".join, links)), **_who_has_come(links)}
    if form.is_valid():
        text = form.cleaned_data["roster"]
        read = rosters.read(text)
        rows, already_here = services.split(read)
        if "import" in request.POST and not read.faults:
            with attempt(form):
                services.import_roster(governor=governor, roster=read)
                messages.success(
                    request, "They have moved in. Now post the link for their players."
                )
                return redirect("jimothy:roster")
        form.data = {"roster": text[: rosters.LONGEST]}  # an upload is shown again as text
        context |= {"rows": rows, "already_here": already_here, "read": read}
        context["harmless"] = services.harmless(rows)
    return render(request, "jimothy/importing/roster.html", context)


def _who_has_come(links: list[tuple[str, str]]) -> dict[str, Any]:
    """With two messages for the regional board, which shows a link only as its bare address."""
    link, site = settings.SITE_URL + reverse("jimothy:join"), site_settings.current()
    how = f"Pick your nation from the list, and it keeps its level: {link}"
    batches = [links[at : at + NAMED_IN_A_POST] for at in range(0, len(links), NAMED_IN_A_POST)]
    return {
        "invitation": f"Our wars are now refereed at {without_brackets(site.name)}. {how}",
        "reminders": [
            f"{', '.join(f'[nation]{name}[/nation]' for name, _ in some)}: "
            f"we are still waiting for you at {without_brackets(site.name)}. {how}"
            for some in batches
        ],
        "come": Nation.objects.filter(is_from_roster=True, claim_token="").count(),
        "asking": set(Claim.objects.values_list("nation__name", flat=True)),
    }


def _claim_links() -> list[tuple[str, str]]:
    """Sorted here, since SQLite would read every nation to get them in order."""
    rows = Nation.objects.unclaimed().order_by().values_list("slug", "name", "claim_token")
    return [
        (name, settings.SITE_URL + reverse("jimothy:claim", args=[token]))
        for _, name, token in sorted(rows)
    ]


@never_cache
@require_safe
@login_required
def claim_links(request: HttpRequest) -> HttpResponse:
    roles.signed_in_governor(request, "has the claim links")
    download = {"Content-Disposition": 'attachment; filename="claim-links.csv"'}
    response = HttpResponse(content_type="text/csv; charset=utf-8", headers=download)
    # A spreadsheet would run a name such as -A1 as a formula.
    rows = ((name if name[0].isalnum() else f"'{name}", link) for name, link in _claim_links())
    csv.writer(response).writerows([("Nation", "Link"), *rows])
    return response
