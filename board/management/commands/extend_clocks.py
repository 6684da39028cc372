from argparse import ArgumentParser
from datetime import timedelta
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import transaction

from accounts.models import governors
from board.fights import outages
from board.moderation import fight_rulings
from board.referee import counted


class Command(BaseCommand):
    help = "Extend every clock, for an outage that the site could not see, such as of its network."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("hours", type=int)
        parser.add_argument("--reason", default="The site was down.")

    def handle(self, *, hours: int, reason: str, **options: Any) -> None:
        governor = governors().first()
        if governor is None or not 1 <= hours <= 720:
            raise CommandError("This needs a site with a governor, and from 1 to 720 hours.")
        with transaction.atomic():
            count = fight_rulings.extend_all(moderator=governor, hours=hours, reason=reason)
            outages.count_as_given_back(timedelta(hours=hours))
        self.stdout.write(f"Extended {counted(count, 'clock')} by {counted(hours, 'hour')}.")
