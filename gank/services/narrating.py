"""What a narrator does. All of it is written in the thread."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from board.models import Post
from board.referee import NotAllowed, Refusal, Slip, listed
from board.services import log
from board.services.log import Submission
from gank.models import CatalogueEntry, Character, Combatant, Encounter
from gank.rules import character as rules
from gank.rules import moves
from gank.services import characters, feats, fighting, gathering, swag
from gank.services.standing import stand
from gank.sheets import CHARACTER


@contextmanager
def narrated(submission: Submission) -> Iterator[Encounter]:
    with log.playing(Encounter, submission) as encounter:
        if not encounter.is_narrated_by(submission.player):
            raise NotAllowed("Only the encounter's narrator may do this.")
        if not encounter.is_open:
            raise Refusal("The encounter is over.")
        yield encounter


def narrate(submission: Submission, move: moves.Narration | moves.Remove | moves.Draw) -> Post:
    with narrated(submission) as encounter:
        return fighting.play(encounter, move, by=submission)


def add_creature(submission: Submission, creature: rules.Character) -> Post:
    with narrated(submission) as encounter:
        seat = Combatant(
            player=submission.player,
            name=creature.name,
            side=creature.side,
            creature=CHARACTER.dump(creature),
        )
        return gathering.come_in(encounter, gathering.add_seat(encounter, seat), submission)


def give_swag(submission: Submission, *, name: str, item: CatalogueEntry) -> Post:
    with narrated(submission) as encounter, _rewarded(encounter, name) as character:
        swag.hand_over(character, item, submission.player)
        lines = ("It can be equipped once this encounter is over",)
        return _announce(encounter, Slip(headline=f"{name} gets {item}", lines=lines), submission)


def grant_feat(
    submission: Submission, *, name: str, circumstance: str, scores: Sequence[str]
) -> Post:
    with narrated(submission) as encounter, _rewarded(encounter, name) as character:
        feats.add_deed(character, circumstance, scores, encounter=encounter)
        lines = (f"“{circumstance}”", f"It used {listed(score.title() for score in scores)}")
        return _announce(encounter, Slip(headline=f"{name} earns a point", lines=lines), submission)


@contextmanager
def _rewarded(encounter: Encounter, name: str) -> Iterator[Character]:
    fighting.check_running(encounter)
    seat = next((each for each in encounter.joined if each.name == name), None)
    if not encounter.lasting:
        raise Refusal("Nothing from a spar reaches a sheet.")
    if seat is None or seat.character is None:
        raise Refusal(f"No character called {name} is in this encounter.")
    if seat.character.owner_id == encounter.narrator_id:
        raise NotAllowed("A narrator never rewards their own character.")
    with characters.locked(seat.character) as character:
        yield character


def _announce(encounter: Encounter, slip: Slip, submission: Submission) -> Post:
    post = log.append(encounter, slip, by=submission)
    stand(encounter)
    return post
