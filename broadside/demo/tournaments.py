"""A knockout that has been won, a league that is under way, and the season that they are in."""

from datetime import timedelta
from decimal import Decimal

from accounts.models import User
from board.fights.choice import Submission
from board.models import Fight, Forum, Season, Tournament
from board.time import backdated, now
from board.tournaments import rounds, seasons
from board.tournaments import services as tournaments
from jimothy.models import Nation, War
from jimothy.nations import services as nations
from jimothy.wars import fighting

FIELD = {
    "tusk": ("Puffin Rock", 9400),
    "grenadia": ("The Cinder Isles", 8100),
    "brine": ("Low Tide", 7300),
    "sable": ("Owlet", 10_600),
    "officer": ("Inkwell", 6900),
}
BLOWS = (
    "The whole fleet comes about at once, mostly on purpose.",
    "Our brass band is deployed without warning.",
    "We have been saving these turnips for just such a day.",
)


def fill(players: dict[str, User]) -> None:
    today = now().date()
    season = Season(
        name="The Herring Season", first_day=today - timedelta(45), last_day=today + timedelta(45)
    )
    seasons.save(moderator=players["governor"], season=season)
    with backdated(timedelta(days=9)):
        field = [
            nations.found(
                player=players[owner], name=name, region="Jimothy", defense_forces=Decimal(forces)
            )
            for owner, (name, forces) in FIELD.items()
        ]
        cup = _started(players["governor"], "The Harbour Cup", "knockout", field[:3])
        while cup.is_open:
            cup = _fight_a_round(cup)
    with backdated(timedelta(hours=5)):
        _fight_a_round(_started(players["governor"], "The Winter League", "league", field[1:]))


def _started(organiser: User, name: str, kind: str, field: list[Nation]) -> Tournament:
    terms = {"name": name, "kind": kind, "starts_at": now() + timedelta(days=1), "turn_hours": 72}
    tournament = tournaments.create(
        player=organiser, forum=Forum.objects.get(slug="jimothy"), invited=(), **terms
    )
    for nation in field:
        tournaments.enter(player=nation.owner, tournament=tournament, sheet=nation)
    tournaments.start_now(player=organiser, tournament=tournament)
    rounds.advance(tournament)
    return tournament


def _fight_a_round(tournament: Tournament) -> Tournament:
    for war in War.objects.filter(tournament=tournament, status=Fight.Status.RUNNING):
        while seat := (war := War.objects.get(pk=war.pk)).seats.exclude(task_code="").first():
            by = Submission(war.pk, seat.player, seat.pk, None, BLOWS[war.entry_count % len(BLOWS)])
            fighting.attack(by, defense_forces=war.belligerent(seat.name).nation.defense_forces)
    Tournament.objects.filter(pk=tournament.pk).update(due_at=now())  # nothing has committed yet
    rounds.advance(tournament)
    return Tournament.objects.get(pk=tournament.pk)
