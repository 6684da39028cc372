"""`make bench`. It prints each figure beside its target, and fails if a target is missed."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from benchmarks import costly_input, pages, sites, watchers
from benchmarks.sites import Site

GAMES = ("jimothy", "gank")


class Row(NamedTuple):
    what: str
    figures: str
    target: str = ""
    met: bool = True


def as_player(ours: Site) -> Site:
    return replace(ours, session=ours.facts["sessions"]["north"])


def against_the_rivals(ours: Site, machina: Site, floor: Site) -> Iterator[Row]:
    def row(what: str, figures: list[float], target: str, met: bool) -> Row:
        return Row(what, "{:.1f}; machina {:.1f}, floor {:.1f}".format(*figures), target, met)

    def speed(what: str, trials: list[pages.Trial], samples: int, least: float) -> Row:
        times = pages.milliseconds(trials, samples)
        ratio = times[1] / times[0]
        target = f"{ratio:.1f} × machina; at least {least}"
        return row(what, [1000 / each for each in times], target, ratio >= least)

    three = (ours, machina, floor)
    middles = [pages.reading(site, site.middle) for site in three]
    yield speed("thread page, pages/s", middles, 200, least=4.5)
    player = as_player(ours)
    on_turn = [pages.reading(player, ours.middle), *middles[1:]]
    yield speed("  for the player on turn", on_turn, 200, least=3.5)
    unread = [
        pages.reading(s, *(f"{s.facts['url']}?page={n}" for n in range(1, 49))) for s in three
    ]
    yield speed("  for a page not yet cached", unread, 40, least=3)
    counts = [site.queries(site.middle) for site in three]
    yield row("queries for it", counts, "at most 7", counts[0] <= 7)
    sizes = [pages.first_visit(site) for site in three]
    yield row("first visit, kB", sizes, "at most 75", sizes[0] <= 75)
    trials = [pages.playing(ours), pages.replying(machina), pages.replying(floor)]
    times = pages.milliseconds(trials, 120)
    ratio = times[1] / times[0]
    yield row("post and see it, ms", times, f"{ratio:.1f} × as fast; at least 3", ratio >= 3)


def with_watchers(ours: Site) -> Iterator[Row]:
    usual, worst, megabytes = watchers.measure(ours)
    what = f"a turn reaches {watchers.WATCHERS:,} watchers, s"
    yield Row(what, f"{usual:.2f}; worst {worst:.2f}", "at most 1", worst <= 1)
    yield Row("peak memory with them, MB", f"{megabytes:.0f}", "at most 250", megabytes <= 250)


def at_scale(small: Site, large: Site) -> Iterator[Row]:
    paths = {
        "index": "/",
        "last page": f"{small.facts['url']}?page=50",
        "inbox": "/inbox/",
        "ladder": "/jimothy/regions/jimothy/",
        "search": f"/search/?q={small.facts['rare_word']}",
        "search for common words": "/search/?q=harbour+fleet",
        "Jimothy's lobby": "/jimothy/",
        "Gank's lobby": "/gank/",
        "nation": "{nation}",
        "sheet": "{sheet}",
        "chart": "{chart}",
    }
    for name, path in paths.items():
        each = [(site, path.format(**site.facts)) for site in (small, large)]
        reading = pages.reading_afresh if name == "chart" else pages.reading
        before, after = pages.milliseconds([reading(*it) for it in each], 80)
        few, many = (site.queries(its_path) for site, its_path in each)
        yield Row(
            f"{name}, at ten times the size",
            f"{before:.1f} → {after:.1f} ms; {few} → {many} queries",
            f"{after / before:.2f} ×; at most 1.5",
            after <= 1.5 * before and few == many,
        )


def among_thousands(large: Site) -> Iterator[Row]:
    """A pairing of two Gank builds is played out once, so its first time is shown too."""
    paths = {f"finding an opponent in {it.title()}": f"/{it}/opponents/" for it in GAMES}
    for what, path in paths.items():
        trial = pages.reading(large, path)
        first = 1000 * next(trial)
        ours, thread = pages.milliseconds([trial, pages.reading(large, large.middle)], 80)
        figures = f"{ours:.1f} ms, at first {first:.0f}; a thread {thread:.1f}"
        yield Row(what, figures, f"{ours / thread:.1f} ×; at most 3", ours <= 3 * thread)


def in_the_laboratory(large: Site) -> Iterator[Row]:
    """Each trial has figures of its own, so that nothing worked out before is of use."""
    wars = sites.run(large.python, large.server, "benchmarks.past_wars")
    paths = [f"/jimothy/laboratory/?damage_divisor={1001 + n}&special_wait=3" for n in range(48)]
    trials = [pages.reading(large, *paths), pages.reading(large, large.middle)]
    ours, thread = pages.milliseconds(trials, 40)
    figures, target = f"{ours:.1f} ms; a thread {thread:.1f}", f"{ours / thread:.1f} ×; at most 20"
    yield Row(f"the laboratory, with {wars} past wars", figures, target, ours <= 20 * thread)


def with_campaigns(ours: Site) -> Iterator[Row]:
    facts = sites.run(ours.python, ours.server, "benchmarks.campaigns")
    member = replace(ours, session=facts["session"])
    trials = [pages.reading(member, facts[name]) for name in ("private", "public")]
    private, *others = pages.milliseconds(
        [*trials, pages.reading(as_player(ours), ours.middle)], 200
    )
    for what, public in zip(("a public scene", "a war, on turn"), others, strict=True):
        figures, target = (
            f"{private:.1f} ms; {public:.1f} ms",
            f"{private / public:.2f} ×; at most 1.3",
        )
        yield Row(f"private scene, against {what}", figures, target, private <= 1.3 * public)
    (_, short), (size, long) = facts["chronicles"]
    figures = f"{short:.1f} → {long:.1f}, for a file of {size:.1f}"
    yield Row("chronicle of 500, then 5,000 posts, MB", figures, "under 5", long < 5)


def with_costly_input(ours: Site) -> Iterator[Row]:
    time, size = costly_input.worst_post(ours)
    yield Row("worst post, against prose", f"{time:.1f} × the time", "at most 5", time <= 5)
    yield Row("", f"{size:.1f} × the bytes", "at most 8", size <= 8)
    for kind, peak in costly_input.memory_for_pictures(ours):
        yield Row(f"four of the largest {kind}, MB", f"{peak:.0f}", "under 500", peak < 500)
    for job, wait in sites.run(ours.python, ours.server, "benchmarks.long_jobs").items():
        yield Row(f"wait for the lock, s: {job}", f"{wait:.2f}", "at most 1", wait <= 1)


def measure(folder: Path) -> Iterator[Row]:
    machina, floor = sites.rivals(folder)
    small, large = sites.broadside(folder, 20_000, 500), sites.broadside(folder, 200_000, 5_000)
    with small.server, large.server, machina.server, floor.server:
        yield from at_scale(as_player(small), as_player(large))
        yield from among_thousands(large)
        yield from in_the_laboratory(large)
        yield from against_the_rivals(small, machina, floor)
        yield from with_watchers(small)
    with small.server:
        yield from with_campaigns(small)
        yield from with_costly_input(small)


def main() -> int:
    if not shutil.which("chromium"):
        sys.exit("Install Chromium, which weighs the first visit.")
    print("Setting up the sites takes a few minutes.", flush=True)
    missed = 0
    with tempfile.TemporaryDirectory() as folder:
        for row in measure(Path(folder)):
            missed += not row.met
            verdict = "" if row.met else "MISSED"
            print(f"{row.what:48}{row.figures:40}{row.target:32}{verdict}", flush=True)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
