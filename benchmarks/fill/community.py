"""Players, their talk, and what the moderators have made of it."""

from copy import copy
from itertools import cycle

from accounts.models import User
from benchmarks.prose import RARE_WORD, prose
from board.matchmaking import challenges, matchmakers
from board.models import Forum, Notification, Post, ReadMarker, Thread
from board.moderation import cases, post_rulings
from board.search import index
from board.threads import posting
from board.time import now
from gank.models import Character
from jimothy.models import Nation, Rmb
from jimothy.nationstates.responses import Message
from jimothy.regions import services as regions
from jimothy.rmb import assign_posts
from jimothy.rules.world import forces_at

THREAD_POSTS = 40


def crowd(count: int, like: Character) -> list[User]:
    """Each has a nation and a character."""
    home = regions.region_called("Jimothy")
    players = User.objects.bulk_create(User(username=f"member{n}") for n in range(count))
    Nation.objects.bulk_create(
        Nation(
            name=player.username,
            slug=player.username,
            owner=player,
            region=home,
            level=n % 12,
            max_hp=15 + 5 * (n % 12),
            wins=n % 17,
            defense_forces=forces_at((n + 1) * 0.618 % 1),
        )
        for n, player in enumerate(players)
    )
    characters = [copy(like) for _ in players]
    for each, player in zip(characters, players, strict=True):
        each.pk, each.owner, each.name, each.name_key = None, player, *[player.username] * 2
        each.mind, each.body = each.mind + player.pk % 7 - 3, each.body - player.pk % 5
    Character.objects.bulk_create(characters)
    return players


def write(thread: Thread, details: list[dict[str, object]]) -> None:
    """Adds a post for each dictionary of fields."""
    posts = []
    for number, fields in enumerate(details, thread.post_count + 1):
        text = prose(THREAD_POSTS * thread.pk + number)
        posts.append(Post(thread=thread, number=number, version=0, text=text, html=text, **fields))
    index.index_all(Post.objects.bulk_create(posts))
    thread.post_count += len(posts)
    thread.save(update_fields=["post_count"])


def talk(players: list[User], veteran: User, posts: int) -> None:
    """The veteran has written one post in twenty, has read every thread, and was told of each."""
    forum, authors = Forum.objects.get(slug="talk"), cycle(players)
    for number in range(posts // THREAD_POSTS):
        thread = forum.threads.create(title=f"Thread {number}", author=next(authors))
        write(
            thread, [{"author": next(authors) if n % 20 else veteran} for n in range(THREAD_POSTS)]
        )
        veteran.markers.create(thread=thread, last_read=THREAD_POSTS - number % 2, following=True)
        veteran.notifications.create(
            kind=Notification.Kind.REPLY,
            text=f"There is a new post in “{thread}”",
            path=thread.last_post_url,
            forum=forum,
            thread=thread,
            is_read=True,
        )
    for player in players[:5]:
        words = f"Mind the {RARE_WORD}"
        posting.start_thread(player=player, forum=forum, title="Gunnery", text=words)


def follow(thread: Thread, players: list[User]) -> None:
    ReadMarker.objects.bulk_create(
        ReadMarker(player=each, thread=thread, following=True) for each in players
    )


def moderate(officer: User, players: list[User], count: int) -> None:
    """Reports of posts. Two in three have been settled by hiding the post."""
    posts = Post.objects.filter(thread__forum__slug="talk", number=2).order_by("pk")[:count]
    for number, post in enumerate(posts):
        cases.report(player=players[-1 - number], post=post, text="Off the subject.")
        if number % 3:
            post_rulings.set_hidden(moderator=officer, post=post, hidden=True, reason="It is.")


def post_challenges(players: list[User]) -> None:
    for player in players:
        for matchmaker in matchmakers.every().values():
            sheet = matchmaker.sheets().get(owner=player)
            challenges.post(player=player, matchmaker=matchmaker, sheet=sheet, close_only=False)


def fight_on_the_rmb(players: list[User]) -> None:
    rmb = Rmb.objects.get()
    for number, (one, other) in enumerate(zip(players[::2], players[1::2], strict=True), 100):
        attack = f"We hit [nation]{other}[/nation] for 6 damage. Current HP: 20"
        assign_posts.add(rmb, Message(one.username, attack, number, now()))
