"""Django's sessions and their players, read with queries that are built once."""

from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from django.contrib.auth import BACKEND_SESSION_KEY
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import CharField, DateTimeField
from django.utils import timezone

from accounts.models import User
from board.prepared import Blank, Prepared

LIVE = Prepared(
    lambda: Session.objects.filter(
        session_key=Blank("key", CharField()), expire_date__gt=Blank("now", DateTimeField())
    )
)
PLAYER = Prepared(lambda: User.objects.filter(pk=Blank("pk"), is_active=True))
RENAMED = {"allauth.account.auth_backends.AuthenticationBackend": "board.web.sessions.Backend"}


class Backend(AuthenticationBackend):  # type: ignore[misc]
    def get_user(self, user_id: int) -> User | None:
        return next(iter(PLAYER(pk=user_id)), None)


class SessionStore(db.SessionStore):
    """Sign-ins are signed with this class's name, so it must stay the same as Django's."""

    def load(self) -> dict[str, Any]:
        data = super().load()
        if backend := RENAMED.get(data.get(BACKEND_SESSION_KEY, "")):
            data[BACKEND_SESSION_KEY] = backend
        return data

    def _get_session_from_db(self) -> Session | None:
        for session in LIVE(key=self.session_key, now=timezone.now()):
            return session
        self._session_key = None
        return None
