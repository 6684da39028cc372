"""The sites under measurement: each a real server on loopback, with a signed-in reader."""

import gzip
import json
import subprocess
import sys
from dataclasses import dataclass, replace
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from uuid import uuid4

import psycopg

from tests.server import Server, environment
from tests.server import broadside as run_broadside

CHECKOUT = Path(__file__).resolve().parent.parent
CSRF = "t" * 32


def encoded(form: dict[str, str]) -> str:
    return urlencode({"once": uuid4()} | form | {"csrfmiddlewaretoken": CSRF})


def _body(reply: HTTPResponse) -> bytes:
    return gzip.decompress(reply.read()) if reply.headers["Content-Encoding"] else reply.read()


class Reader:
    """One connection, kept open. It does as little as it can, so that the server is timed."""

    def __init__(self, server: Server, session: str) -> None:
        self.connection = HTTPConnection("127.0.0.1", server.port)
        self.headers = {
            "Cookie": f"sessionid={session}; csrftoken={CSRF}",
            "Accept-Encoding": "gzip",
            "Content-Type": "application/x-www-form-urlencoded",
        }

    def get(self, path: str) -> bytes:
        self.connection.request("GET", path, headers=self.headers)
        reply = self.connection.getresponse()
        assert reply.status in (200, 204), (path, reply.status)
        return _body(reply)

    def send(self, path: str, body: str) -> bytes:
        """An encoded form that is taken, whether it gets a page or a redirect."""
        self.connection.request("POST", path, body, self.headers)
        reply = self.connection.getresponse()
        assert reply.status in (200, 302), (path, reply.status, body[:200])
        return _body(reply)

    def post(self, path: str, form: dict[str, str]) -> str:
        """Returns where the site sends the reader next."""
        self.connection.request("POST", path, encoded(form), self.headers)
        reply = self.connection.getresponse()
        reply.read()
        assert reply.status == 302, (path, reply.status)
        return reply.headers["Location"].partition("#")[0]


@dataclass
class Site:
    name: str
    server: Server
    python: Path
    facts: dict[str, Any]  # what its seed printed
    session: str
    middle: str  # the page in the middle of its long thread

    @property
    def on_turn(self) -> "Site":
        """As the player whose turn it is in the long war."""
        return replace(self, session=self.facts["sessions"]["north"])

    def reader(self, session: str = "") -> Reader:
        return Reader(self.server, session or self.session)

    def queries(self, path: str) -> int:
        return run(self.python, self.server, "benchmarks.queries", self.session, path)

    def ask(self, module: str) -> Any:
        """What one of `benchmarks.in_process` measures."""
        return run(
            self.python, self.server, f"benchmarks.in_process.{module}", json.dumps(self.facts)
        )


def run(python: Path, server: Server, *module: object) -> Any:
    server.data_dir.mkdir(parents=True, exist_ok=True)
    settings = environment(server.data_dir, **server.settings)
    arguments = [python, "-m", *map(str, module)]
    return json.loads(subprocess.check_output(arguments, env=settings, cwd=CHECKOUT))


def broadside(folder: Path, size: int) -> Site:
    """On SQLite. `size` is 1 for the usual size."""
    server, python = _our_server(folder, size), Path(sys.executable)
    facts = run(python, server, "benchmarks.fill", size)
    middle = f"{facts['url']}?page=25"
    return Site("Broadside", server, python, facts, facts["reader"], middle)


def moved(site: Site, folder: Path, database: str) -> Site:
    """A copy on PostgreSQL, made from a backup, which is quicker than filling it."""
    server, file = _our_server(folder, site.facts["size"], database), site.server.data_dir / "copy"
    command(site.server, "backup", file)
    command(server, "restore", file)
    with psycopg.connect(database, autocommit=True) as connection:
        connection.execute("VACUUM ANALYZE")  # as autovacuum would have, on a site of this age
    return replace(site, server=server)


def command(server: Server, *arguments: object) -> None:
    done = run_broadside(server.data_dir, *arguments, **server.settings)
    assert done.returncode == 0, done.stderr


def _our_server(folder: Path, size: int, database: str = "") -> Server:
    return Server(
        folder / f"broadside-{size}",
        DJANGO_SETTINGS_MODULE="broadside.settings",
        DATABASE_URL=database,
        BROADSIDE_POSTS_PER_MINUTE="100000",
        BROADSIDE_SEARCHES_PER_MINUTE="100000",
    )


def install_rivals(folder: Path) -> Path:
    """The Python of a throwaway environment that has django-machina, with our pins."""
    python = folder / "venv/bin/python"
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    wanted = ["-c", "constraints.txt", "-r", "benchmarks/rivals/requirements.txt"]
    pip = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, *wanted], check=True, cwd=CHECKOUT)
    return python


def rival(name: str, folder: Path, python: Path, database: str = "") -> Site:
    """`name` is "machina" or "floor"."""
    server = Server(
        folder / name,
        command=(python, "-m", "benchmarks.rivals.serve"),
        DJANGO_SETTINGS_MODULE="benchmarks.rivals.settings",
        DATABASE_URL=database,
        RIVAL=name,
    )
    facts = run(python, server, "benchmarks.rivals.seed")
    if name == "floor":
        facts |= {"url": "/floor/", "reply": "/floor/"}
    return Site(name, server, python, facts, facts["session"], f"{facts['url']}?page=25")
