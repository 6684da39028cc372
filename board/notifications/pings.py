"""A player's choice to be pinged on Discord when it is their turn."""

from django.contrib import messages
from django.http import HttpRequest

from accounts import site_settings
from accounts.models import User, signed_in
from board.referee import Refusal


def offer_pings(request: HttpRequest) -> None:
    """Makes the next page offer them, once."""
    player, site = signed_in(request), site_settings.current()
    if site.webhook and not (player.discord_id or player.was_offered_pings):
        User.objects.filter(pk=player.pk).update(was_offered_pings=True)
        messages.info(request, "Get a ping on Discord when it is your turn?", "pings")


def set_pings(*, player: User, is_on: bool) -> None:
    account = player.socialaccount_set.first()  # type: ignore[attr-defined]
    if is_on and account is None:
        raise Refusal("Link your Discord account first.")
    User.objects.filter(pk=player.pk).update(discord_id=account.uid if is_on else "")
