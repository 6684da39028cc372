"""The `broadside` command: a few of our own, then all of Django's."""

import gc
import os
import sys
from importlib import import_module

from django.core.management import execute_from_command_line
from django.db import DatabaseError

# These run before the settings load: `serve` chooses some, and the others need none.
OWN_COMMANDS = {
    "serve": "set up and serve the site",
    "replay": "work out the result of game records",
    "audit": "check a war fought on a regional message board",
}


def main() -> None:
    gc.set_threshold(20_000)  # at the usual 700, collecting is a fifth of migrating
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "broadside.settings")
    try:
        _run(*sys.argv[1:])
    except DatabaseError as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(
            f"Cannot use the database: {str(error).strip()}\n"
            "Check DATABASE_URL and BROADSIDE_DATA_DIR. `broadside serve` sets up a new database, "
            "and `broadside restore FILE --overwrite` replaces a damaged one."
        )


def _run(command: str = "help", *arguments: str) -> None:
    if command == "help" and arguments and arguments[0] in OWN_COMMANDS:
        command, arguments = arguments[0], ("--help",)
    if command in OWN_COMMANDS:
        sys.exit(import_module(f"broadside.{command}").main(list(arguments)))
    if command in ("help", "--help", "-h") and not arguments:
        for name, purpose in OWN_COMMANDS.items():
            print(f"broadside {name:8}{purpose}")
    execute_from_command_line(sys.argv)


if __name__ == "__main__":
    main()
