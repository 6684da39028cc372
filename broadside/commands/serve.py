"""`broadside serve`: migrates the database, then runs the scheduler and the web server."""

import argparse
import os
import socket
import sys

import django
import uvicorn
from django.conf import settings
from django.core.management import call_command
from platformdirs import user_data_path

from broadside.server import environment

LOOPBACK = ("127.0.0.1", "localhost", "::1")
EVERY_ADDRESS = ("0.0.0.0", "::")


def main(arguments: list[str]) -> int:
    options = _parse(arguments)
    _check_address(options.host, options.port)
    host = "localhost" if options.host in (*EVERY_ADDRESS, "::1") else options.host
    defaults = {environment.SERVED_AT: f"http://{host}:{options.port}"}
    if options.demo:
        defaults["BROADSIDE_DATA_DIR"] = str(user_data_path("broadside-demo"))
    os.environ.update({name: environment.text(name, value) for name, value in defaults.items()})
    django.setup()

    from board import scheduler
    from broadside.backups import automatic
    from broadside.server import startup

    call_command("check", verbosity=0, stdout=sys.stderr)
    startup.prepare(demo=options.demo)
    _allow_many_connections()
    print(startup.greeting(demo=options.demo), flush=True)
    backs_up = settings.BACKS_UP_DAILY and not options.demo
    with scheduler.running(*[automatic.back_up_if_due] * backs_up):
        uvicorn.run(
            "broadside.asgi:application",
            host=options.host,
            port=options.port,
            workers=options.workers,
            log_level="warning",
            server_header=False,
            forwarded_allow_ips=settings.PROXIES,
            ws="none",
            timeout_graceful_shutdown=5,
        )
    return 0


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="broadside serve", description="Serve the site.")
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
    parser.add_argument("--workers", type=int, default=1, help="processes; default: %(default)s")
    parser.add_argument("--demo", action="store_true", help="invented players and fights")
    options = parser.parse_args(arguments)
    if not 1 <= options.port <= 65535:
        parser.error("--port is from 1 to 65535")
    if not 1 <= options.workers <= 64:
        parser.error("--workers is from 1 to 64")
    if options.demo and options.host not in LOOPBACK:
        parser.error("the demo's passwords are public, so it listens on loopback only")
    return options


def _check_address(host: str, port: int) -> None:
    """Exits if the port cannot be used, before any link to the site is printed."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        sys.exit(f"Cannot listen on {host}:{port}: {error.strerror}. Try another --host or --port.")


def _allow_many_connections() -> None:
    """Each open stream is a file, and the usual allowance is 1,024."""
    if sys.platform == "linux":
        import resource

        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
