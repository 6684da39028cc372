"""A thread's page, while one account asks for the costliest things as fast as it can."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from statistics import median, quantiles
from threading import Event

from benchmarks import pages
from benchmarks.prose import prose
from benchmarks.report import Row, at_most
from benchmarks.sites import Site, encoded

SAMPLES, SECONDS_APART = 120, 0.05
CONNECTIONS_EACH = 2
COSTLY = (
    "/accounts/export/",
    "/gank/campaigns/{campaign}/chronicle.html",
    "/jimothy/laboratory/?damage_divisor={number}",
    "/jimothy/regions/jimothy/news/?until={day}",
    "/search/?q=harbour+fleet&page=50",
    "/threads/{long_war}/?page={page}",
    "/preview/",
)


def measure(site: Site) -> Iterator[Row]:
    usual, stop = _read(site), Event()
    with ThreadPoolExecutor(CONNECTIONS_EACH * len(COSTLY)) as pool:
        busy = [pool.submit(_keep_asking, site, it, stop) for it in COSTLY * CONNECTIONS_EACH]
        time.sleep(2)
        slowed = _read(site)
        stop.set()
    most = quantiles(slowed, n=10)[-1]
    figures = f"{median(usual):.1f} → {median(slowed):.1f} ms; 9 in 10 under {most:.0f}"
    what = f"a thread, while an account makes {sum(each.result() for each in busy)} requests"
    yield at_most(what, figures, median(slowed) / median(usual), 2)


def _read(site: Site) -> list[float]:
    trial, times = pages.reading(site, site.middle), []
    for _ in range(SAMPLES):
        times.append(1000 * next(trial))
        time.sleep(SECONDS_APART)
    return times


def _keep_asking(site: Site, route: str, stop: Event) -> int:
    reader, long_post = site.reader(site.facts["roles"]["owner"]), " ".join(map(prose, range(30)))
    for done in count():
        if stop.is_set():
            break
        day = time.strftime("%Y-%m-%d", time.gmtime(time.time() - 86400 * (done % 7)))
        path = route.format(
            **site.facts["values"], **site.facts, number=1001 + done, day=day, page=done % 50
        )
        body = (
            encoded({"text": f"{long_post} {done}", "preview": "1"}) if "preview" in path else None
        )
        reader.connection.request("POST" if body else "GET", path, body, reader.headers)
        reply = reader.connection.getresponse()
        reply.read()
        assert reply.status in (200, 429), (path, reply.status)
    return done
