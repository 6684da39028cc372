from django.db import transaction

from accounts import services
from accounts.models import User
from board.models import Notice
from board.notices.telling import tell


@transaction.atomic
def set_officer(*, governor: User, player: User, is_officer: bool) -> None:
    was_officer = player.is_staff
    services.set_officer(governor=governor, player=player, is_officer=is_officer)
    if is_officer and not was_officer:
        words = f"{governor} has made you an officer. Press Moderate to see what waits."
        tell([player], Notice.Kind.RULING, words, "/admin/")
    elif was_officer and not is_officer:
        tell(
            [player], Notice.Kind.RULING, "You are no longer an officer.", player.get_absolute_url()
        )
