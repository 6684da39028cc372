"""The pages on which a player claims a nation. A visitor makes their account on the same form."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

from allauth.account.utils import complete_signup
from allauth.core import ratelimit
from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.forms import likely_free_name
from accounts.models import User
from board.forms.fields import query_text
from board.forms.pages import attempt, posted, service_button
from board.referee import Refusal
from board.signup import gate
from board.signup.middleware import open_to_applicants
from jimothy.importing import claims
from jimothy.importing.forms import ClaimantForm, ClaimForm
from jimothy.models import Nation
from jimothy.nationstates import client, names

NATIONS_PER_PAGE = 120


@require_safe
def pick(request: HttpRequest) -> HttpResponse:
    """A search also finds nations that have a player, whose page says what to do."""
    typed = query_text(request.GET.get("q"), 40)
    found = Nation.objects.filter(slug__contains=names.to_id(typed))
    nations = (found if typed else Nation.objects.unclaimed()).only("name", "slug", "claim_token")
    page = Paginator(nations, NATIONS_PER_PAGE).get_page(request.GET.get("page"))
    context = {"page": page, "typed": typed, "filters": typed and urlencode({"q": typed})}
    return render(request, "jimothy/importing/pick.html", context | {"game": "jimothy"})


@never_cache
@open_to_applicants
def claim(request: HttpRequest, slug: str) -> HttpResponse:
    nation, player = get_object_or_404(Nation, slug=slug), request.user
    has_asked = request.method != "POST" and nation.claims.filter(player=player.pk or 0).exists()
    if nation.owner == player or (has_asked and not client.is_on()):
        return redirect(nation)
    if "withdraw" in request.POST and isinstance(player, User):
        done = "Your claim is withdrawn."
        return service_button(request, claims.withdraw, "jimothy:join", done, nation=nation)
    needs_no_proof = getattr(player, "is_governor", False) or "officer" in request.GET
    if nation.claim_token and client.is_on() and not needs_no_proof:
        return redirect(reverse("jimothy:verify", query={"nation": nation.name}))
    is_own_word = bool(nation.claim_token) and getattr(player, "is_governor", False)
    return _page(request, nation, partial(claims.ask, nation=nation), not is_own_word)


@never_cache
@open_to_applicants
def claim_by_link(request: HttpRequest, token: str) -> HttpResponse:
    if (nation := Nation.objects.filter(claim_token=token).first()) is None:
        context = {"game": "jimothy", "is_used": True}
        return render(request, "jimothy/importing/claim.html", context, status=403)
    return _page(request, nation, partial(claims.by_link, token=token), asks_an_officer=False)


def _page(
    request: HttpRequest, nation: Nation, service: Callable[..., Nation], asks_an_officer: bool
) -> HttpResponse:
    player = request.user if isinstance(request.user, User) else None
    form = ClaimForm(posted(request), nation, player, asks_an_officer=asks_an_officer)
    account = None
    if player is None and nation.claim_token and not gate.is_closed():
        account = ClaimantForm(posted(request), initial={"username": likely_free_name(nation.name)})
    if form.is_valid() and (player or (account and account.is_valid())):
        with attempt(form):
            if player:
                return redirect(service(player=player, **form.cleaned_data))
            return _sign_up(request, account, partial(service, **form.cleaned_data))
    context = {"nation": nation, "form": form, "account": account, "game": "jimothy"}
    return render(request, "jimothy/importing/claim.html", context | {"asks": asks_an_officer})


def _sign_up(request: HttpRequest, account: Any, claim: Callable[..., Nation]) -> HttpResponse:
    """If the claim is refused, the new account is still signed in, and can try another."""
    if not ratelimit.consume(request, action="signup"):
        raise Refusal("Too many accounts have been made from your network. Try again in an hour.")
    player, turned_away = account.try_save(request)
    if player is None:  # a robot
        return cast(HttpResponse, turned_away)
    try:
        then = claim(player=player).get_absolute_url()
    except Refusal as refusal:
        messages.error(request, str(refusal))
        then = reverse("jimothy:join")
    verification = settings.ACCOUNT_EMAIL_VERIFICATION
    return cast(HttpResponse, complete_signup(request, player, verification, then))
