"""The `broadside` command."""

import os
import sys


def main() -> None:
    command, arguments = sys.argv[1:2], sys.argv[2:]
    if command == ["replay"]:
        from broadside import replay  # needs no settings, so it must not load them

        sys.exit(replay.main(arguments))
    if command == ["serve"] and "--demo" in arguments:
        os.environ["BROADSIDE_DEMO"] = "true"  # the settings pick the data folder from this

    from django.core.management import execute_from_command_line

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "broadside.settings")
    execute_from_command_line(sys.argv)
