import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from board.fights import outages
from board.models import Heartbeat
from broadside.backups.restore import restore
from broadside.backups.write import has_players


class Command(BaseCommand):
    help = "Load a backup into this site's database. Stop the server first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="or - for standard input")
        parser.add_argument("--overwrite", action="store_true", help="replace an existing site")

    def handle(self, *, file: Path, overwrite: bool, **options: Any) -> None:
        if not overwrite and has_players():
            raise CommandError(
                "This database holds a site, so nothing was changed. To replace it, stop the "
                "server and add --overwrite."
            )
        if outages.is_being_served():
            raise CommandError("A server is running on this database. Stop it first.")
        try:
            with sys.stdin.buffer if file == Path("-") else file.open("rb") as given:
                replaced = restore(given)
        except OSError as error:
            raise CommandError(f"Cannot restore {file}: {error.strerror}.") from error
        if replaced:
            self.stdout.write(f"The site that was here is kept in {replaced}.")
        if Heartbeat.objects.filter(at__isnull=False).exists():
            self.stdout.write("Restored. Every clock gets back the time since the backup.")
        else:
            self.stdout.write(
                "Restored. Deadlines have kept running since the backup: before you serve, give "
                "the time back with `broadside extend_clocks HOURS`."
            )
