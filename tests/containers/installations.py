"""Starts what `build` built, with the commands, users and settings that the shipped files give."""

import json
import os
import shlex
import shutil
import signal
import subprocess
from configparser import ConfigParser
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.containers.build import BUILDAH, CHECKOUT, DOMAIN, buildah, root_of
from tests.containers.conftest import ACME

COMPOSE = shlex.split(os.environ.get("COMPOSE", "docker compose"))
# A test's own: a low limit that shows whose address is counted.
SETTINGS = {"BROADSIDE_DOMAIN": DOMAIN, "BROADSIDE_SIGN_UPS_PER_HOUR": "4"}


def compose_services(folder, **settings):
    shutil.copy(CHECKOUT / "compose.yaml", folder)
    (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
    printed = subprocess.check_output([*COMPOSE, "config", "--format=json"], cwd=folder)
    return json.loads(printed)["services"]


class Installation:
    url = f"https://{DOMAIN}"

    def __init__(self, folder, trusted):
        self.folder, self.trusted, self.log = folder, trusted, folder / "log"

    def in_container(self, container, command, settings, *options):
        settings = settings | {"SSL_CERT_FILE": "/trusted.pem"}
        options = [*options, f"--volume={self.trusted}:/trusted.pem:ro", "--isolation=chroot"]
        options += [f"--env={name}={value}" for name, value in settings.items() if value]
        return [*BUILDAH, "run", *options, container, "--", *command]

    @contextmanager
    def running(self):
        with self.log.open("a") as log:
            started = [
                subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
                for command in self.services()
            ]
        self.started = started
        try:
            yield self
        finally:
            for process in self.processes():
                with suppress(ProcessLookupError):
                    os.kill(int(process.name), signal.SIGTERM)
            for each in started:
                each.wait(60)

    def processes(self):
        """Those inside the containers, as their folders in /proc."""
        found, waiting = [], [each.pid for each in self.started]
        while waiting:
            process = Path("/proc", str(waiting.pop()))
            for children in process.glob("task/*/children"):
                waiting += children.read_text().split()
            if (process / "comm").read_text().strip() in ("broadside", "caddy"):
                found.append(process)
        return found

    def run(self, *arguments, **options):
        return subprocess.run(self.command(*arguments), capture_output=True, text=True, **options)


class WithCompose(Installation):
    def __init__(self, folder, trusted):
        super().__init__(folder, trusted)
        self.config = compose_services(folder, **SETTINGS, BROADSIDE_ACME_URL=ACME)
        self.image = json.loads(buildah("inspect", "broadside", stdout=subprocess.PIPE))["OCIv1"]
        self.container = buildah("from", "broadside", stdout=subprocess.PIPE).strip()
        # As Docker starts a volume: from what the image has there.
        subprocess.run(["cp", "-a", root_of(self.container) / "data", folder], check=True)
        for name, value in self.config["caddy"]["sysctls"].items():
            subprocess.run(["sysctl", f"{name}={value}"], check=True)

    def service(self, name, command=None):
        service = self.config[name]
        options = [
            f"--volume={self.folder}/{v['source']}:{v['target']}" for v in service["volumes"]
        ]
        options += [f"--cap-drop={each}" for each in service["cap_drop"]]
        command = command or service["command"] or self.image["config"]["Cmd"]
        return self.in_container(self.container, command, service["environment"], *options)

    def services(self):
        return [self.service(name) for name in self.config]

    def command(self, *arguments):
        return self.service("broadside", ["broadside", *arguments])


class WithTheScript(Installation):
    """systemd is not run. Its units are read, and each one's command is started as its user."""

    def __init__(self, folder, trusted):
        super().__init__(folder, trusted)
        self.root = root_of("debian")
        with (self.root / "etc/broadside.env").open("a") as file:
            file.writelines(f"{name}='{value}'\n" for name, value in SETTINGS.items())
        subprocess.run(["sysctl", "net.ipv4.ip_unprivileged_port_start=0"], check=True)

    def services(self):
        restart, *names = (self.root / "systemctl.log").read_text().splitlines()[-1].split()
        assert restart == "restart"
        return [self.service(name) for name in names]

    def service(self, name):
        unit = ConfigParser(interpolation=None, strict=False)
        for pattern in (f"{name}.service", f"{name}.service.d/*.conf"):
            unit.read(self.root.glob(f"*/systemd/system/{pattern}"))
        service = unit["Service"]
        lines = service.get("Environment", "")
        if file := service.get("EnvironmentFile"):
            lines += (self.root / file.lstrip("/")).read_text()
        settings = dict(each.split("=", 1) for each in shlex.split(lines))
        settings |= {"BROADSIDE_ACME_URL": ACME}
        command = shlex.split(service["ExecStart"])
        return self.in_container("debian", command, settings, f"--user={service['User']}")

    def command(self, *arguments):
        return self.in_container("debian", ["/usr/local/bin/broadside", *arguments], {})
