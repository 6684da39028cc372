from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Func, OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from accounts import site_settings
from accounts.models import User, with_owners
from board import access, permissions, site_cache
from board.embeds.frames import ANY_ORIGIN, Embed, frame_html, framed
from board.fights import games
from board.images import default_avatars
from board.models.fights import seats_listed
from board.moderation import rulings
from board.referee import figure, why_refused
from gank.campaigns import party
from gank.catalogue import entries
from gank.catalogue.entries import Catalogue
from gank.characters import between_fights, services, sheets
from gank.models import CatalogueEntry, Character, Combatant, Encounter, Feat, LedgerLine
from gank.models.characters import NUMBERS, open_lasting_fights
from gank.rules.fighter import Fighter

LINES_PER_PAGE = 20
MOST_OF_THE_BUILD = 60  # lines; each rebuild adds more
RECENT_FIGHTS = 10
CHARACTERS = with_owners(Character.objects.prefetch_related("swag", "alterations"))


def find_character(pk: int, reader: access.Reader = None) -> Character:
    rows = access.readable(reader, CHARACTERS)
    return get_object_or_404(rows, pk=pk)


@require_safe
def sheet(request: HttpRequest, pk: int) -> HttpResponse:
    character = find_character(pk, request.user)
    catalogue, campaign = entries.for_showing(character.campaign), character.campaign
    context = boxes(character, catalogue, request.user) | {"campaign": campaign}
    alteration = character.unwritten_alteration()
    if isinstance(player := request.user, User):
        context["may_alter"] = alteration and between_fights.may_write(player, alteration)
        context["is_owner"] = not why_refused(services.check_plays, player, character)
        context["narrates"] = campaign and not why_refused(
            permissions.check_narrator, player, campaign
        )
    if campaign and character.approval == Character.Approval.ASKED:
        context["faults_in_build"] = party.faults_in_build(character, catalogue)
    is_public = campaign is None or access.may_see(None, character)
    ledger = access.readable(request.user, character.ledger.all(), "encounter")
    ledger = ledger.none() if context["hides_numbers"] else ledger
    if context.get("is_owner") or context.get("narrates"):
        feats = character.feats.filter(status__in=[Feat.Status.ASKED, Feat.Status.EARNED])
        context |= {"proposals": character.proposals.all(), "feats": feats}
    seats = access.readable(request.user, seats_listed(character.seats.all(), "character"))
    page, build = _ledger_page(ledger, request.GET.get("page"))
    context |= {
        "embed": is_public and sheet_embed(character),
        "page": page,
        "ledger": [(line, _changes(line, catalogue)) for line in page],
        "build": [(line, _changes(line, catalogue)) for line in build],
        "seats": seats[:RECENT_FIGHTS],
        "why_no_rest": between_fights.why_no_rest(character),
        "alteration": alteration,
    }
    if context.get("is_owner"):
        context["rulings"] = rulings.recent_on(character)
    return render(request, "gank/characters/sheet.html", context)


def _ledger_page(
    ledger: QuerySet[LedgerLine], number: str | None
) -> tuple[Page[LedgerLine], Iterable[LedgerLine]]:
    """A page of lines, and on the last page the lines of the build. The first takes one query."""
    build: Iterable[LedgerLine]
    if number:
        page = Paginator(ledger.filter(of_the_build=False), LINES_PER_PAGE).get_page(number)
        build = ledger.filter(of_the_build=True)[:MOST_OF_THE_BUILD]
    else:
        lines = ledger.order_by("of_the_build", "-pk")[: LINES_PER_PAGE + MOST_OF_THE_BUILD]
        later = [line for line in lines if not line.of_the_build]
        page = Paginator(later[: LINES_PER_PAGE + 1], LINES_PER_PAGE).page(1)
        build = [line for line in lines if line.of_the_build][:MOST_OF_THE_BUILD]
    return page, () if page.has_next() else build


def sheet_embed(character: Character) -> Embed:
    return Embed(
        path=character.get_absolute_url(),
        title=f"The sheet of {character}",
        description=f"{character.species}, with Ranking Score {character.ranking}.",
        width=680,
        height=760,
        image=default_avatars.for_previews("portrait", character),
    )


@framed
def sheet_frame(request: HttpRequest, pk: int) -> HttpResponse:
    """It shows a lasting encounter's numbers, so it changes with each turn too."""
    turns = Combatant.objects.filter(character=OuterRef("pk"), fight__in=open_lasting_fights())
    total = Func("fight__thread__version", function="SUM")
    versions = access.all_readable(None, Character).values_list(
        site_cache.VERSION, Subquery(turns.order_by().values(all=total))
    )

    def render_sheet() -> str:
        character = find_character(pk)
        context = boxes(character, entries.for_showing(character.campaign))
        return frame_html("gank/characters/_sheet.html", sheet_embed(character), context)

    version = get_object_or_404(versions, pk=pk), site_settings.current().version
    return HttpResponse(site_cache.cached(("sheet", pk), render_sheet, version), headers=ANY_ORIGIN)


def boxes(
    character: Character, catalogue: Catalogue, reader: access.Reader = None
) -> dict[str, Any]:
    """Return the context for the sheet's six boxes, with any lasting encounter's numbers."""
    seat = character.lasting_seat()
    encounter = (
        games.load(seat.fight) if seat and access.may_read(reader, seat.fight.thread) else None
    )
    if seat and isinstance(encounter, Encounter) and encounter.state:
        fighter = encounter.position.fighter(seat.name)
    else:
        fighter = replace(
            Fighter.entering(sheets.at_full_strength(character, catalogue)),
            integrity=character.integrity,
            skill_points=character.skill_points,
            states=sheets.states_of(character),
        )
    return {
        "character": character,
        "fighter": fighter,
        "hides_numbers": character.has_hidden_numbers and not _narrates(reader, character),
        "encounter": encounter,
        "attributes": [
            (entry, ranks, catalogue.gives(entry))
            for entry, ranks in catalogue.held(character.ranks).items()
            if entry.kind in CatalogueEntry.ATTRIBUTES
        ],
        "swag": [
            (each, catalogue.gives(catalogue.by_id[each.entry_id]) if each.entry_id else "")
            for each in character.swag.all()
        ],
    }


def _narrates(reader: access.Reader, character: Character) -> bool:
    return bool(reader and character.campaign and character.campaign.is_narrated_by(reader))


def _changes(line: LedgerLine, catalogue: Catalogue) -> str:
    changes = {label: line.numbers[name] for name, label in NUMBERS.items() if name in line.numbers}
    changes |= {catalogue.entries[slug].name: count for slug, count in line.ranks.items()}
    return ", ".join(f"{'+' if n > 0 else ''}{figure(n)} {name}" for name, n in changes.items())
