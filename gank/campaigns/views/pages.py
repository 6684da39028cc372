from collections.abc import Mapping
from functools import partial
from typing import Any

from django.core.paginator import Paginator
from django.db.models import F, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from board import access, site_cache
from board.models import Fight, Thread
from board.models.threads import load_members
from board.threads import unread
from gank.campaigns import membership, tasks
from gank.campaigns.forms.campaign import StartForm
from gank.campaigns.forms.own_catalogue import SORTS, sort_of
from gank.campaigns.views import lookups
from gank.catalogue import entries
from gank.models import Campaign, Candidate, Character

LISTED, TOURNAMENTS_LISTED = 20, 10
LISTED_THREADS = Thread.objects.listed()
LISTED_FIELDS = (
    *("name", "campaign", "owner", "approval", "is_cast", "is_unseen", "is_revealed"),
    *("picture", "species", "colours", "mind", "body", "soul", "integrity", "natural_integrity"),
)


@require_safe
def campaigns(request: HttpRequest) -> HttpResponse:
    me = request.user.pk or 0
    own = Campaign.objects.filter(members__player=me).order_by("is_ended", "-pk")
    others = Campaign.objects.exclude(members__player=me)
    listed = others.filter(Q(members_only=False) | (~Q(call="") & Q(is_ended=False)))
    calling_first = listed.alias(is_full=Q(call="")).order_by("is_ended", "is_full", "-pk")
    page = Paginator(calling_first, LISTED).get_page(request.GET.get("page"))
    load_members([each for each in page if each.call])
    own_page = Paginator(own, LISTED).get_page(request.GET.get("own"))
    unread.mark_forums(own_page, request.user)
    context = {
        "form": StartForm(),
        "own": own_page,
        "page": page,
        "asked": set(
            Candidate.objects.filter(player=me, is_invited=False).values_list("campaign", flat=True)
        ),
    }
    return render(request, "gank/campaigns/list.html", context)


@require_safe
def front_page(request: HttpRequest, pk: int) -> HttpResponse:
    campaign, reader = lookups.readable(request, pk), request.user
    threads = LISTED_THREADS.filter(forum=campaign)
    is_current = Q(scene__isnull=False, is_closed=False) | Q(fight__status__in=Fight.OPEN)
    current = list(threads.filter(is_current)[:LISTED])
    talk = list(threads.filter(scene=None, fight=None)[:LISTED])
    unread.mark_campaign(campaign, [*current, *talk], reader)
    closed = campaign.scenes.filter(thread__hidden=False, recap__isnull=False).order_by("-recap")
    living = campaign.characters.active().exclude(approval=Character.Approval.AWAY)
    sheets = access.readable(reader, living.only(*LISTED_FIELDS))
    party = list(sheets.filter(is_cast=False).annotate(played_by=F("owner__username")))
    cast, has_more_cast = _latest(request, sheets.filter(is_cast=True))
    titles = access.readable(reader, campaign.handouts.all())
    handouts, has_more_handouts = _latest(request, titles.only("campaign", "title", "is_shown"))
    takes_part = reader.pk in campaign.members_by_id and not campaign.is_ended
    narrates = campaign.is_narrated_by(reader)
    waits = tasks.in_campaign(campaign)
    own_waits = [task for task in waits if task.who == reader.get_username()]
    shared = {(task.url, task.label) for task in own_waits if task.label in tasks.FOR_NARRATORS}
    context: dict[str, Any] = {
        **site_cache.cached(("front page", pk), partial(_same_for_all, campaign)),
        "campaign": campaign,
        "takes_part": takes_part,
        "narrates": narrates,
        "runs": campaign.is_run_by(reader),
        "has_a_character": any(it.owner_id == reader.pk for it in party),
        "may_step_in": takes_part
        and not narrates
        and membership.has_only_suspended_narrators(campaign),
        "own_waits": own_waits,
        "waits": [it for it in waits if it not in own_waits and (it.url, it.label) not in shared],
        "current": current,
        "closed": closed.select_related("thread", "recap").only(
            "campaign", "thread__title", "recap__html", "recap__hidden"
        )[:LISTED],
        "talk": talk,
        "party": party,
        "cast": cast,
        "has_more_cast": has_more_cast,
        "handouts": handouts,
        "has_more_handouts": has_more_handouts,
    }
    context["step"] = _next_step(campaign, context)
    return render(request, "gank/campaigns/front_page.html", context)


def _latest(request: HttpRequest, rows: QuerySet[Any]) -> tuple[list[Any], bool]:
    """The last rows to be added, or all if the reader asks, and whether any are left out."""
    if "all" in request.GET:
        return list(rows), False
    newest = list(rows.order_by("-pk")[: LISTED + 1])
    return newest[:LISTED][::-1], len(newest) > LISTED


def _same_for_all(campaign: Campaign) -> dict[str, object]:
    return {
        "day": campaign.day,
        "tournaments": list(campaign.tournaments.all()[:TOURNAMENTS_LISTED]),
        "at_the_door": campaign.candidates.filter(is_invited=False).count(),
    }


def _next_step(campaign: Campaign, page: Mapping[str, Any]) -> str:
    """Return which button to highlight, or "" if the reader has a task."""
    if page["own_waits"] or campaign.is_ended:
        return ""
    if not page["takes_part"]:
        return "ask" if campaign.call else ""
    if not (page["runs"] or page["has_a_character"]):
        return "build"
    if page["current"]:
        return "go_on"
    if page["runs"]:
        return "open_scene" if page["party"] else "invite"
    return ""


@require_safe
def rules(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = lookups.readable(request, pk)
    context = {
        "campaign": campaign,
        "runs": campaign.is_run_by(request.user),
        "sorts": {name: name.replace("-", " ") for name in SORTS},
        "own": [
            (kind, sort_of(row), row, price, gives)
            for kind, rows in entries.for_showing(campaign).listing().items()
            for row, price, gives in rows
            if row.campaign_id
        ],
    }
    return render(request, "gank/campaigns/rules.html", context)
