"""How soon a turn reaches the last of many open streams, and what they cost in memory."""

import asyncio
import re
import resource
import time
from pathlib import Path
from statistics import median

from benchmarks.pages import next_turn
from benchmarks.sites import Site

WATCHERS = 2000
TURNS = 7


def measure(site: Site) -> tuple[float, float, float]:
    """The median and the worst of the turns in seconds, and the server's peak memory in MB."""
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    seconds = asyncio.run(_watch(site))
    status = Path(f"/proc/{site.server.process.pid}/status").read_text()
    return median(seconds), max(seconds), int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024


async def _watch(site: Site) -> list[float]:
    version = re.findall(rb'data-version="(\d+)"', site.reader().get(site.middle))[0].decode()
    request = f"GET {site.facts['url']}stream/?since={version} HTTP/1.1\r\nHost: localhost\r\n\r\n"
    streams = []
    for _ in range(WATCHERS):
        incoming, outgoing = await asyncio.open_connection("127.0.0.1", site.server.port)
        outgoing.write(request.encode())
        await incoming.readuntil(b"event: ping")
        streams.append((incoming, outgoing))
    seconds = []
    for turn in range(TURNS):
        words = f"Signal number {turn}."
        reader, form = next_turn(site, words)
        heard = asyncio.gather(*(incoming.readuntil(words.encode()) for incoming, _ in streams))
        await asyncio.sleep(0.5 + turn / 70)  # so as to land all over the watcher's cycle
        start = time.perf_counter()
        await asyncio.to_thread(reader.post, site.facts["url"], form)
        await heard
        seconds.append(time.perf_counter() - start)
    for _, outgoing in streams:
        outgoing.close()
    return seconds
