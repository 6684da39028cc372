"""What waits on a Jimothy player besides the prompts of a war, and when a prompt cannot be met."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.http import HttpRequest, HttpResponse

from accounts.middleware import SAME_FOR_EVERYONE, Handler
from accounts.models import User
from board import inbox
from board.inbox import Task
from board.prepared import Blank, Prepared
from jimothy import eligibility
from jimothy.models import Belligerent, HouseRulesVersion, Nation, War
from jimothy.services import declarations, ledger
from jimothy.services.standing import ACKNOWLEDGE, ANSWER, ATTACK, PROMPTS

NOT_PAGES = (*SAME_FOR_EVERYONE, "/export/", "/download/", "/updates/", "/stream/")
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
    """Every page shows an Association declaration as a banner, which is the proof that it was seen.

    The clock starts before the page is drawn, so that all of the page gives one deadline.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        if _is_a_page_that_a_person_asked_for(request):
            declared = [
                task.match_id for task in inbox.waiting(request) if task.code == ACKNOWLEDGE
            ]
            for war in War.objects.filter(pk__in=declared, seen_at=None) if declared else ():
                declarations.mark_seen(war.pk, "The banner was on a page that its owner opened.")
                inbox.read_again(request)
        return get_response(request)

    return middleware


def _is_a_page_that_a_person_asked_for(request: HttpRequest) -> bool:
    """Browsers label what they fetch unasked: refreshes, pictures, frames and prefetches."""
    headers = request.headers
    return (
        request.method == "GET"
        and not request.path.endswith(NOT_PAGES)
        and headers.get("Sec-Fetch-Dest", "document") == "document"
        and not any(name in headers for name in ("HX-Request", "Sec-Purpose", "Purpose"))
    )
