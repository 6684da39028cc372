"""A narrator's moves and rewards in an encounter."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from accounts import names
from board.fights import lifecycle, log
from board.fights.choice import Submission
from board.fights.sheets import locked
from board.images import animal_portraits
from board.models import Fight, Post
from board.referee import NotAllowed, Refusal, Slip
from gank.characters import between_fights, feats, swag
from gank.characters.sheets import CHARACTER
from gank.encounters import proposing
from gank.models import CatalogueEntry, Character, Combatant, Encounter, Feat, Swag
from gank.rules import character as rules
from gank.rules import moves


@dataclass(frozen=True, kw_only=True)
class Reward(Slip):
    is_story: bool = True  # the chronicle includes it, although it is not a move


@contextmanager
def narrated(submission: Submission, *, even_when_over: bool = False) -> Iterator[Encounter]:
    with log.playing(Encounter, submission) as encounter:
        if not encounter.is_narrated_by(submission.player):
            raise NotAllowed("Only the encounter's narrator may do this.")
        if not (encounter.is_open or (even_when_over and encounter.status == Fight.Status.OVER)):
            raise Refusal("The encounter is over.")
        yield encounter


def narrate(
    submission: Submission, move: moves.Narration | moves.Remove | moves.Draw | moves.Victory
) -> Post:
    with narrated(submission) as encounter:
        return lifecycle.play(encounter, move, by=submission)


def add_creature(submission: Submission, creature: rules.Character) -> Post:
    with narrated(submission) as encounter:
        seat = Combatant(
            player=submission.player,
            name=creature.name,
            side=creature.side,
            portrait_code=animal_portraits.code_for(creature.name, creature.name),
            is_hidden=bool(encounter.campaign and encounter.campaign.hides_numbers),
            creature=CHARACTER.dump(creature),
        )
        others = [each.name for each in encounter.combatants]
        proposing.add_seat(encounter, seat)
        if reason := names.why_not(creature.name, others):
            raise Refusal(reason)
        return proposing.come_in(encounter, seat, submission)


def give_swag(submission: Submission, *, name: str, item: CatalogueEntry) -> Post:
    with _rewarding(submission, name) as (encounter, character):
        gift = swag.hand_over(character, item, submission.player)
        lines = ("It can be equipped once this encounter is over",) if encounter.is_open else ()
        slip = Slip(headline=f"{name} gets {item}", lines=lines)
        return _announce(encounter, name, gift, slip, submission)


def grant_feat(
    submission: Submission, *, name: str, circumstance: str, scores: Sequence[str]
) -> Post:
    with _rewarding(submission, name) as (encounter, character):
        gift = feats.add_deed(character, circumstance, scores, encounter=encounter)
        slip = feats.deed_slip(name, circumstance, scores)
        return _announce(encounter, name, gift, slip, submission)


def gifts(encounter: Encounter) -> dict[int, Swag | Feat]:
    """Return the gifts that can still be taken back, keyed by the number of their post."""
    items = Swag.objects.filter(given_in__thread=encounter.pk)
    points = Feat.objects.filter(given_in__thread=encounter.pk, status=Feat.Status.EARNED)
    found: list[Swag | Feat] = [
        *items.select_related("given_in", "character"),
        *points.select_related("given_in", "character"),
    ]
    return dict(sorted((gift.given_in.number, gift) for gift in found if gift.given_in))


@contextmanager
def _rewarding(submission: Submission, name: str) -> Iterator[tuple[Encounter, Character]]:
    with narrated(submission, even_when_over=True) as encounter:
        seat = next((each for each in encounter.joined if each.name == name), None)
        if encounter.state is None:
            raise Refusal("The encounter has not begun.")
        if not encounter.lasting:
            raise Refusal("Nothing from a spar reaches a sheet.")
        if seat is None or seat.character is None:
            raise Refusal(f"No character called {name} is in this encounter.")
        between_fights.check_not_the_narrators_own(submission.player, seat.character)
        with locked(seat.character) as character:
            yield encounter, character


def _announce(
    encounter: Encounter, name: str, gift: Swag | Feat, slip: Slip, submission: Submission
) -> Post:
    slip = Reward(headline=slip.headline, lines=slip.lines)
    gift.given_in = log.append(encounter, slip, by=submission, affects=[encounter.combatant(name)])
    gift.save(update_fields=["given_in"])
    return gift.given_in
