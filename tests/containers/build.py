"""Builds what the tests in this folder run, from a bare Debian root. It needs package mirrors.

`make test-containers` runs it, and then the tests, with no network but loopback.
"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
FOLDER = Path(tempfile.gettempdir(), "broadside-containers")  # outside what an image is built from
BUILDAH = ["buildah", "--storage-driver=vfs", f"--root={FOLDER}/images", f"--runroot={FOLDER}/run"]
DOMAIN = "wars.example.org"
# So that a mirror with a private certificate works in there as it does here.
FROM_THIS_MACHINE = ("etc/pip.conf", "usr/local/share/ca-certificates")
SYSTEMCTL = '#!/bin/sh\necho "$@" >>/systemctl.log\n'


def buildah(*arguments, **options):
    environment = os.environ | {"BUILDAH_ISOLATION": "chroot"}
    command = [*BUILDAH, *map(str, arguments)]
    return subprocess.run(command, env=environment, check=True, text=True, **options).stdout


def root_of(container):
    return Path(buildah("mount", container, stdout=subprocess.PIPE).strip())


def bare_debian():
    if not (root := FOLDER / "bare").exists():
        draft = FOLDER / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        subprocess.run(["debootstrap", "--variant=minbase", "bookworm", draft], check=True)
        for each in FROM_THIS_MACHINE:
            if Path("/", each).exists():
                subprocess.run(["cp", "--recursive", "--parents", f"/{each}", draft], check=True)
        shutil.rmtree(draft / "var/cache/apt/archives")
        draft.rename(root)
    buildah("from", "--name=debian", "scratch")
    buildah("copy", "debian", root, "/")
    buildah("commit", "debian", "bare-debian")


def with_the_dockerfile():
    buildah("bud", "--build-arg=BASE=localhost/bare-debian", "--tag=broadside", CHECKOUT)


def with_the_script():
    """It runs twice, since the second time is an upgrade. systemctl only notes what it is told."""
    root = root_of("debian")
    listed = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listed, cwd=CHECKOUT, text=True).splitlines():
        if (CHECKOUT / name).is_file():
            (root / "root/broadside" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, root / "root/broadside" / name)
    (root / "usr/local/bin/systemctl").write_text(SYSTEMCTL)
    (root / "usr/local/bin/systemctl").chmod(0o755)
    (root / "etc/systemd/system").mkdir(parents=True, exist_ok=True)
    buildah("run", "debian", "/root/broadside/install.sh", DOMAIN)
    buildah("run", "debian", "/root/broadside/install.sh")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    buildah("rm", "--all")
    buildah("rmi", "--all")
    bare_debian()
    with_the_dockerfile()
    with_the_script()
