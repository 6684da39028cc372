"""Installs the project away from the checkout, from a wheel and from git, and uses it there.

Run by `make test-installed`. It is apart from the suite because it needs a package index.
"""

import re
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import httpx

from tests.server import Server

CHECKOUT = Path(__file__).resolve().parent.parent


def pip(python, *arguments):
    subprocess.run([python, "-m", "pip", "--quiet", *arguments], check=True)


def use(command, folder):
    with chdir(folder), Server(folder / "data", command=(command, "serve")) as server:
        with httpx.Client(base_url=server.url, trust_env=False) as client:
            page = client.get("/rules/gank/").raise_for_status().text
            assert "Pangolin" in page, "The catalogue is missing."
            stylesheet = re.search(r'rel="stylesheet" href="([^"]+)"', page)[1]
            assert "--paper" in client.get(stylesheet).raise_for_status().text
            assert "Ctrl+Enter" in client.get("/help/writing/").raise_for_status().text
            client.get("/static/fonts/young-serif.woff2").raise_for_status()
        assert "/setup/" in server.output, server.output


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
        python, command = folder / "venv/bin/python", folder / "venv/bin/broadside"
        pip(python, "wheel", "--no-deps", "--wheel-dir", folder, CHECKOUT)
        pip(python, "install", "-c", CHECKOUT / "constraints.txt", *folder.glob("*.whl"))
        use(command, folder)
        pip(python, "install", "--force-reinstall", "--no-deps", f"git+{CHECKOUT.as_uri()}")
        use(command, folder)
    print("Installed from a wheel and from git, it served a page and its stylesheet.")


if __name__ == "__main__":
    main()
