"""Times reading and posting, and weighs a first visit."""

import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import count, cycle
from statistics import median

import lxml.html
from playwright.sync_api import sync_playwright

from benchmarks.prose import prose
from benchmarks.sites import Reader, Site
from tests.browser import QUIET

WARM_UP = 8
IN_A_ROW = 4

Trial = Iterator[float]  # each step does the thing once more, and yields the seconds it took


def timed(action: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def in_turns(trials: Sequence[Trial], samples: int) -> list[list[float]]:
    """The seconds of each. They take turns, so that a busy moment slows all of them alike."""
    seconds: list[list[float]] = [[] for _ in trials]
    for _ in range(samples // IN_A_ROW):
        for trial, results in zip(trials, seconds, strict=True):
            results += [next(trial) for _ in range(IN_A_ROW)]
    return seconds


def milliseconds(trials: Sequence[Trial], samples: int) -> list[float]:
    """The median of each."""
    return [1000 * median(results[WARM_UP:]) for results in in_turns(trials, WARM_UP + samples)]


def reading(site: Site, *paths: str) -> Trial:
    reader = site.reader()
    for path in cycle(paths):
        reader.connection.connect()  # the server closes one that has waited for its turn
        yield timed(reader.get, path)


def _post_and_see(reader: Reader, path: str, form: dict[str, str], words: str) -> None:
    assert words.encode() in reader.get(reader.post(path, form))


def replying(site: Site) -> Trial:
    reader = site.reader()
    for number in count(5000):
        form = {"subject": "War", "content": prose(number)}
        expected = "" if site.name == "floor" else form["content"]
        reader.connection.connect()
        yield timed(_post_and_see, reader, site.facts["reply"], form, expected)


def next_turn(site: Site, text: str) -> tuple[Reader, dict[str, str]]:
    """The player who is to attack, and the form that their composer holds."""
    for session in site.facts["sessions"].values():
        reader = site.reader(session)
        page = lxml.html.fromstring(reader.get(f"{site.facts['url']}?page=9999"))
        form = dict(page.get_element_by_id("composer").form_values())
        if form.get("choice", "").startswith("attack"):
            return reader, form | {"play": "1", "text": text}
    raise AssertionError("Nobody may attack.")


def playing(site: Site) -> Trial:
    for number in count(5000):
        reader, form = next_turn(site, prose(number))
        yield timed(_post_and_see, reader, site.facts["url"], form, form["text"])


def first_visit(site: Site) -> float:
    """The kilobytes of every body that Chromium fetches with an empty cache."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        context, fetched = browser.new_context(), []
        context.add_cookies([{"name": "sessionid", "value": site.session, "url": site.server.url}])
        page = context.new_page()
        page.on("requestfinished", lambda request: fetched.append(request))
        page.goto(site.server.url + site.middle)
        page.wait_for_timeout(1500)
        return sum(request.sizes()["responseBodySize"] for request in fetched) / 1000
