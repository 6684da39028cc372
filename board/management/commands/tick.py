from typing import Any

from django.core.management.base import BaseCommand

from board import clock
from board.notices import outbox


class Command(BaseCommand):
    help = "Run the clock and send waiting mail, once. `serve` does this by itself."

    def handle(self, **options: Any) -> None:
        clock.tick()
        outbox.send_due()
