"""Gets the database ready to serve. Every step can be repeated."""

import json
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection, connections
from django.db.migrations.recorder import MigrationRecorder
from filelock import FileLock

from accounts import site_settings
from accounts.models import User
from broadside import demo as demo_site
from broadside.backups import automatic, write
from broadside.models import DemoMark
from broadside.pages import first_run

MIGRATION_LOCK = 1


def prepare(*, demo: bool) -> None:
    with closing(connection), _one_server_at_a_time():
        _migrate()
        _check_or_fill_demo(demo)


@contextmanager
def _one_server_at_a_time() -> Iterator[None]:
    """Takes a file lock, or on PostgreSQL a transaction-level lock, which works with a pooler."""
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "starting.lock"):
            yield
        return
    with closing(connections.create_connection("default")) as holder:
        holder.set_autocommit(False)
        holder.cursor().execute("SELECT pg_advisory_xact_lock(%s)", [MIGRATION_LOCK])
        yield
        holder.rollback()


def _migrate() -> None:
    unfinished = settings.DATA_DIR / "unfinished-upgrade.json"
    if write.is_behind():
        if write.has_players():
            _back_up_first(unfinished)
        call_command("migrate", interactive=False, verbosity=0)
    unfinished.unlink(missing_ok=True)


def _back_up_first(unfinished: Path) -> None:
    """Backs up before migrating. A resumed upgrade keeps the backup from its first attempt."""
    applied = MigrationRecorder(connection).migration_qs.count()
    earlier = json.loads(unfinished.read_text() or "{}") if unfinished.exists() else {}
    path = Path(earlier.get("backup") or automatic.path_for(automatic.BEFORE_UPGRADE))
    if path.exists() and applied > earlier.get("applied", applied):
        print(f"Carrying on with the upgrade. {path} is from before it.")
        return
    try:
        unfinished.write_text(json.dumps({"backup": str(path), "applied": applied}))
        automatic.make(path)
    except OSError as error:
        sys.exit(f"Cannot back up to {path} before upgrading: {error.strerror}.")
    except CommandError as error:
        sys.exit(f"Cannot back up to {path} before upgrading. {error}")
    print(f"Backed up to {path} before upgrading.")


def _check_or_fill_demo(demo: bool) -> None:
    is_demo = DemoMark.objects.exists()
    if is_demo and not demo:
        sys.exit("This database holds the demo, whose passwords are public. Serve it with --demo.")
    if demo and not is_demo:
        if User.objects.exists():
            sys.exit("This database holds a real site. Give the demo an empty BROADSIDE_DATA_DIR.")
        demo_site.fill()


def greeting(*, demo: bool) -> str:
    lines = [
        f"{site_settings.current().name} is at {settings.SITE_URL}/",
        f"Data: {settings.DATA_DIR}",
    ]
    if demo:
        lines += [
            f"Demo accounts: {', '.join(demo_site.ACCOUNTS)}",
            f"Their password: {demo_site.PASSWORD}",
        ]
    elif not first_run.is_set_up():
        lines += [
            "This site is new. Create its governor with this one-time link:",
            first_run.link(),
        ]
    return "\n".join(lines)
