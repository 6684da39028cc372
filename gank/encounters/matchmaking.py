"""Forecasting encounters, and finding opponents for a character."""

from collections.abc import Sequence
from dataclasses import replace

from django.db.models import F, QuerySet, prefetch_related_objects
from django.db.models.functions import Abs

from accounts.models import User
from board.fights import log
from board.forecasts import Forecast
from board.matchmaking.matchmakers import Matchmaker, Opponent, Terms, one_for_each_player
from board.models import Fight, Post
from gank.catalogue import entries
from gank.characters import sheets
from gank.encounters import proposing
from gank.models import Character, Combatant, Encounter
from gank.models.campaigns import TURN_HOURS
from gank.rules.forecast import forecast

SHORTLIST = 6
MOST_FORECAST = 4  # fighters, since the search grows with the square of their number
SPAR = "A spar: no sheet changes"


def forecast_of(encounter: Encounter) -> Forecast | None:
    """Forecast an encounter that has not begun, unless it has a narrator or too many fighters."""
    seats = encounter.combatants
    has_sides = len({each.side for each in seats}) > 1
    if encounter.narrator_id or len(seats) > MOST_FORECAST or not has_sides:
        return None
    record = proposing.opening_of(encounter, seats)
    return forecast(record.characters, free_pairing=encounter.free_pairing)


class ForCharacters(Matchmaker[Character]):
    slug = "gank"
    founding_route, founding_label = "gank:create", "Make a character"
    model, rank_field, rank_label = Character, "ranking", "Ranking Score"

    def sheets(self, forum_id: int | None = None) -> QuerySet[Character]:
        return Character.objects.filter(campaign=forum_id).party().select_related("owner")

    def ranked_seats(self) -> QuerySet[Combatant]:
        unnarrated = {"fight__encounter__narrator": None, "fight__encounter__campaign": None}
        return Combatant.objects.filter(
            fight__practice=False, character__isnull=False, **unnarrated
        )

    def why_cannot_fight(self, sheet: Character, *, counts: bool = False) -> str | None:
        return proposing.why_cannot_fight(sheet, lasting=counts)

    def seats(self) -> QuerySet[Combatant]:
        return Combatant.objects.filter(withdrawn=False, character__isnull=False)

    def nearest(self, own: Character, free: QuerySet[Character]) -> Sequence[Character]:
        nearest = free.order_by(Abs(F("ranking") - own.ranking), "-owner__seen_on", "-pk")
        rows = one_for_each_player(nearest.values_list("id", "owner", named=True), SHORTLIST)
        return list(Character.objects.filter(pk__in=[row.id for row in rows]))

    def forecast_against(self, own: Character, others: Sequence[Character]) -> list[Opponent]:
        if not others:
            return []
        prefetch_related_objects([own, *others], "swag", "alterations")
        catalogue = entries.for_showing()
        ours, *theirs = (sheets.at_full_strength(each, catalogue) for each in (own, *others))
        return [
            Opponent(other, forecast([ours, replace(frozen, side=2)]), SPAR)
            for other, frozen in zip(others, theirs, strict=True)
        ]

    def strength(self, sheet: Character) -> tuple[float, ...]:
        return sheet.ranking, sheet.mind + sheet.body + sheet.soul + sheet.natural_integrity

    def challenge(self, player: User, own: Character, other: Character) -> Post:
        return proposing.open_encounter(player=player, character=own, opponents=[other])

    def pair(self, host: User, first: Character, second: Character, terms: Terms) -> Fight:
        campaign = first.campaign
        encounter = Encounter(
            game="gank",
            host=host,
            campaign=campaign,
            lasting=bool(terms.counts),
            free_pairing=bool(campaign and campaign.free_pairing),
            turn_hours=terms.turn_hours or TURN_HOURS,
        )
        title = log.title_from_sides([[first.name], [second.name]])
        with log.creating(encounter, player=host, title=title, words="", forum=campaign):
            for side, character in enumerate((first, second), start=1):
                proposing.take_seat(encounter, proposing.seat_for(encounter, character, side))
            log.append(encounter, terms.opening)
            proposing.start(encounter)
        return encounter
