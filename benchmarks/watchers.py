"""How soon a post reaches the last of many open streams, and what they cost in memory."""

import asyncio
import re
import resource
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from benchmarks.pages import next_turn
from benchmarks.report import Row
from benchmarks.sites import Reader, Site

WATCHERS = 2000
POSTS = 7
MOST_SECONDS, MOST_MEGABYTES = 0.5, 250

Poster = Callable[[str], tuple[Reader, dict[str, str]]]  # who sends these words, and in what form


def measure(site: Site) -> Iterator[Row]:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    members, scene = site.facts["members"], f"/threads/{site.facts['scene']}/"
    audiences = {
        f"a turn reaches {WATCHERS:,} watchers, s": (
            site.facts["url"],
            [site.session] * WATCHERS,
            lambda words: next_turn(site, words),
        ),
        f"a scene's post reaches {len(members)} members, s": (
            scene,
            members,
            lambda words: (site.reader(members[-1]), {"text": words}),
        ),
    }
    for what, audience in audiences.items():
        seconds = asyncio.run(_watch(site, *audience))
        figures = f"{median(seconds):.2f}; worst {max(seconds):.2f}"
        yield Row(what, figures, f"at most {MOST_SECONDS}", max(seconds) <= MOST_SECONDS)
    status = Path(f"/proc/{site.server.process.pid}/status").read_text()
    peak = int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024
    yield Row(
        "peak memory with them, MB",
        f"{peak:.0f}",
        f"at most {MOST_MEGABYTES}",
        peak <= MOST_MEGABYTES,
    )


async def _watch(site: Site, url: str, sessions: list[str], poster: Poster) -> list[float]:
    version = re.findall(rb'data-version="(\d+)"', site.reader(sessions[0]).get(url))[0].decode()
    streams = []
    for session in sessions:
        incoming, outgoing = await asyncio.open_connection("127.0.0.1", site.server.port)
        headers = f"Host: localhost\r\nCookie: sessionid={session}\r\n"
        outgoing.write(f"GET {url}stream/?since={version} HTTP/1.1\r\n{headers}\r\n".encode())
        await incoming.readuntil(b"event: ping")
        streams.append((incoming, outgoing))
    seconds = []
    for number in range(POSTS):
        words = f"Signal {time.time_ns()}."
        reader, form = poster(words)
        heard = asyncio.gather(*(incoming.readuntil(words.encode()) for incoming, _ in streams))
        await asyncio.sleep(0.5 + number / 70)  # so as to land all over the watcher's cycle
        start = time.perf_counter()
        await asyncio.to_thread(reader.post, url, form)
        await heard
        seconds.append(time.perf_counter() - start)
    for _, outgoing in streams:
        outgoing.close()
    return seconds
