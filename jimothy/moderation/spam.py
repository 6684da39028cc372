"""Takes down a spam account's nations, and puts them back."""

import secrets

from accounts.models import User
from board.models import Seat
from board.records import Json
from board.referee import Refusal
from board.threads import posting
from jimothy.models import Claim, Nation
from jimothy.nations import services as nations


def describe(player: User) -> dict[str, object]:
    return {"Its nations": player.nations.count()}


def take_down(player: User) -> Json:
    """Each gives up its address, in case the name is a real player's."""
    Claim.objects.filter(player=player).delete()
    slugs = {}
    for nation in player.nations.select_for_update(no_key=True):
        slugs[str(nation.pk)] = nation.slug
        _show(nation, "", None)
        Nation.objects.filter(pk=nation.pk).update(is_removed=True, slug=secrets.token_hex(16))
    return slugs


def put_back(player: User, slugs: Json) -> None:
    for nation in Nation.with_practice.filter(pk__in=slugs).select_for_update(no_key=True):
        nation.slug, nation.is_removed = slugs[str(nation.pk)], False
        if Nation.objects.filter(slug=nation.slug).exists():
            raise Refusal(f"Another nation is now called {nation}. It must be renamed or removed.")
        nation.save(update_fields=["slug", "is_removed"])
        _show(nation, nation.get_absolute_url(), nation.picture_id)


def _show(nation: Nation, url: str, picture_id: int | None) -> None:
    nations.link_seats(nation, url)
    posting.show_picture(Seat.objects.filter(belligerent__nation=nation), picture_id)
