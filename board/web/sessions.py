"""Django's sessions in the database, read with a query that is built once."""

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import CharField, DateTimeField
from django.utils import timezone

from board.prepared import Blank, Prepared

LIVE = Prepared(
    lambda: Session.objects.filter(
        session_key=Blank("key", CharField()), expire_date__gt=Blank("now", DateTimeField())
    )
)


class SessionStore(db.SessionStore):
    """Sign-ins are signed with this class's name, so it must stay the same as Django's."""

    def _get_session_from_db(self) -> Session | None:
        for session in LIVE(key=self.session_key, now=timezone.now()):
            return session
        self._session_key = None
        return None
