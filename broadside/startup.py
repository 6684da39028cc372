"""Gets the database ready to serve. Every step can be repeated."""

import sys
from contextlib import closing

from django.conf import settings
from django.core.management import call_command
from django.db import connection

from accounts.models import User
from board.time import now
from broadside import backups, founding
from broadside import demo as demo_site
from broadside.models import DemoMark

MIGRATION_LOCK = 1


def prepare(*, demo: bool) -> None:
    with closing(connection):  # which also lets go of the lock
        if connection.vendor == "postgresql":  # several servers may start at once
            connection.cursor().execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        _migrate()
        _settle_demo(demo)


def _migrate() -> None:
    if connection.vendor == "sqlite" and backups.is_behind() and backups.has_players():
        path = settings.DATA_DIR / f"before-upgrade-{now():%Y%m%d-%H%M%S}.backup"
        backups.write(path)
        print(f"Backed up to {path} before upgrading.")
    call_command("migrate", interactive=False, verbosity=0)


def _settle_demo(demo: bool) -> None:
    is_demo = DemoMark.objects.exists()
    if is_demo and not demo:
        sys.exit("This database holds the demo, whose passwords are public. Serve it with --demo.")
    if demo and not is_demo:
        if User.objects.exists():
            sys.exit("This database holds a real site. Give the demo an empty BROADSIDE_DATA_DIR.")
        demo_site.fill()


def greeting(*, demo: bool) -> str:
    lines = [f"{settings.SITE_NAME} is at {settings.SITE_URL}/", f"Data: {settings.DATA_DIR}"]
    if demo:
        lines += [
            f"Demo accounts: {', '.join(demo_site.ACCOUNTS)}",
            f"Their password: {demo_site.PASSWORD}",
        ]
    elif not founding.is_founded():
        lines += ["This site is new. Create its governor with this one-time link:", founding.link()]
    return "\n".join(lines)
