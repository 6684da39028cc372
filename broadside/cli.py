"""The `broadside` command: a few of our own, then all of Django's."""

import os
import sys
from importlib import import_module

from django.core.management import execute_from_command_line

# These run before the settings load: `replay` needs none, and `serve` chooses some.
OWN_COMMANDS = {
    "serve": "set up and serve the site",
    "replay": "work out the result of game records",
}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "broadside.settings")
    command, *arguments = sys.argv[1:] or ["help"]
    if command in OWN_COMMANDS:
        sys.exit(import_module(f"broadside.{command}").main(arguments))
    if command in ("help", "--help", "-h") and not arguments:
        for name, purpose in OWN_COMMANDS.items():
            print(f"broadside {name:8}{purpose}")
    execute_from_command_line(sys.argv)
