"""Every route, as each role that may use it, at the usual size and at ten times that."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import repeat
from operator import attrgetter, itemgetter, truediv
from statistics import median
from typing import Any

from benchmarks import pages
from benchmarks.report import Row, at_most
from benchmarks.sites import Site

SLOWEST, GROWTH = 5, 1.5
LISTED = 10
DEFAULT_URL = "http://127.0.0.1:8000"  # as the oEmbed route names it
FEW_SAMPLES, MANY_SAMPLES = 4, 32
ROWS_A_QUERY = 8  # at least, among the rows that the larger site adds
BY_BATCHES = "/accounts/delete/"  # it has ten times the rows, so `with_many_rows` judges it
# Each is ten times as long on the large site, so its time is compared with its length.
WHOLE_HISTORIES = ("/record.json", "/standings.json", "/story/", "/links.csv")


def ask_each(sites: Sequence[Site], module: str) -> list[Any]:
    with ThreadPoolExecutor() as pool:
        return list(pool.map(lambda site: site.ask(module), sites))


@dataclass
class Page:
    name: str
    role: str
    paths: list[str]  # this and the next two have an item for each size
    queries: list[int]
    ms: Sequence[float] = ()
    against_a_thread: float = 0
    growth: float = 0

    @property
    def figures(self) -> str:
        times, counts = (
            " → ".join(f"{it:.1f}" for it in self.ms),
            " → ".join(map(str, self.queries)),
        )
        return f"{times} ms; {counts} queries; {self.role}"

    def time(self, sites: Sequence[Site], samples: int) -> None:
        readers = (replace(it, session=it.facts["roles"].get(self.role, "none")) for it in sites)
        paths = map(str.replace, self.paths, repeat(DEFAULT_URL), (it.server.url for it in sites))
        trials = [
            *map(pages.reading, readers, paths),
            pages.reading(sites[0], sites[0].middle),
        ]
        *by_size, thread = pages.in_turns(trials, samples)
        self.ms = [1000 * median(each) for each in by_size]
        self.against_a_thread = _ratio(by_size[0], thread)
        length = 10 if self.name.endswith(WHOLE_HISTORIES) else 1
        self.growth = _ratio(by_size[-1], by_size[0]) / length


def _ratio(seconds: list[float], against: list[float]) -> float:
    """Compares requests of the same turn, since the machine's speed changes between turns."""
    return median(map(truediv, seconds, against))


def reading(sites: Sequence[Site], found: list[Any]) -> Iterator[Row]:
    """A page that comes near a target is timed again, for longer."""
    by_size = [{(it["name"], it["role"]): it for it in each["reads"]} for each in found]
    walked = [
        Page(*key, *([each[key][it] for each in by_size] for it in ("path", "queries")))
        for key in by_size[0]
    ]
    for page in walked:
        page.time(sites, FEW_SAMPLES)
        if page.against_a_thread > SLOWEST * 0.9 or page.growth > GROWTH * 0.9:
            page.time(sites, MANY_SAMPLES)
    in_the_admin = [each for each in walked if each.name.startswith("/admin/")]
    yield from _judged("pages", [each for each in walked if each not in in_the_admin])
    yield from _judged("admin pages", in_the_admin)


def _judged(kind: str, walked: list[Page]) -> Iterator[Row]:
    def worst_first(measure: str) -> list[Page]:
        """Each route once, for the role that it serves worst."""
        ordered = sorted(walked, key=attrgetter(measure))
        return sorted({it.name: it for it in ordered}.values(), key=attrgetter(measure))[::-1]

    slowest, grown = worst_first("against_a_thread"), worst_first("growth")
    yield Row(
        f"{kind}, against a thread's page", f"{len(slowest)} routes; {len(walked)} with roles"
    )
    for place, page in enumerate(slowest):
        if place < LISTED or page.against_a_thread > SLOWEST:
            yield at_most(f"  {page.name}", page.figures, page.against_a_thread, SLOWEST)
    if len(walked[0].ms) == 1:
        return
    yield Row(f"{kind}, at ten times the size", "")
    for place, page in enumerate(grown):
        if place < 3 or page.growth > GROWTH:
            yield at_most(f"  {page.name}", page.figures, page.growth, GROWTH)
    for page in {it.name: it for it in walked if it.queries[-1] > it.queries[0]}.values():
        yield Row(f"  {page.name}", page.figures, "the same queries", met=False)


def posting(found: list[Any]) -> Iterator[Row]:
    """The slowest POSTs, and any whose queries double with the size."""
    writes = zip(*(each["writes"] for each in found), strict=True)
    yield Row("POSTs, without the commit", f"{len(found[0]['writes'])} routes")
    for place, costs in enumerate(sorted(writes, key=lambda it: -it[-1]["ms"])):
        is_met = costs[-1]["queries"] < 2 * costs[0]["queries"]
        if costs[0]["name"] == BY_BATCHES:
            yield Row(f"  {BY_BATCHES}", _costs(costs))
        elif place < LISTED or not is_met:
            yield Row(f"  {costs[0]['name']}", _costs(costs), "under twice the queries", is_met)


def _costs(costs: Sequence[dict[str, float]], *more: str) -> str:
    return "; ".join(
        " → ".join(f"{each[unit]:.{unit == 'mb':d}f}" for each in costs) + f" {unit}"
        for unit in (*more, "ms", "queries")
    )


def polling(site: Site) -> Iterator[Row]:
    counts = site.ask("polls")
    name, most = max(counts.items(), key=itemgetter(1))
    yield Row(
        f"queries of {len(counts)} polls and embeds", f"{most}, for {name}", "at most 2", most <= 2
    )


def with_many_rows(sites: Sequence[Site]) -> Iterator[Row]:
    usual, large = ask_each(sites, "many_rows")
    for name, few in usual.items():
        many, units = large[name], [it for it in ("rows", "mb") if it in few]
        is_batched = ROWS_A_QUERY * (many["queries"] - few["queries"]) <= many["rows"] - few["rows"]
        is_flat = many.get("mb", 0) <= few.get("mb", 0) + 2
        yield Row(name, _costs([few, many], *units), "by batches", is_batched and is_flat)
