"""The `broadside` command: a few of our own, then all of Django's."""

import os
import signal
import sqlite3
import sys
from importlib import import_module
from importlib.metadata import version

from django.conf import settings
from django.core.management import execute_from_command_line
from django.db import DatabaseError

from broadside.server import database_errors

# These run before the settings load: `serve` chooses some, and the others need none.
OWN_COMMANDS = {
    "serve": ("broadside.commands.serve", "set up and serve the site"),
    "replay": ("broadside.replay", "work out the result of game records"),
    "audit": ("broadside.commands.audit", "check a war fought on a regional message board"),
}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "broadside.settings")
    try:
        _run(*sys.argv[1:])
    except (DatabaseError, sqlite3.Error) as error:
        if "--traceback" in sys.argv:
            raise
        advice = database_errors.advice(error, settings.DATA_DIR)
        sys.exit(f"Cannot use the database: {str(error).strip()}\n{advice}")


def _run(command: str = "help", *arguments: str) -> None:
    if command in ("--version", "version"):
        print(f"Broadside {version('broadside')}")
        return
    if command == "help" and arguments and arguments[0] in OWN_COMMANDS:
        command, arguments = arguments[0], ("--help",)
    if command in OWN_COMMANDS:
        sys.exit(import_module(OWN_COMMANDS[command][0]).main(list(arguments)))
    if command in ("help", "--help", "-h") and not arguments:
        for name, (_, purpose) in OWN_COMMANDS.items():
            print(f"broadside {name:8}{purpose}")
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # to clean up first
    execute_from_command_line(sys.argv)


if __name__ == "__main__":
    main()
