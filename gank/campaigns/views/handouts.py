from functools import partial

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from accounts.models import signed_in
from board import access
from board.forms.confirmation import Question
from board.forms.pages import confirmed_press, form_page, posted, service_button
from gank.campaigns import handouts
from gank.campaigns.forms.campaign import HandoutForm
from gank.campaigns.views.lookups import narrated
from gank.models import Handout


@require_safe
def read(request: HttpRequest, pk: int) -> HttpResponse:
    handout = access.get_or_404(request.user, Handout, pk=pk)
    runs = handout.campaign.is_run_by(request.user)
    return render(request, "gank/campaigns/handout.html", {"handout": handout, "runs": runs})


@login_required
def add(request: HttpRequest, pk: int) -> HttpResponse:
    intro = "Only narrators see it until you show it."
    handout = Handout(campaign=narrated(request, pk))
    return _write(request, handout, title="Write a handout", intro=intro)


@login_required
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    handout = access.get_or_404(request.user, Handout, pk=pk)
    narrated(request, handout.campaign_id)
    return _write(request, handout, title=f"Edit {handout}")


def _write(request: HttpRequest, handout: Handout, title: str, intro: str = "") -> HttpResponse:
    return form_page(
        request,
        HandoutForm(posted(request), initial={"title": handout.title, "text": handout.text}),
        lambda data: handouts.write(player=signed_in(request), handout=handout, **data),
        game="gank",
        within=handout.campaign,
        title=title,
        intro=intro,
        button="Save",
    )


@require_POST
@login_required
def show(request: HttpRequest, pk: int) -> HttpResponse:
    handout, is_shown = access.get_or_404(request.user, Handout, pk=pk), "hide" not in request.POST
    done = "It is on show, and the table is told." if is_shown else "It is hidden again."
    return service_button(
        request, handouts.set_shown, handout, done, handout=handout, is_shown=is_shown
    )


@require_POST
@login_required
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    handout = access.get_or_404(request.user, Handout, pk=pk)
    question = Question(f"Delete “{handout}”?", dict, "gank", done="The handout is deleted.")
    act = partial(handouts.delete, player=signed_in(request), handout=handout)
    return confirmed_press(request, question, act, handout.campaign)
