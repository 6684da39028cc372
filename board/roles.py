"""Refusals for what only an officer or the governor may do."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from accounts.models import User, signed_in
from board.referee import NotAllowed, why_refused


def check_moderator(player: User) -> None:
    if not player.is_moderator:
        raise NotAllowed("Only an officer or the governor may do this.")


def check_governor(player: User, action: str) -> None:
    if not player.is_governor:
        raise NotAllowed(f"Only the governor {action}.")


def signed_in_governor(request: HttpRequest, action: str) -> User:
    """For a page that only the governor may open."""
    if why := why_refused(check_governor, governor := signed_in(request), action):
        raise PermissionDenied(why)
    return governor
