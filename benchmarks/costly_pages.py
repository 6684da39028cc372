"""Pages that the walk of the routes would find in the cache, or would not compare."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks import pages
from benchmarks.report import Row, at_most
from benchmarks.sites import Site


def in_the_laboratory(site: Site) -> Iterator[Row]:
    """Each trial has figures of its own, so that nothing worked out before is of use."""
    paths = [f"/jimothy/laboratory/?damage_divisor={2001 + n}&special_wait=3" for n in range(48)]
    trials = [pages.reading(site, *paths), pages.reading(site, site.middle)]
    ours, thread = pages.milliseconds(trials, 40)
    yield at_most(
        "a new trial in the laboratory", f"{ours:.1f} ms; a thread {thread:.1f}", ours / thread, 20
    )


def in_a_campaign(site: Site) -> Iterator[Row]:
    member = replace(site, session=site.facts["reader"])
    scenes = (f"/threads/{site.facts[f'{it}_scene']}/?page=13" for it in ("private", "public"))
    trials = [
        *(pages.reading(member, it) for it in scenes),
        pages.reading(site.on_turn, site.middle),
    ]
    private, *others = pages.milliseconds(trials, 120)
    for what, other in zip(("a public scene", "a war, on turn"), others, strict=True):
        yield at_most(
            f"a private scene, against {what}",
            f"{private:.1f}; {other:.1f} ms",
            private / other,
            1.3,
        )
