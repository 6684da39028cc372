"""How a player reaches the moderators, and the public log of what they decided."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from accounts.models import signed_in
from board.forms import CaseForm
from board.models import Post, Ruling
from board.services import cases
from board.views.forms import form_page, posted

RULINGS_PER_PAGE = 30


@login_required
def report(request: HttpRequest, pk: int) -> HttpResponse:
    post = get_object_or_404(Post, pk=pk)

    def save(data: dict[str, Any]) -> Post:
        cases.report(player=signed_in(request), post=post, **data)
        messages.success(request, "The moderators have your report.")
        return post

    return form_page(
        request,
        CaseForm(posted(request)),
        save,
        title=f"Report post {post.number}",
        intro="Only the moderators see this, or that it came from you.",
        button="Report it",
    )


@login_required
def dispute(request: HttpRequest, pk: int) -> HttpResponse:
    post = get_object_or_404(Post, pk=pk)
    return form_page(
        request,
        CaseForm(posted(request)),
        lambda data: cases.dispute(player=signed_in(request), post=post, **data),
        title=f"Dispute turn {post.number}",
        intro="This is posted in the thread, for the narrator or a moderator to settle. "
        "The clock keeps running meanwhile.",
        button="Dispute it",
    )


@login_required
def appeal(request: HttpRequest, pk: int) -> HttpResponse:
    ruling, player = get_object_or_404(Ruling, pk=pk), signed_in(request)
    if request.method != "POST" and (reason := cases.why_no_appeal(player, ruling)):
        raise PermissionDenied(reason)

    def save(data: dict[str, Any]) -> str:
        cases.appeal(player=player, ruling=ruling, **data)
        messages.success(request, "The governor has your appeal.")
        return ruling.post.get_absolute_url() if ruling.post else "rulings"

    return form_page(
        request,
        CaseForm(posted(request)),
        save,
        title="Appeal to the governor",
        intro=f"The ruling: {ruling}. You can appeal it once, and the governor's word is final.",
        button="Appeal",
    )


@require_safe
def rulings(request: HttpRequest) -> HttpResponse:
    log = Ruling.objects.select_related("moderator", "post__thread").prefetch_related("parties")
    page = Paginator(log, RULINGS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "board/rulings.html", {"page": page})
