from allauth.account.forms import default_token_generator
from allauth.account.models import EmailAddress
from allauth.account.utils import user_pk_to_url_str
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from accounts import reserved
from accounts.models import User


def set_officer(*, governor: User, player: User, is_officer: bool) -> None:
    if not (governor.is_governor and governor.outranks(player)):
        raise PermissionDenied("Only the governor appoints officers, and only from the players.")
    if is_officer and not player.is_active:
        raise PermissionDenied(f"Nobody can sign in as {player}, so they cannot be an officer.")
    player.is_staff = is_officer
    player.save(update_fields=["is_staff"])


def reset_link(*, moderator: User, player: User) -> str:
    """The link gives control of the account, so a moderator must outrank its player."""
    if not moderator.outranks(player):
        raise PermissionDenied(f"You cannot issue a reset link for {player}, who is not below you.")
    return _reset_link(player)


def reset_sign_in(player: User) -> str:
    """For whoever runs the server. Removes any two-factor codes, and returns a reset link."""
    Authenticator.objects.filter(user=player).delete()
    return _reset_link(player)


def _reset_link(player: User) -> str:
    key = {"uidb36": user_pk_to_url_str(player), "key": default_token_generator.make_token(player)}
    return settings.SITE_URL + reverse("account_reset_password_from_key", kwargs=key)


def reset_two_factor(*, governor: User, player: User) -> None:
    if not (governor.is_governor and governor.outranks(player)):
        raise PermissionDenied("Only the governor resets two-factor codes, and not a governor's.")
    Authenticator.objects.filter(user=player).delete()


def nobody() -> User:
    """The placeholder owner of nations that have no player. Sign-up refuses its name."""
    return User.objects.get_or_create(username="(nobody)", defaults={"is_active": False})[0]


def set_preferences(*, player: User, **preferences: object) -> None:
    User.objects.filter(pk=player.pk).update(**preferences)


def departed_name(player: User) -> str:
    return f"(departed {player.pk})"


def anonymise(player: User) -> None:
    """Blanks the account. The row is kept, because fights and punishments refer to it."""
    reserved.reserve_name(player)
    for model in (EmailAddress, Authenticator, SocialAccount):
        model.objects.filter(user=player).delete()
    player.blocked.clear()
    blank = User(pk=player.pk, username=departed_name(player), is_active=False)
    blank.punished_until = player.punished_until
    blank.set_unusable_password()
    blank.save()
