"""A campaign's own species, attributes, items, moves and states."""

from collections.abc import Callable

from accounts.models import User
from board.referee import Refusal
from gank.campaigns import common
from gank.models import Campaign, CatalogueEntry
from gank.models.catalogue import Described

MOST_OF_A_KIND = 100


def save(*, player: User, campaign: Campaign, row: Described, write: Callable[[], bool]) -> None:
    """Call `write`, which saves a valid form and returns whether anything changed."""
    with common.narrated(player, campaign):
        check_room(campaign, row)
        is_new = not row.pk
        if write() and not is_new:  # an edit affects existing sheets
            words = f"{player} changes {row} in the catalogue"
            common.announce(campaign, words, but=player)


def check_room(campaign: Campaign, row: Described) -> None:
    kind = {"kind": row.kind} if isinstance(row, CatalogueEntry) else {}
    alike = type(row).objects.filter(campaign=campaign, **kind)
    if not row.pk and alike.count() >= MOST_OF_A_KIND:
        raise Refusal(f"A campaign has at most {MOST_OF_A_KIND} of its own of each kind.")
