"""Who may sign up, and whether they must then wait for approval."""

from django.conf import settings
from django.contrib.sessions.backends.base import SessionBase
from django.db import transaction
from django.db.models import F, QuerySet

from accounts import site_settings
from accounts.models import User
from accounts.site_settings import SiteSettings
from board.models import Invitation, Newcomer
from board.notifications.notify import ask_moderators_once

SignUp, Status = SiteSettings.SignUp, User.Status
INVITATION = "invitation"  # the session's key for the token of a link that was opened


def mode() -> str:
    """If the link to NationStates has been taken away, an officer decides in its place."""
    chosen = site_settings.stored().sign_up
    cannot_verify = chosen == SignUp.VERIFIED and not settings.NATIONSTATES_CONTACT
    return SignUp.APPROVAL if cannot_verify else chosen


def is_closed() -> bool:
    return mode() == SignUp.CLOSED


def invitation_of(session: SessionBase) -> Invitation | None:
    token = session.get(INVITATION)
    return Invitation.usable().filter(token=token).first() if token else None


def status_for(session: SessionBase, *, is_of_the_region: bool = False) -> User.Status | None:
    """What a new account would be, or None if this visitor cannot have one.

    `is_of_the_region` says that they have verified a nation of the home region or an embassy.
    """
    chosen = mode()
    if chosen == SignUp.CLOSED:
        return None
    is_enough = chosen == SignUp.VERIFIED and is_of_the_region
    if chosen == SignUp.OPEN or is_enough or invitation_of(session):
        return Status.NEW
    return Status.WAITING if chosen == SignUp.APPROVAL else None


@transaction.atomic
def let_in(
    session: SessionBase,
    player: User,
    *,
    message: str = "",
    is_of_the_region: bool = False,
    applies: bool = True,
) -> None:
    """Admits a waiting account if it may come in. If not, and it `applies`, asks the moderators."""
    invitation = invitation_of(session)
    if invitation:
        Invitation.objects.select_for_update().get(pk=invitation.pk)  # it may have one place left
    if status_for(session, is_of_the_region=is_of_the_region) == Status.NEW:
        player.status = Status.NEW
        player.save(update_fields=["status"])
        Invitation.objects.filter(token=session.pop(INVITATION, "")).update(uses=F("uses") + 1)
    elif applies:
        Newcomer.objects.update_or_create({"has_applied": True, "message": message}, player=player)
        ask_moderators_once("A new account waits for approval", applicants(), player)


def applicants() -> QuerySet[User]:
    waiting = User.objects.filter(status=Status.WAITING, is_active=True)
    return waiting.filter(newcomer__has_applied=True).order_by("pk")
