"""Forms for reports, disputes and appeals, and the public log of rulings."""

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import urlencode
from django.views.decorators.http import require_safe

from accounts.models import player_called, signed_in
from board import access, permissions
from board.forms.fields import LinesField
from board.forms.pages import form_page, posted
from board.models import Post, Ruling
from board.moderation import cases
from board.moderation.redaction import sources

RULINGS_PER_PAGE = 30


@login_required
def report(request: HttpRequest, pk: int) -> HttpResponse:
    post = access.get_or_404(request.user, Post, pk=pk)
    return form_page(
        request,
        CaseForm(posted(request)),
        lambda data: cases.report(player=signed_in(request), post=post, **data),
        then=post,
        done="The moderators have your report.",
        title=f"Report post {post.number}",
        intro="Only the moderators see this, or that it came from you.",
        button="Report it",
    )


@login_required
def report_page(request: HttpRequest, kind: str, pk: int) -> HttpResponse:
    if kind == "post" or kind not in sources.places():
        raise Http404
    model = sources.places()[kind].model
    page = get_object_or_404(access.all_readable(request.user, model), pk=pk)
    return form_page(
        request,
        CaseForm(posted(request)),
        lambda data: cases.report_page(player=signed_in(request), page=page, **data),
        then=page,
        done="The moderators have your report.",
        title=f"Report this {model._meta.verbose_name}",
        intro=f"“{page}”. Say which words or picture you mean. "
        "Only the moderators see this, or that it came from you.",
        button="Report it",
    )


@login_required
def dispute(request: HttpRequest, pk: int) -> HttpResponse:
    post = access.get_or_404(request.user, Post, pk=pk)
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
    ruling, player = access.get_or_404(request.user, Ruling, pk=pk), signed_in(request)
    if request.method != "POST" and (reason := permissions.why_no_appeal(player, ruling)):
        raise PermissionDenied(reason)
    return form_page(
        request,
        AppealForm(posted(request)),
        lambda data: cases.appeal(player=player, ruling=ruling, **data),
        then=ruling.post or ruling,
        done="The governor has your appeal.",
        title="Appeal to the governor",
        intro=f"The ruling: {ruling}. Only the governor reads what you write. "
        "You can appeal it once, and the governor's word is final.",
        button="Appeal",
    )


@require_safe
def rulings(request: HttpRequest) -> HttpResponse:
    log = access.readable(request.user, Ruling.objects.select_related("moderator", "post__thread"))
    if name := request.GET.get("player", ""):
        log = log.filter(parties=player) if (player := player_called(name)) else log.none()
    pages = Paginator(log.prefetch_related("parties"), RULINGS_PER_PAGE)
    filters = name and urlencode({"player": name})
    context = {"page": pages.get_page(request.GET.get("page")), "name": name, "filters": filters}
    return render(request, "board/moderation/rulings.html", context)


@require_safe
def ruling(request: HttpRequest, pk: int) -> HttpResponse:
    ruling, player = access.get_or_404(request.user, Ruling, pk=pk), request.user
    story = Ruling.objects.filter(Q(pk__in=[pk, ruling.reviews_id]) | Q(reviews=ruling))
    context = {
        "ruling": ruling,
        "rulings": story.select_related("moderator", "post__thread").reverse(),
        "is_appealed": player.is_authenticated
        and ruling.appeals.filter(player=player, is_open=True).exists(),
    }
    return render(request, "board/moderation/ruling.html", context)


class CaseForm(forms.Form):
    text = LinesField(label="What is wrong?", max_length=2000, is_published=False)


class AppealForm(forms.Form):
    text = LinesField(label="Why is the ruling wrong?", max_length=2000, is_published=False)
