import shutil
import sqlite3
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError, connection

from broadside.backups.files import scratch_folder
from broadside.backups.write import has_players, write
from broadside.server import database_errors

STANDARD_OUTPUT = Path("-")


class Command(BaseCommand):
    help = "Copy the whole site into one file. It is safe to run while serving."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="or - for standard output")
        parser.add_argument("--overwrite", action="store_true", help="replace an existing file")

    def handle(self, *, file: Path, overwrite: bool, **options: Any) -> None:
        source = connection.settings_dict["NAME"]
        if connection.vendor == "sqlite" and file.resolve() == Path(source).resolve():
            raise CommandError(f"{file} is the site's own database. Name another file.")
        if file != STANDARD_OUTPUT and file.exists() and not overwrite:
            raise CommandError(f"{file} exists. Name a new file, or add --overwrite.")
        if not has_players():
            raise CommandError(
                f"There is no site to back up. Check BROADSIDE_DATA_DIR ({settings.DATA_DIR}) "
                "and DATABASE_URL."
            )
        try:
            if file == STANDARD_OUTPUT:
                _pipe()
            else:
                write(file.absolute())
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from error
        except (DatabaseError, sqlite3.Error) as error:
            if not database_errors.is_out_of_room(error):
                raise
            why = f"the disk of {file.absolute().parent} is full, or failing"
            raise CommandError(f"Cannot write {file}: {why}. The site is not harmed.") from error
        said = self.stderr if file == STANDARD_OUTPUT else self.stdout
        said.write(
            f"Backed up the {connection.display_name} database {source} to {file}. "
            "It holds the site's secrets, so keep it private.",
            style_func=str,
        )


def _pipe() -> None:
    if sys.stdout.isatty():
        raise CommandError("Send it to a file, as in `broadside backup - > monday.backup`.")
    with scratch_folder(settings.DATA_DIR) as folder:
        write(folder / "backup")
        with (folder / "backup").open("rb") as file:
            shutil.copyfileobj(file, sys.stdout.buffer)
