from django.conf import settings
from django.http import HttpRequest

from accounts.models import User
from board import identity
from board.inbox import tasks


def site(request: HttpRequest) -> dict[str, object]:
    user = getattr(request, "user", None)  # an error page can come before the middleware has run
    player = user if isinstance(user, User) else None
    own = player and tasks.PlayerTasks(player)
    return identity.for_a_template() | {
        "site_url": settings.SITE_URL,
        "sends_mail": settings.SENDS_MAIL,
        "sends_push": settings.SENDS_PUSH,
        "linked": bool(settings.NATIONSTATES_CONTACT),
        "tasks": own,
        "punishments": own.punishments if own else [],
    }
