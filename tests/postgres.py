"""A throwaway PostgreSQL cluster on loopback.

`python -m tests.postgres COMMAND...` runs a command with TEST_DATABASE_URL pointing at one.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg

from tests.server import eventually, free_port

DEBIANS = os.pathsep.join(map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)))
OWNER = "postgres" if os.geteuid() == 0 else None  # it will not run as root
POOLER = """
[databases]
* = host=127.0.0.1 port={cluster} user=postgres
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir = {folder}
auth_type = any
pool_mode = transaction
server_round_robin = 1
"""


def program(name):
    return shutil.which(name) or shutil.which(name, path=DEBIANS)


PG_CTL = program("pg_ctl")


def load(dump, url):
    subprocess.check_output([program("psql"), "-v", "ON_ERROR_STOP=1", "-f", dump, url])


class Cluster:
    def __init__(self):
        self.port, self._numbers = free_port(), count()
        self.url = f"postgres://postgres@127.0.0.1:{self.port}"

    def __enter__(self):
        self.folder = tempfile.mkdtemp(prefix="broadside-postgres-")
        if OWNER:
            shutil.chown(self.folder, OWNER)
        self._control("init", "-o", "--username=postgres --auth=trust -E UTF8 --locale=C.UTF-8")
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k {self.folder} -F"
        self._control("start", "-o", options, "-l", f"{self.folder}/log")

    def crash(self):
        self._control("stop", "--mode=immediate")

    def new_database(self, *, ascii_case=False, copy_of=None):
        """With `ascii_case`, É has no lower case, as on SQLite. `copy_of` is another's address."""
        name = f"site{next(self._numbers)}"
        origin = "TEMPLATE template0 LOCALE 'C'" if ascii_case else ""
        if copy_of:
            origin = f"TEMPLATE {copy_of.rpartition('/')[2]}"
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {origin}")
        return f"{self.url}/{name}"

    @contextmanager
    def pooler(self):
        """The address of a PgBouncer in transaction mode."""
        port, settings = free_port(), Path(self.folder, "pgbouncer.ini")
        settings.write_text(POOLER.format(cluster=self.port, port=port, folder=self.folder))
        command = [shutil.which("pgbouncer") or "/usr/sbin/pgbouncer", "--quiet", settings]
        with subprocess.Popen(command, user=OWNER, cwd=self.folder) as process:
            try:
                eventually(Path(self.folder, f".s.PGSQL.{port}").exists)
                yield f"postgres://postgres@127.0.0.1:{port}"
            finally:
                process.kill()

    def _control(self, *arguments):
        command = [PG_CTL, "--silent", "-D", f"{self.folder}/data", *arguments]
        subprocess.run(command, user=OWNER, cwd=self.folder, check=True)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the cluster is stopped
    with Cluster() as cluster:
        settings = os.environ | {"TEST_DATABASE_URL": cluster.new_database()}
        sys.exit(subprocess.call(sys.argv[1:], env=settings))
