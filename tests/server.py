"""A real `broadside serve`, on loopback."""

import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx

BROADSIDE = Path(sys.executable).with_name("broadside")
# Below the ports that outgoing connections get, or one could take a restarting server's.
PORTS = range(20_000, 30_000)
_claims = []


def free_port():
    """Holding the UDP port of the same number keeps it from every other worker and run."""
    for port in PORTS:
        with suppress(OSError), ExitStack() as unless_free:
            claim = unless_free.enter_context(socket.socket(type=socket.SOCK_DGRAM))
            claim.bind(("127.0.0.1", port))
            socket.create_server(("127.0.0.1", port)).close()
            _claims.append(unless_free.pop_all())
            return port
    raise OSError(f"No port is free in {PORTS}.")


def environment(data_dir, **settings):
    ours = ("BROADSIDE_", "DJANGO_", "DATABASE_URL", "EMAIL_URL")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    inherited.pop("PYTHONDONTWRITEBYTECODE", None)  # hundreds of commands are started
    return inherited | {"BROADSIDE_DATA_DIR": str(data_dir), "BROADSIDE_BACKUPS": "off"} | settings


def broadside(data_dir, *arguments, **settings):
    return subprocess.run(
        [BROADSIDE, *map(str, arguments)],
        env=environment(data_dir, **settings),
        capture_output=True,
        text=True,
        timeout=400,  # a restore can run every migration twice, on a busy machine
    )


def eventually(condition, seconds=60):
    """The limit only ends a hang. It is no measure of speed."""
    give_up = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < give_up, "It never happened."
        time.sleep(0.05)
    return result


class Server:
    def __init__(self, data_dir, *flags, command=(BROADSIDE, "serve"), **settings):
        self.data_dir, self.settings, self.port = Path(data_dir), settings, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        address = ["--port", str(self.port)] if "serve" in command else [str(self.port)]
        self.command = [*command, *address, *flags]
        self.log = self.data_dir / f"server-{self.port}.log"

    def __enter__(self):
        self.data_dir.mkdir(parents=True, exist_ok=True)
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command,
                env=environment(self.data_dir, **self.settings),
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        try:
            eventually(self._answers, 300)  # it may have migrations to run first
        except AssertionError:
            self.process.kill()
            raise
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(60)

    @property
    def output(self):
        return self.log.read_text()

    def _answers(self):
        assert self.process.poll() is None, self.output
        try:
            # Or else every look loads the certificates, which takes a third of a core.
            return httpx.get(f"{self.url}/healthz", trust_env=False, verify=False).is_success
        except httpx.TransportError:
            return False
