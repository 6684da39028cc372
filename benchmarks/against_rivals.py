"""A thread's page and posting, against django-machina and the floor."""

from collections.abc import Iterator

from benchmarks import pages
from benchmarks.report import Row
from benchmarks.sites import Site


def measure(ours: Site, machina: Site, floor: Site) -> Iterator[Row]:
    def row(what: str, figures: list[float], target: str, met: bool) -> Row:
        return Row(what, "{:.1f}; machina {:.1f}, floor {:.1f}".format(*figures), target, met)

    def speed(what: str, trials: list[pages.Trial], samples: int, least: float) -> Row:
        times = pages.milliseconds(trials, samples)
        ratio = times[1] / times[0]
        target = f"{ratio:.1f} × machina; at least {least}"
        return row(what, [1000 / each for each in times], target, ratio >= least)

    three = (ours, machina, floor)
    middles = [pages.reading(site, site.middle) for site in three]
    yield speed("thread page, pages/s", middles, 200, least=6)
    on_turn = [pages.reading(ours.on_turn, ours.middle), *middles[1:]]
    yield speed("  for the player on turn", on_turn, 200, least=4.5)
    unread = [
        pages.reading(s, *(f"{s.facts['url']}?page={n}" for n in range(1, 50) if n != 25))
        for s in three
    ]
    yield speed("  for a page not yet cached", unread, 40, least=3.3)
    counts = [site.queries(site.middle) for site in three]
    yield row("queries for it", counts, "at most 7", counts[0] <= 7)
    sizes = [pages.first_visit(site) for site in three]
    yield row("first visit, kB", sizes, "at most 75", sizes[0] <= 75)
    trials = [pages.playing(ours), pages.replying(machina), pages.replying(floor)]
    times = pages.milliseconds(trials, 120)
    ratio = times[1] / times[0]
    yield row("post and see it, ms", times, f"{ratio:.1f} × as fast; at least 3.5", ratio >= 3.5)
