"""Trying a fight before it starts, for its narrator alone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from board.records import MOST_FIGHTERS
from board.referee import Refusal, Slip, counted, listed
from gank.campaigns import fights
from gank.catalogue.entries import Catalogue
from gank.characters import sheets
from gank.models import Campaign, Character
from gank.rules import character as rules
from gank.rules.fight import TurnOrder
from gank.rules.forecast import rehearsal

CAVEAT = "Everyone attacks, heals and reacts by rote here. Stunts and teamwork can change it"


def likely_result(
    campaign: Campaign,
    sides: Sequence[Sequence[Character]],
    counts: Mapping[int, int],
    *,
    lasting: bool,
    by_sides: bool,
) -> Slip:
    fighters = tuple(_fighters(campaign, sides, counts, lasting))
    if len(fighters) > MOST_FIGHTERS:
        raise Refusal(
            f"A fight has at most {MOST_FIGHTERS} fighters, and this has {len(fighters)}."
        )
    order: TurnOrder = "sides" if by_sides and len(fighters) > 2 else "priority"
    end = rehearsal(fighters, campaign.free_pairing, order)
    if not end.winners:
        return Slip(headline=f"Nobody has won after {counted(end.rotation, 'Rotation')}")
    winning = [each for each in end.fighters if each.name in end.winners]
    exhausted = [each.name for each in end.fighters if each.exhausted]
    return Slip(
        headline=f"Likely winners: {listed(end.winners)}, in {counted(end.rotation, 'Rotation')}",
        lines=(
            f"Exhausted by then: {listed(exhausted or ['nobody'])}",
            "Integrity left: "
            + ", ".join(
                f"{it.name} {it.integrity}/{it.character.natural_integrity}" for it in winning
            ),
            CAVEAT,
        ),
    )


def _fighters(
    campaign: Campaign,
    sides: Sequence[Sequence[Character]],
    counts: Mapping[int, int],
    lasting: bool,
) -> Iterator[rules.Character]:
    catalogue = Catalogue(campaign)
    seated: list[str] = []
    for side, characters in enumerate(sides, 1):
        for each in characters:
            if lasting and each.has_absolution:
                raise Refusal(f"{each} has reached Absolution, and must rest first.")
            sheet = (sheets.as_it_stands if lasting else sheets.at_full_strength)(each, catalogue)
            names = [each.name]
            if each.fights_as_copies:
                names = fights.names_of_copies(campaign, each, counts.get(each.pk, 1), seated)
            seated += names
            yield from (replace(sheet, name=name, side=side) for name in names)
