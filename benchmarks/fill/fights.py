"""Wars and encounters: long ones, finished ones, and copies of those."""

from decimal import Decimal
from itertools import count, cycle
from typing import Any, TypeVar

from django.db.models import Model

from accounts.models import User
from benchmarks.prose import prose
from board.fights import games
from board.models import Entry, Fight, Post, Seat, Thread
from gank.characters import services as characters
from gank.encounters import fighting as encounters
from gank.encounters import proposing
from gank.models import Character, Encounter, LedgerLine
from gank.rules import moves
from jimothy.models import LevelChange, Nation, War
from jimothy.wars import fighting
from tests import seed

LONG_WAR_POSTS = 1000
FIGHTERS = 16

R = TypeVar("R", bound=Model)


def long_war(first: Nation, second: Nation) -> int:
    """Played turn by turn. It leaves `first` to attack."""
    thread_id = seed.start_war(first, second)
    done = Thread.objects.get(pk=thread_id).post_count
    for number, nation in zip(range(done, LONG_WAR_POSTS), cycle([second, first])):
        fighting.attack(seed.submission(thread_id, nation, prose(number)), defense_forces=Decimal())
    for nation in (first, second):  # each has read up to their own last turn
        nation.owner.markers.create(
            thread_id=thread_id, last_read=LONG_WAR_POSTS - (nation == first)
        )
    return thread_id


def past_wars(how_many: int) -> None:
    """Each is fought to its end with figures of its own, for the laboratory to fight again."""
    for number in range(how_many):
        first, second = seed.new_nation(f"east{number}"), seed.new_nation(f"west{number}")
        thread_id, turns = seed.start_war(first, second), zip(count(), cycle([second, first]))
        while War.objects.get(pk=thread_id).is_open:
            turn, nation = next(turns)
            forces = Decimal(1000 + 50 * number + 25 * turn)
            fighting.attack(seed.submission(thread_id, nation), defense_forces=forces)


def running_wars(how_many: int) -> None:
    for number in range(how_many):
        seed.start_war(seed.new_nation(f"near{number}"), seed.new_nation(f"far{number}"))


def new_character(name: str) -> Character:
    player, build = User.objects.create_user(name), characters.ready_made_build("bruiser")
    return characters.create(player=player, name=name, build=build, own_names={})


def _unsaved_copy(row: R, **changes: Any) -> R:
    fields = {each.attname: getattr(row, each.attname) for each in row._meta.concrete_fields}
    kept = {name: value for name, value in fields.items() if not _is_key(row, name)}
    return type(row)(**kept | changes)


def _is_key(row: Model, name: str) -> bool:
    return any(each.primary_key and each.attname == name for each in row._meta.concrete_fields)


class Copies:
    """Copies of a finished fight, each between other sheets."""

    def __init__(self, fight: Fight) -> None:
        self.fight, self.game = fight, games.of(fight)
        self.seats = self.game.rules.seats(fight)
        self.entries = list(fight.entries.select_related("post"))

    def between(self, *sheets: Any, **changes: Any) -> Fight:
        thread = _unsaved_copy(self.fight.thread, author_id=sheets[0].owner_id)
        thread.save()
        fight = _unsaved_copy(self.fight, thread_id=thread.pk, **changes)
        fight.save(force_insert=(Fight,))
        seats: dict[int | None, Seat] = {}
        for seat, sheet in zip(self.seats, sheets, strict=True):
            whose = {f"{self.game.sheet_field}_id": sheet.pk, "player_id": sheet.owner_id}
            seats[seat.pk] = _unsaved_copy(seat, fight_id=thread.pk, **whose)
            seats[seat.pk].save()
        posts = [_unsaved_copy(each.post, thread_id=thread.pk) for each in self.entries]
        for post in (each for each in posts if each.seat_id):
            post.author_id, post.seat_id = seats[post.seat_id].player_id, seats[post.seat_id].pk
        Entry.objects.bulk_create(
            _unsaved_copy(entry, fight_id=thread.pk, post_id=post.pk, player_id=post.author_id)
            for entry, post in zip(self.entries, Post.objects.bulk_create(posts), strict=True)
        )
        return fight


def wars() -> Copies:
    return Copies(War.objects.filter(status=Fight.Status.OVER, stakes="").latest("pk"))


def make_veterans(nation: Nation, character: Character, rivals: list[User], fights: int) -> None:
    """Each wins every other fight."""
    war, encounter = wars(), Copies(_finished_encounter())
    for number, rival in enumerate(rivals[:fights]):
        step = 1 - 2 * (number % 2)
        fight = war.between(*[rival.nations.get(), nation][::step])
        changes = {"levels": step, "hp": 5 * step, "modifier": 0, "level_after": 2 - number % 2}
        LevelChange.objects.create(nation=nation, war=fight, reason="A war ended", **changes)
        fight = encounter.between(*[rival.characters.get(), character][::step])
        LedgerLine.objects.create(character=character, encounter=fight, reason="A fight ended")


def _finished_encounter() -> Encounter:
    fight = melee("sparrer", 2)
    loser = fight.combatants[0].character
    encounters.act(seed.submission(fight.pk, loser, prose(0)), move=moves.Yield(by=loser.name))
    return Encounter.objects.get(pk=fight.pk)


def melee(name: str, fighters: int = FIGHTERS) -> Encounter:
    """Under way. By default it has as many fighters as a fight takes."""
    first, *others = (new_character(f"{name}{number}") for number in range(fighters))
    thread_id = proposing.open_encounter(
        player=first.owner, character=first, opponents=others, free_for_all=True
    ).thread_id
    for other in others:
        proposing.accept(seed.submission(thread_id, other))
    return Encounter.objects.get(pk=thread_id)


def long_melee(length: int) -> Encounter:
    """One pass is played, and then copied."""
    fight = melee("brawler")
    first = fight.seats.exclude(task_code="").get().combatant.character
    encounters.act(seed.submission(fight.pk, first, prose(0)), move=moves.Pass(by=first.name))
    entry = fight.entries.latest("number")
    numbers = range(entry.number + 1, entry.number + length)
    posts = Post.objects.bulk_create(_unsaved_copy(entry.post, number=n) for n in numbers)
    Entry.objects.bulk_create(
        _unsaved_copy(entry, number=it.number, post_id=it.pk, follows=it.number - 1) for it in posts
    )
    Thread.objects.filter(pk=fight.pk).update(post_count=numbers[-1])
    Fight.objects.filter(pk=fight.pk).update(entry_count=numbers[-1], last_move=numbers[-1])
    return fight
