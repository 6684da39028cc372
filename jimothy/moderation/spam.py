"""Takes down a spam account's nations, and puts them back."""

import secrets

from accounts.models import User
from board.fights.sheets import locked
from board.models import Seat
from board.records import Json
from board.referee import Refusal
from board.threads import posting, prose
from jimothy.models import Claim, Nation
from jimothy.nations import services as nations

WRITTEN = ("full_name", "lore", "lore_html", "full_text", "uploaded_flag_id", "verified")


def describe(player: User) -> dict[str, object]:
    return {"Its nations": player.nations.count()}


def take_down(player: User) -> Json:
    """One from the roster goes back to it. Any other gives up its name, for a real player."""
    Claim.objects.filter(player=player).delete()
    taken: Json = {"slugs": {}, "returned": {}}
    for nation in player.nations.select_for_update(no_key=True):
        if nation.is_from_roster:
            taken["returned"][str(nation.pk)] = {name: getattr(nation, name) for name in WRITTEN}
            nations.return_to_roster(nation)
        else:
            taken["slugs"][str(nation.pk)] = nation.slug
            _show(nation, "", None)
            Nation.objects.filter(pk=nation.pk).update(is_removed=True, slug=secrets.token_hex(16))
    return taken


def put_back(player: User, taken: Json) -> None:
    """One from the roster that another player has claimed since stays theirs."""
    for nation in Nation.with_practice.filter(pk__in=taken["slugs"]).select_for_update(no_key=True):
        nation.slug, nation.is_removed = taken["slugs"][str(nation.pk)], False
        if Nation.objects.filter(slug=nation.slug).exists():
            raise Refusal(f"Another nation is now called {nation}. It must be renamed or removed.")
        nation.save(update_fields=["slug", "is_removed"])
        _show(nation, nation.get_absolute_url(), nation.picture_id)
    for nation in Nation.objects.unclaimed().filter(pk__in=taken["returned"]):
        nations.transfer(nation, player, "Given back to its player")
        with locked(nation) as current:
            vars(current).update(taken["returned"][str(nation.pk)])
            prose.link(current)
            _show(current, current.get_absolute_url(), current.picture_id)


def _show(nation: Nation, url: str, picture_id: int | None) -> None:
    nations.link_seats(nation, url)
    posting.show_picture(Seat.objects.filter(belligerent__nation=nation), picture_id)
