"""The list of members, a player's own page, and blocking them."""

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Prefetch, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import urlencode
from django.views.decorators.http import require_POST, require_safe

from accounts.models import MODERATORS_FIRST, User, members
from board import access, blocking
from board.forms.fields import query_text
from board.forms.pages import next_path, service_button
from board.models import Forum
from board.models.fights import seats_listed
from board.pagination import paginate
from board.threads import unread
from gank.models import Character
from gank.models.characters import name_key
from jimothy.models import Nation
from jimothy.nationstates import names

PLAYERS_PER_PAGE = 30
RECENT_FIGHTS = 10
BLOCKED = (
    "You have blocked {}. Their posts are folded, they cannot notify you, and their challenges "
    "and invitations are refused. Fights that have begun go on, and so do tournaments and wars "
    "that the Battle Association compels."
)


@require_safe
@login_required
def listing(request: HttpRequest) -> HttpResponse:
    nations = Nation.objects.only("name", "slug", "owner")
    characters = Character.objects.in_lobby().active().only("name", "owner")
    players = (
        members()
        .order_by(*MODERATORS_FIRST)
        .only("username", "is_active", "is_staff", "is_superuser", "date_joined")
        .prefetch_related(
            Prefetch("nations", nations[:3], "some_nations"),
            Prefetch("characters", characters[:3], "some_characters"),
        )
    )
    number = request.GET.get("page")
    if typed := query_text(request.GET.get("q"), 40).removeprefix("@"):
        by_nation = nations.filter(slug__contains=names.to_id(typed))
        by_character = characters.filter(name_key__contains=name_key(typed) or typed)
        found = players.filter(
            Q(username__icontains=typed)
            | Q(pk__in=by_nation.values("owner"))
            | Q(pk__in=by_character.values("owner"))
        )
        page = paginate(found, PLAYERS_PER_PAGE, number)
    else:
        page = Paginator(players, PLAYERS_PER_PAGE).get_page(number)
    context = {"page": page, "typed": typed, "filters": typed and urlencode({"q": typed})}
    return render(request, "broadside/players.html", context)


@require_POST
@login_required
def block(request: HttpRequest, pk: int) -> HttpResponse:
    other, is_blocked = get_object_or_404(User, pk=pk), "unblock" not in request.POST
    done = BLOCKED.format(other) if is_blocked else f"You no longer block {other}."
    then = next_path(request) or other
    return service_button(
        request, blocking.set_blocked, then, done, other=other, is_blocked=is_blocked
    )


@require_safe
def profile(request: HttpRequest, pk: int) -> HttpResponse:
    player = access.get_or_404(request.user, User, pk=pk)
    seats = access.readable(request.user, seats_listed(player.seats.all(), "player"))
    campaigns = access.readable(request.user, Forum.objects.filter(members__player=player))
    context = {
        "player": player,
        "nations": player.nations.select_related("region"),
        "characters": player.characters.in_lobby(),
        "campaigns": unread.mark_forums(campaigns, request.user),
        "seats": seats[:RECENT_FIGHTS],
    }
    return render(request, "broadside/profile.html", context)
