"""Hiding the cast's numbers from players, and revealing them."""

from django.db.models import Q, QuerySet

from accounts.models import User
from board.models import Thread
from board.threads import posting
from gank.campaigns import common
from gank.characters import services as characters
from gank.models import Campaign, Character, Combatant


def set_revealed(*, player: User, character: Character, is_revealed: bool) -> None:
    """Slips that have been posted stay as they are."""
    assert character.campaign
    with common.narrated(player, character.campaign), characters.owned(player, character) as it:
        it.is_revealed = is_revealed
        seats = Combatant.objects.filter(sheet_url=it.get_absolute_url())
        _show(seats, is_hidden=it.has_hidden_numbers)


def follow_the_rules(campaign: Campaign) -> None:
    """Apply a change of `hides_numbers` to the campaign's fights."""
    seats = Combatant.objects.filter(fight__thread__forum=campaign)
    if campaign.hides_numbers:
        secret = campaign.characters.filter(is_cast=True, is_revealed=False)
        of_the_cast = Q(sheet_url__in=[each.get_absolute_url() for each in secret])
        seats = seats.filter(of_the_cast | Q(character=None, sheet_url="", fight__practice=False))
    _show(seats, is_hidden=campaign.hides_numbers)


def _show(seats: QuerySet[Combatant], *, is_hidden: bool) -> None:
    threads = Thread.objects.filter(pk__in=list(seats.values_list("fight", flat=True)))
    seats.update(is_hidden=is_hidden)
    posting.raise_cache_version(threads)
