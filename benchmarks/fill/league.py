"""A league with as many entrants as one takes."""

from datetime import timedelta

from accounts.models import User
from benchmarks.fill import fights
from board.models import Forum, Tournament
from board.time import now
from board.tournaments import pairing, rounds, services
from board.tournaments.state import entrants_of


def under_way(organiser: User, players: list[User], played: int) -> Tournament:
    """The rounds so far are copies of one war. The current round's wars are real."""
    terms = {"name": "The Long League", "kind": "league", "starts_at": now() + timedelta(days=1)}
    forum = Forum.objects.get(slug="jimothy")
    league = services.create(player=organiser, forum=forum, **terms)
    for player in players[-services.MOST_ENTRANTS :]:
        services.enter(player=player, tournament=league, sheet=player.nations.get())
    services.start_now(player=organiser, tournament=league)
    nations, wars = {each.seed: each.sheet for each in entrants_of(league)}, fights.wars()
    for number, pairs in enumerate(pairing.league(sorted(nations))[:played], 1):
        for first, second in pairs:
            war = wars.between(nations[first], nations[second], tournament_id=league.pk)
            tie = league.ties.create(round=number, division=1, first=first, second=second)
            tie.legs.create(number=1, fight=war, ends_at=now(), is_closed=True)
    Tournament.objects.filter(pk=league.pk).update(round=played)
    rounds.advance(league)
    return league
