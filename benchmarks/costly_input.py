"""What the worst legal posts and the largest pictures cost a real server."""

import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path
from uuid import uuid4

import httpx

from benchmarks import pages
from benchmarks.prose import prose
from benchmarks.report import Row, at_most
from benchmarks.sites import CHECKOUT, CSRF, Site, encoded

AT_ONCE = 4
NUMBERS = count()


def measure(site: Site) -> Iterator[Row]:
    (slower, text), larger = worst_post(site)
    yield at_most(
        "the worst post's time, against prose", f"{text[:60]!a}…{text[-12:]!a}", slower, 5
    )
    yield at_most("the worst post's bytes, against prose", "", larger, 8)
    for kind, peak in memory_for_pictures(site):
        yield Row(f"four of the largest {kind}, MB", f"{peak:.0f}", "under 500", peak < 500)


def worst_post(site: Site) -> tuple[tuple[float, str], float]:
    """The slowest one's time and text, and the largest one's bytes, as multiples of prose's."""
    worst = site.ask("worst_posts")
    texts = [" ".join(map(prose, range(50)))[: len(worst[0])], *worst]
    thread = site.reader().post("/forums/talk/new/", {"title": "Costs", "text": "Here."})
    ratios: list[tuple[float, str]] = []
    for path in ("/preview/", thread):
        plain, *others = pages.milliseconds([_sending(site, path, text) for text in texts], 16)
        ratios += zip((each / plain for each in others), worst, strict=True)
    plain, *others = (
        len(site.reader().send("/preview/", _form("/preview/", text))) for text in texts
    )
    return max(ratios), max(others) / plain


def _form(path: str, text: str) -> str:
    return encoded({"text": text, "preview" if "preview" in path else "say": "1"})


def _sending(site: Site, path: str, text: str) -> pages.Trial:
    for number in NUMBERS:  # each is new, so none has been rendered before
        yield pages.timed(site.reader().send, path, _form(path, f"{text} {number}"))


def memory_for_pictures(site: Site) -> Iterator[tuple[str, float]]:
    """The peak megabytes of the server and its decoder, with four of each kind sent at once."""
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(AT_ONCE) as pool:
        subprocess.run([site.python, "-m", "tests.pictures", folder], check=True, cwd=CHECKOUT)
        for file in sorted(Path(folder).iterdir()):
            uploads, peak = [pool.submit(_upload, site, file) for _ in range(AT_ONCE)], 0.0
            while not all(each.done() for each in uploads):
                peak = max(peak, _megabytes(site.server.process.pid))
                time.sleep(0.005)
            assert [each.result() for each in uploads] == [302] * AT_ONCE, file.name
            yield file.name, peak


def _upload(site: Site, file: Path) -> int:
    return httpx.post(
        f"{site.server.url}/jimothy/nations/north/edit/",
        data={
            "csrfmiddlewaretoken": CSRF,
            "once": str(uuid4()),
            "region": "Jimothy",
            "defense_forces": "0",
        },
        files={"flag": ("flag", file.read_bytes())},
        headers={"Cookie": f"sessionid={site.facts['sessions']['north']}; csrftoken={CSRF}"},
        timeout=120,
        trust_env=False,
    ).status_code


def _megabytes(pid: int) -> float:
    with suppress(OSError, IndexError):  # a decoder can end at any moment
        own = int(re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1000
        threads = Path(f"/proc/{pid}/task").iterdir()
        children = [child for each in threads for child in (each / "children").read_text().split()]
        return own + sum(_megabytes(int(child)) for child in children)
    return 0
