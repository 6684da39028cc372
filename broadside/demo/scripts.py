"""A helper for scripting the demo's threads."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from accounts.models import User
from board.fights.choice import Submission
from board.models import Fight, Post
from board.threads import posting
from board.time import backdated

BETWEEN_POSTS = timedelta(hours=2, minutes=13)


class ScriptedThread:
    """Calls services for one thread, at times that advance from `days_ago`."""

    def __init__(self, days_ago: float, opening: Callable[..., Post], **arguments: Any) -> None:
        self.ago = timedelta(days=days_ago)
        with backdated(self.ago):
            self.thread_id = opening(**arguments).thread_id

    def do(
        self, who: str | User, service: Callable[..., object], text: str = "", /, **arguments: Any
    ) -> None:
        """`who` is a fighter's name, or a player who has no seat."""
        fight = Fight.objects.get(pk=self.thread_id)
        if isinstance(who, User):
            submission = Submission(fight.pk, who, None, fight.entry_count, text)
        else:
            seat = fight.seats.get(name=who)
            submission = Submission(fight.pk, seat.player, seat.pk, fight.entry_count, text)
        self.then(service, submission=submission, **arguments)

    def say(self, player: User, text: str) -> None:
        self.then(posting.reply, player=player, thread_id=self.thread_id, text=text)

    def then(self, service: Callable[..., object], /, **arguments: Any) -> None:
        self.ago = max(self.ago - BETWEEN_POSTS, timedelta())
        with backdated(self.ago):
            service(**arguments)
