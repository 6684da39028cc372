from typing import Any

from django.core.management.base import BaseCommand

from board import ticker
from board.fights import downtime
from board.inbox import pushing
from board.notices import outbox


class Command(BaseCommand):
    help = "Run the ticker and send waiting mail, once. `serve` does this by itself."

    def handle(self, **options: Any) -> None:
        downtime.stop_watching()
        ticker.tick()
        for job in ticker.jobs_of_the_games():
            job()
        outbox.send_due()
        pushing.send_due()
