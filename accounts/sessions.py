"""Django's database sessions, loaded together with the player who is signed in."""

from typing import Any

from django.contrib import auth
from django.contrib.auth.middleware import AuthenticationMiddleware
from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.backends import db
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.functional import SimpleLazyObject

from accounts.models import Session, User

PLAYER_ID = "broadside.player_id"  # a key in the WSGI environment, which the server reads
# Every page runs it, and the ORM would take four times as long to build it as it takes to run.
SIGNED_IN = """
    SELECT player.*, session.session_data
    FROM accounts_session session JOIN accounts_user player ON player.id = session.player_id
    WHERE session.session_key = %s AND session.expire_date > %s
"""


class SessionStore(db.SessionStore):
    player: User | None = None

    @classmethod
    def get_model_class(cls) -> type[Session]:
        return Session

    def create_model_instance(self, data: dict[str, Any]) -> Any:
        row: Any = super().create_model_instance(data)
        row.player_id = data.get(auth.SESSION_KEY)
        return row

    def load(self) -> dict[str, Any]:
        if (self.session_key or "").isalnum():
            for player in User.objects.raw(SIGNED_IN, [self.session_key, timezone.now()]):
                self.player = player
                return self.decode(vars(player).pop("session_data"))
        return super().load()


def user_of(request: HttpRequest) -> User | AnonymousUser:
    """Django deals with every case but the usual one, such as a password that has changed."""
    session: Any = request.session
    stored_hash = session.get(auth.HASH_SESSION_KEY, "")
    player: User | None = session.player
    if (
        player
        and player.is_active
        and constant_time_compare(stored_hash, player.get_session_auth_hash())
    ):
        request.META[PLAYER_ID] = player.pk
        return player
    return auth.get_user(request)


class Authentication(AuthenticationMiddleware):
    def process_request(self, request: HttpRequest) -> None:
        super().process_request(request)
        request.user = SimpleLazyObject(lambda: user_of(request))  # type: ignore[assignment]
