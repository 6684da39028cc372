from typing import Any

from django.core.management.base import BaseCommand

from board import chores, scheduler
from board.fights import outages


class Command(BaseCommand):
    help = "Run the scheduler and send waiting mail, once. `serve` does this by itself."

    def handle(self, **options: Any) -> None:
        outages.stop_watching()
        scheduler.tick()
        for job in (*scheduler.game_jobs(), *scheduler.SENDERS, chores.clear_expired):
            job()
