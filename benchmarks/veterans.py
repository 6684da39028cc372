"""A nation, a character and a fight with long histories. Rows are written directly, for speed."""

from copy import copy

from accounts.models import User
from board.models import Entry, Fight, Forum, Post, Seat, Thread
from gank.characters import services as characters
from gank.encounters import proposing
from gank.models import Character, Combatant, Encounter, LedgerLine
from gank.rules import moves
from gank.rules.record import MOVE
from jimothy.models import Belligerent, LevelChange, Nation, War
from tests import seed

FIGHTERS = 16


def new_character(name: str) -> Character:
    player, build = User.objects.create_user(name), characters.ready_made_build("bruiser")
    return characters.create(player=player, name=name, build=build, own_names={})


def _finished(model: type[Fight], game: str, player: User, **more: object) -> Fight:
    thread = Forum.objects.get(game=game).threads.create(title="Long ago", author=player)
    return model.objects.create(thread=thread, game=game, status=Fight.Status.OVER, **more)


def nation(wars: int) -> Nation:
    veteran = seed.new_nation("veteran")
    for number in range(wars):
        war, step = _finished(War, "jimothy", veteran.owner), 1 - 2 * (number % 2)
        Belligerent.objects.create(fight=war, side=1, **Belligerent.describing(veteran))
        changes = {"levels": step, "hp": 5 * step, "modifier": 0, "level_after": 2 - number % 2}
        LevelChange.objects.create(nation=veteran, war=war, reason="A war ended", **changes)
    return veteran


def character(encounters: int, rivals: list[User]) -> Character:
    veteran = new_character("Greybeard")
    for _ in range(encounters):
        fight = _finished(Encounter, "gank", veteran.owner, host=veteran.owner)
        seat = {"name": veteran.name, "player": veteran.owner, "result": Seat.Result.WON}
        Combatant.objects.create(fight=fight, side=1, character=veteran, accepted=True, **seat)
        LedgerLine.objects.create(character=veteran, encounter=fight, reason="A fight ended")
    others = [copy(veteran) for _ in rivals]
    for other, player in zip(others, rivals, strict=True):
        other.pk, other.owner, other.name = None, player, player.username
        other.name_key = other.name
        other.mind, other.body = other.mind + player.pk % 7 - 3, other.body - player.pk % 5
    Character.objects.bulk_create(others)
    return veteran


def melee(name: str) -> Encounter:
    """As many fighters as a fight takes, under way."""
    first, *others = (new_character(f"{name}{number}") for number in range(FIGHTERS))
    thread_id = proposing.open_encounter(
        player=first.owner, character=first, opponents=others, free_for_all=True
    ).thread_id
    for other in others:
        proposing.accept(seed.submission(thread_id, other))
    return Encounter.objects.get(pk=thread_id)


def long_melee(length: int) -> Encounter:
    fight = melee("brawler")
    numbers = range(fight.entry_count + 1, fight.entry_count + 1 + length)
    posts = Post.objects.bulk_create(
        Post(thread=fight.thread, number=n, version=0) for n in numbers
    )
    turn = {"move": MOVE.dump(moves.Pass(by="brawler0")), "outcome": {}, "state": fight.state}
    Entry.objects.bulk_create(Entry(fight=fight, number=p.number, post=p, **turn) for p in posts)
    Thread.objects.filter(pk=fight.pk).update(post_count=numbers[-1])
    Fight.objects.filter(pk=fight.pk).update(entry_count=numbers[-1])
    return fight
