from typing import Any

from django.core.management.base import BaseCommand

from board import ticker
from board.fights import downtime
from board.notices import outbox


class Command(BaseCommand):
    help = "Run the ticker and send waiting mail, once. `serve` does this by itself."

    def handle(self, **options: Any) -> None:
        downtime.stop_watching()
        ticker.tick()
        outbox.send_due()
