"""Starting a fight from a scene, and posting its result there."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, islice
from itertools import count as numbers

from accounts.models import User
from board import permissions
from board.fights import log
from board.fights.choice import Submission
from board.models import Forum, Order, Post
from board.referee import NotAllowed, Refusal, Slip
from board.threads import posting
from gank.campaigns import cast, common, scene_tasks, scenes
from gank.catalogue.entries import Catalogue
from gank.characters import sheets
from gank.encounters import narrating, proposing
from gank.models import Character, Combatant, Encounter, SceneCharacter
from gank.models.characters import name_key


def start(
    submission: Submission,
    *,
    ours: Sequence[Character],
    theirs: Sequence[Character],
    counts: Mapping[int, int] = {},
    lasting: bool = True,
    by_sides: bool = True,
) -> Post:
    """Start the fight at once. Characters in the scene need no invitation."""
    with scenes.narrated(submission) as scene:
        player, campaign = submission.player, scene.campaign
        if reason := permissions.why_no_fight(player):
            raise NotAllowed(reason)
        check_sides(ours, theirs)
        sides = [
            [scenes.bring_in(scene, each, counts.get(each.pk)) for each in side]
            for side in (ours, theirs)
        ]
        encounter = Encounter(
            game="gank",
            campaign=campaign,
            host=player,
            narrator=player,
            lasting=lasting,
            by_sides=None if by_sides else False,
            free_pairing=campaign.free_pairing,
            turn_hours=campaign.turn_hours,
        )
        title = log.title_from_sides(map(_name_of, sides))
        with log.creating(encounter, player=player, title=title, words="", forum=campaign):
            for number, side in enumerate(sides, 1):
                for each in side:
                    for seat in _seats(encounter, each.character, each.count, number):
                        proposing.take_seat(encounter, seat)
            there = common.Signpost(
                headline=f"A fight breaks out: {title}",
                link=encounter.get_absolute_url(),
                link_words="Go to the fight",
            )
            scene.tasks.all().delete()
            encounter.opened_by = common.say(scene.thread, there, submission)
            back = common.Signpost(
                headline=f"{player} opens a fight: {title}",
                link=encounter.opened_by.get_absolute_url(),
                link_words="Back to the scene",
            )
            log.append(encounter, back)
            post = proposing.start(encounter)
            scene.clashes.all().delete()
            scene.challenges.all().delete()
        common.notify_members(campaign, there.headline, encounter.thread, but=player)
        return post


def check_sides(ours: Sequence[Character], theirs: Sequence[Character]) -> None:
    if not (ours and theirs):
        raise Refusal("A fight needs somebody on each side.")
    if both := next((each for each in ours if each in theirs), None):
        raise Refusal(f"{both} can be on only one side.")
    unique = [each for each in (*ours, *theirs) if not each.fights_as_copies]
    for one, other in combinations(unique, 2):
        if name_key(one.name) == name_key(other.name):
            raise Refusal(f"Two of them are called {one}. Rename the one in the cast.")


def _name_of(side: Sequence[SceneCharacter]) -> list[str]:
    """Name a side briefly, for a title."""
    if len(side) > 1 and not any(each.character.is_cast for each in side):
        return ["The party"]
    return [str(side[0]), f"{len(side) - 1} others"] if len(side) > 2 else list(map(str, side))


def bring_in(submission: Submission, *, character: Character, count: int, side: int) -> Post:
    with narrating.narrated(submission) as encounter:
        assert encounter.campaign
        assert encounter.opened_by
        posting.lock(encounter.opened_by.thread_id)
        character = scenes.current(encounter.campaign, character)
        cast.appear(character, count)
        # The referee posts every copy after the first, so that one undo removes them all.
        for number, seat in enumerate(_seats(encounter, character, count, side)):
            post = proposing.come_in(encounter, seat, None if number else submission)
        return post


def _seats(
    encounter: Encounter, character: Character, count: int, side: int
) -> Iterator[Combatant]:
    """Add and yield the character's seats. A non-recurring cast member gets numbered copies."""
    if not character.fights_as_copies:
        yield proposing.seat_for(encounter, character, side)
        return
    model = sheets.at_full_strength(character, Catalogue(encounter.campaign))
    seated = [each.name for each in encounter.combatants]
    for name in names_of_copies(encounter.thread.forum, character, count, seated):
        seat = Combatant(
            player_id=encounter.host_id,
            name=name,
            side=side,
            sheet_url=character.get_absolute_url(),
            picture_id=character.picture_id,
            portrait_code=character.portrait_code,
            is_hidden=character.has_hidden_numbers,
            creature=sheets.CHARACTER.dump(replace(model, name=name, side=side)),
        )
        yield proposing.add_seat(encounter, seat)


def names_of_copies(
    campaign: Forum, character: Character, count: int, seated: Iterable[str]
) -> list[str]:
    """None is the name of a fighter, or of a unique character who could join the fight later."""
    unique = [each.name for each in scenes.in_play(campaign) if not each.fights_as_copies]
    taken = {name_key(name) for name in (*unique, *seated)}
    names = (f"{character} {n}" if n > 1 or count > 1 else character.name for n in numbers(1))
    return list(islice((name for name in names if name_key(name) not in taken), count))


def take_over(submission: Submission) -> Post:
    with log.playing(Encounter, submission) as encounter:
        permissions.check_narrator(submission.player, encounter.thread.forum)
        if encounter.narrator_id is None:
            raise Refusal("A tournament’s fight has no narrator.")
        if encounter.narrator_id == submission.player.pk:
            raise Refusal("You already narrate this encounter.")
        return pass_to(encounter, submission.player, submission)


def pass_to(encounter: Encounter, narrator: User, by: Submission | None = None) -> Post:
    """Give the encounter and the cast's seats to another narrator. Call inside `log.changing`."""
    encounter.host = encounter.narrator = narrator
    for seat in encounter.combatants:
        if seat.is_the_narrators:
            Order.objects.filter(seat=seat).delete()
            seat.player = narrator
            seat.save(update_fields=["player"])
    return log.append(encounter, Slip(headline=f"{narrator} takes over as narrator"), by=by)


def post_result_in_scene(encounter: Encounter) -> None:
    """Post the fight's result in its scene, and strike out a result that no longer holds."""
    if not encounter.opened_by_id or (encounter.is_open and not encounter.told_in_id):
        return
    assert encounter.opened_by
    told = encounter.told_in
    verdict = None if encounter.is_open else [encounter.summary]
    if told and told.slip and told.slip["verdict"] == verdict:
        return
    thread = posting.lock(encounter.opened_by.thread_id)
    if told:
        common.strike(thread, told)
    encounter.told_in = None
    if verdict:
        result = common.Signpost(
            headline=f"“{encounter}” is over",
            verdict=tuple(verdict),
            link=encounter.get_absolute_url(),
            link_words="Read the fight",
        )
        encounter.told_in = common.say(thread, result)
        scene_tasks.return_to_narrator(thread.scene)
    else:
        narrators = [it.player_id for it in thread.forum.narrators]
        thread.scene.tasks.filter(player__in=narrators).delete()
    encounter.save(update_fields=["told_in"])
