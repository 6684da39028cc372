"""A public tournament's standings, for embedding in other sites."""

import json

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from board import access
from board.embeds.frames import ANY_ORIGIN, PLAIN_TEXT, Embed, frame, framed, picture, revalidated
from board.embeds.standings import Table
from board.models import Tournament
from board.tournaments import display
from board.tournaments.state import WITH_VERSIONS, cached_for, for_showing


def public(pk: int) -> Tournament:
    return get_object_or_404(access.readable(None, WITH_VERSIONS), pk=pk)


def embed_of(tournament: Tournament) -> Embed:
    path, game = tournament.get_absolute_url(), tournament.forum.game.title()
    description = f"A {game} {tournament.kind}. {tournament.get_status_display()}."
    description += f" Prize: {tournament.prize}" if tournament.prize else ""
    picture = f"{settings.SITE_URL}{path}standings.png?round={tournament.round}"
    return Embed(path, tournament.name, description, height=520, image=picture)


def table_of(tournament: Tournament) -> Table:
    return cached_for(tournament, "table", lambda: display.table(for_showing(tournament)))


def bbcode_of(tournament: Tournament) -> str:
    page = settings.SITE_URL + tournament.get_absolute_url()
    return table_of(tournament).bbcode(f"{page}standings.png", page)


@framed
def in_a_frame(request: HttpRequest, pk: int) -> HttpResponse:
    state = for_showing(tournament := public(pk))
    context = {"tournament": tournament, "standing": display.standing(state, is_framed=True)}
    return frame("board/tournaments/_framed.html", embed_of(tournament), context)


@revalidated
def png(request: HttpRequest, pk: int) -> HttpResponse:
    table = table_of(public(pk))
    return picture(request, table.fingerprint, lambda: table.png(f"tournament:{pk}"))


@revalidated
def bbcode(request: HttpRequest, pk: int) -> HttpResponse:
    return HttpResponse(bbcode_of(public(pk)), PLAIN_TEXT, headers=ANY_ORIGIN)


@revalidated
def data(request: HttpRequest, pk: int) -> HttpResponse:
    def as_text() -> str:
        return json.dumps(display.as_json(for_showing(tournament)), cls=DjangoJSONEncoder)

    text = cached_for(tournament := public(pk), "json", as_text)
    return HttpResponse(text, "application/json", headers=ANY_ORIGIN)
