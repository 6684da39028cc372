"""What waits on a Jimothy player besides the prompts of a war, and when a prompt cannot be met."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.http import HttpRequest, HttpResponse

from accounts.middleware import Handler
from accounts.models import User
from board import inbox
from board.inbox import Task
from board.prepared import Blank, Prepared
from jimothy import eligibility
from jimothy.models import Belligerent, HouseRulesVersion, Nation, War
from jimothy.services import declarations, ledger
from jimothy.services.standing import ACKNOWLEDGE, ANSWER, ATTACK, PROMPTS

BANNER = b'<section class="banner jimothy"'
CHOICE = ("chose_modifier", "has_chosen", "open_choice__levels")
UNDECIDED = Prepared(
    lambda: (
        Nation.with_practice.filter(
            owner=Blank("player"), open_choice__isnull=False, has_chosen=False
        )
        .select_related("open_choice")
        .only("name", "slug", "level", "max_hp", "modifier", *CHOICE)
        .order_by()
    )
)


def level_choices(player: User) -> list[Task]:
    return [
        Task(
            game="jimothy",
            title=nation.name,
            who="Before its next war starts",
            prompt="Choose HP or modifier",
            url=f"{nation.get_absolute_url()}#choice",
        )
        for nation in UNDECIDED(player=player.pk)
        if ledger.undecided(nation)
    ]


def vet(tasks: Sequence[Task]) -> Iterator[Task]:
    """A declaration with a nation that may not play can be declined, but cannot start."""
    starting = [task.match_id for task in tasks if task.code in (ATTACK, ACKNOWLEDGE)]
    barred = set()
    if starting:
        rules = HouseRulesVersion.in_force()
        seats = Belligerent.objects.filter(match__in=starting)
        for seat in seats.select_related("nation__owner", "nation__region"):
            if eligibility.obstacle(seat.nation, rules):
                barred.add(seat.match_id)
    for task in tasks:
        if task.match_id not in barred or task.code not in (ATTACK, ACKNOWLEDGE):
            yield task
        elif task.code == ACKNOWLEDGE:
            yield replace(task, code=ANSWER, prompt=PROMPTS[ANSWER])


def sighting(get_response: Handler) -> Handler:
    """A page with the banner of an Association declaration is the proof that it was seen.

    That starts the forfeit clock, so the first such page is drawn again, with the new deadline.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if _asked_for_by_a_person(request) and BANNER in getattr(response, "content", b""):
            declared = [t.match_id for t in inbox.waiting(request) if t.code == ACKNOWLEDGE]
            if unseen := War.objects.filter(pk__in=declared, seen_at=None):
                for war in unseen:
                    declarations.mark_seen(
                        war.pk, "The banner was on a page that its owner opened."
                    )
                inbox.read_again(request)
                return get_response(request)
        return response

    return middleware


def _asked_for_by_a_person(request: HttpRequest) -> bool:
    """Browsers label what they fetch unasked: refreshes, pictures, frames and prefetches."""
    headers = request.headers
    return (
        request.method == "GET"
        and request.resolver_match is not None  # or its 404 page may yet become a redirect
        and not headers.get("Accept", "").startswith("image/")  # its only label over plain HTTP
        and headers.get("Sec-Fetch-Dest", "document") == "document"
        and not any(name in headers for name in ("HX-Request", "Sec-Purpose", "Purpose"))
    )
