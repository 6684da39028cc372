from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.models import User, signed_in
from board.forms.fields import whole_number
from board.forms.pages import form_page, posted, service_button
from board.models import Invitation
from board.notifications import pings
from board.signup import gate, review


@never_cache
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    """Remembers the link for the sign-up form. A waiting account can use it too."""
    player = request.user
    if isinstance(player, User) and player.status != User.Status.WAITING:
        messages.info(request, "You already have an account here.")
        return redirect("home")
    if gate.is_closed():
        raise PermissionDenied("Sign-up is closed, even with an invitation.")
    if not Invitation.usable().filter(token=token).exists():
        raise PermissionDenied(
            "That invitation has run out, or was not copied whole. Ask for a new link."
        )
    request.session[gate.INVITATION] = token
    if not isinstance(player, User):
        return redirect("account_signup")
    return form_page(
        request,
        forms.Form(posted(request)),
        lambda _: gate.let_in(request.session, player, applies=False),
        then="home",
        title="You are invited",
        intro="With this link you need not wait for an officer.",
        button="Accept the invitation",
    )


@never_cache
@login_required
def held(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        held_id, done = whole_number(request.POST.get("held")), "Its text is in your inbox."
        return service_button(request, review.withdraw, "held", done, held_id=held_id)
    texts = signed_in(request).held_texts.select_related("thread")
    return render(request, "board/signup/held.html", {"texts": texts})


@require_POST
@login_required
def set_pings(request: HttpRequest) -> HttpResponse:
    is_on = "off" not in request.POST
    done = "You will be pinged when it is your turn." if is_on else "You will not be pinged."
    return service_button(request, pings.set_pings, "socialaccount_connections", done, is_on=is_on)
