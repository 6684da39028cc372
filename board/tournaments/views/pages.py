from functools import partial
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST, require_safe

from accounts.models import User, signed_in
from board import access
from board.forms.confirmation import Question
from board.forms.fields import whole_number
from board.forms.pages import button_press, confirmed_press, form_page, posted
from board.matchmaking import matchmakers
from board.models import Entrant, Forum, Heartbeat, Season, Tournament
from board.referee import Refusal
from board.time import now
from board.tournaments import display, rounds, services
from board.tournaments.forms import TournamentForm
from board.tournaments.state import (
    WITH_VERSIONS,
    State,
    cached_for,
    for_showing,
    matchmaker_of,
)
from board.tournaments.views import embeds

PER_PAGE = 20
MOST_OWN = 10
STEPS_AT_THE_START = 3


@require_safe
def listing(request: HttpRequest) -> HttpResponse:
    rows = access.readable(request.user, Tournament.objects.select_related("forum"))
    context = {
        "page": Paginator(rows, PER_PAGE).get_page(request.GET.get("page")),
        "seasons": Season.objects.all(),
        "lobbies": Forum.objects.filter(game__in=matchmakers.every(), has_members=False),
    }
    return render(request, "board/tournaments/list.html", context)


@require_safe
@cache_control(private=True, no_cache=True)
def page(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = get_object_or_404(access.readable(request.user, WITH_VERSIONS), pk=pk)
    state, game = for_showing(tournament), tournament.forum.game
    stamp = cached_for(tournament, "stamp", partial(display.stamp, state))
    if "HX-Request" in request.headers and request.GET.get("seen") == stamp:
        return HttpResponse(status=204)  # which leaves the focus where it is
    context: dict[str, Any] = {
        "stamp": stamp,
        "tournament": tournament,
        "game": game,
        "matchmaker": matchmaker_of(tournament),
        "standing": display.standing(state, request.GET.get("round")),
        "organises": services.may_organise(request.user, tournament.forum),
        "invited": tournament.invited.all(),
    }
    if access.may_enter(None, tournament.forum):
        context |= {"embed": embeds.embed_of(tournament), "bbcode": embeds.bbcode_of(tournament)}
    if isinstance(player := request.user, User):
        own = next((it for it in state.entrants if it.player_id == player.pk), None)
        context["own"] = own if own and state.is_still_in(own) else None
        under_way = cached_for(tournament, "under way", partial(_fights_under_way, state))
        fighting = player.seats.filter(fight__in=under_way)
        context["own_fight"] = fighting.values_list("fight", flat=True).first()
        context["in_the_way"] = own and _blocking_fight(state, own)
        if tournament.status == Tournament.Status.ENTERING:
            sheets = _own_sheets(player, tournament)[:MOST_OWN]
            context["options"] = [(it, services.why_not_for(tournament, it)) for it in sheets]
    return render(request, "board/tournaments/page.html", context)


def _fights_under_way(state: State) -> list[int | None]:
    return [leg.fight_id for tie in state.ties for leg in tie.legs if leg.is_being_fought]


def _blocking_fight(state: State, own: Entrant) -> int | None:
    """Return the id of another fight between the same two sheets, which delays their leg."""
    legs = (leg for tie in state.ties if own.seed in (tie.first, tie.second) for leg in tie.legs)
    due = next((it for it in legs if it.ends_at and not (it.fight_id or it.is_closed)), None)
    if not (due and own.sheet and state.tournament.is_open):
        return None
    [rival] = (state.by_seed[seed] for seed in due.pair if seed != own.seed)
    return matchmaker_of(state.tournament).enemies(own.sheet).get(rival.sheet_id)


def _own_sheets(player: User, tournament: Tournament) -> Any:
    sheets = matchmaker_of(tournament).sheets(tournament.campaign_id)
    return sheets.filter(owner=player).order_by("-pk")


@require_POST
@login_required
def enter(request: HttpRequest, pk: int) -> HttpResponse:
    tournament, player = access.get_or_404(request.user, Tournament, pk=pk), signed_in(request)

    def act() -> str:
        sheet_id = whole_number(request.POST.get("sheet"))
        sheet = _own_sheets(player, tournament).filter(pk=sheet_id).first()
        if sheet is None:
            raise Refusal("That is not yours to enter here.")
        services.enter(player=player, tournament=tournament, sheet=sheet)
        return "You will be told when each of your fights opens."

    return button_press(request, act, tournament)


@require_POST
@login_required
def withdraw(request: HttpRequest, pk: int) -> HttpResponse:
    tournament, player = access.get_or_404(request.user, Tournament, pk=pk), signed_in(request)
    own = tournament.entrants.filter(player=player, is_out=False)

    def act() -> str:
        services.withdraw(player=player, tournament=tournament)
        return "You have withdrawn."

    def facts() -> dict[str, object]:
        return {"You": "in it" if own.exists() else "out"}

    if tournament.status == Tournament.Status.ENTERING:
        return button_press(request, act, tournament)
    warning = "You forfeit any fight of it that is under way, and cannot come back in."
    question = Question(f"Withdraw from {tournament}?", facts, tournament.forum.game, warning)
    return confirmed_press(request, question, act, tournament)


@require_POST
@login_required
def organise(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = access.get_or_404(request.user, Tournament, pk=pk)
    whose: dict[str, Any] = {"player": signed_in(request), "tournament": tournament}

    def entries() -> dict[str, object]:
        is_open = Tournament.objects.get(pk=pk).starts_at > now()
        return {"Entries": "open" if is_open else "closed"}

    def facts() -> dict[str, object]:
        return {str(tournament): Tournament.objects.get(pk=pk).get_status_display()}

    if "start" in request.POST:
        warning = "Nobody else can then enter, and its terms cannot be changed."
        question = Question(f"Start {tournament} now?", entries, tournament.forum.game, warning)
        start = partial(services.start_now, **whose)
        response = confirmed_press(request, question, start, tournament)
        # The next page shows the draw. A scheduler opens the fights of a large field.
        rounds.advance(tournament, STEPS_AT_THE_START if Heartbeat.is_recent() else None)
        return response
    warning = "It has no winner. Fights that have begun go on, as ordinary ones."
    question = Question(f"Call off {tournament}?", facts, tournament.forum.game, warning)
    return confirmed_press(request, question, lambda: services.call_off(**whose), tournament)


@login_required
def new(request: HttpRequest, slug: str) -> HttpResponse:
    forum = access.get_or_404(request.user, Forum, slug=slug)
    if forum.game not in matchmakers.every():
        raise Http404
    return _form_page(request, forum, None)


@login_required
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = access.get_or_404(request.user, Tournament, pk=pk)
    return _form_page(request, tournament.forum, tournament)


def _form_page(request: HttpRequest, forum: Forum, tournament: Tournament | None) -> HttpResponse:
    if not services.may_organise(player := signed_in(request), forum):
        raise PermissionDenied("An officer, or a campaign’s narrator, runs a tournament.")

    def save(data: dict[str, Any]) -> Tournament:
        if tournament is None:
            return services.create(player=player, forum=forum, **data)
        services.change(player=player, tournament=tournament, **data)
        return tournament

    return form_page(
        request,
        TournamentForm(posted(request), matchmakers.every()[forum.game], tournament),
        save,
        "board/tournaments/form.html",
        title=f"Change {tournament}" if tournament else f"A tournament in {forum}",
        button="Save" if tournament else "Open it for entries",
        game=forum.game,
    )
