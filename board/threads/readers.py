"""Who is told of a post: those whom it names or is whispered to, and its thread's followers."""

from collections.abc import Iterable

from accounts.models import User, player_called
from board.models import Notice, Post, ReadMarker
from board.notices.mentions import named_in
from board.notices.notifying import notify
from board.prepared import Blank, Prepared
from board.threads import members, quotations

UNTOLD_FOLLOWERS = Prepared(
    lambda: ReadMarker.objects.filter(
        thread=Blank("thread"), following=True, was_told=False
    ).values_list("player", flat=True)
)


def notify_of(post: Post) -> None:
    """A follower hears of one new post, and of no more until they look."""
    thread, author = post.thread, post.author_id or 0
    if post.is_whisper:
        hearers = {*post.hearers.all(), *members.players(thread.forum, narrators=True)}
        words = f"{post.author} whispers in “{thread}”"
        notify((each for each in hearers if each.pk != author), Notice.Kind.MENTION, words, post)
        return
    named = notify_named(post) if post.author and post.author.is_active else set()
    if ids := set(UNTOLD_FOLLOWERS(thread=thread.pk)) - {author}:
        thread.markers.filter(player__in=ids).update(was_told=True)
        followers = set(User.objects.filter(pk__in=ids)) - named
        notify(followers, Notice.Kind.REPLY, f"There is a new post in “{thread}”", post)


def notify_named(post: Post, earlier: Iterable[str] = ()) -> set[User]:
    """Those whom it mentions or quotes, unless an earlier version did. Returns who was told."""
    mentions, speakers = named_in(post.html)
    if mentions or speakers:
        for old_mentions, old_speakers in map(named_in, earlier):
            mentions, speakers = mentions - old_mentions, speakers - old_speakers
    told: set[User] = set()
    for verb, players in (
        ("mentioned", filter(None, map(player_called, mentions))),
        ("quoted", quotations.players_behind(speakers, post.thread_id)),
    ):
        if new := {each for each in players if each.pk != post.author_id} - told:
            notify(new, Notice.Kind.MENTION, f"{post.author} {verb} you in “{post.thread}”", post)
            told |= new
    return told
