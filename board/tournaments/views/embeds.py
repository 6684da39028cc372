"""A public tournament's standings, for embedding in other sites."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse

from board import access
from board.embeds.frames import ANY_ORIGIN, PLAIN_TEXT, Embed, frame, framed, picture, revalidated
from board.fights import games
from board.models import Tournament
from board.tournaments import display
from board.tournaments.state import State


def public(pk: int) -> Tournament:
    return access.get_or_404(None, Tournament, pk=pk)


def embed_of(tournament: Tournament) -> Embed:
    path, game = tournament.get_absolute_url(), tournament.forum.game.title()
    description = f"A {game} {tournament.kind}. {tournament.get_status_display()}."
    description += f" Prize: {tournament.prize}" if tournament.prize else ""
    picture = f"{settings.SITE_URL}{path}standings.png?round={tournament.round}"
    return Embed(path, tournament.name, description, height=520, image=picture)


def bbcode_of(state: State) -> str:
    page = settings.SITE_URL + state.tournament.get_absolute_url()
    return display.table(state).bbcode(f"{page}standings.png", page)


@framed
def in_a_frame(request: HttpRequest, pk: int) -> HttpResponse:
    state = State(tournament := public(pk))
    context = {
        "tournament": tournament,
        "entrants": state.entrants,
        "divisions": display.for_the_page(state),
        "avatar": games.get(tournament.forum.game).avatar,
    }
    return frame("board/tournaments/_framed.html", embed_of(tournament), context)


@revalidated
def png(request: HttpRequest, pk: int) -> HttpResponse:
    table = display.table(State(public(pk)))
    return picture(request, table.fingerprint, lambda: table.png(f"tournament:{pk}"))


@revalidated
def bbcode(request: HttpRequest, pk: int) -> HttpResponse:
    return HttpResponse(bbcode_of(State(public(pk))), PLAIN_TEXT, headers=ANY_ORIGIN)


@revalidated
def data(request: HttpRequest, pk: int) -> HttpResponse:
    return JsonResponse(display.as_json(State(public(pk))), headers=ANY_ORIGIN)
