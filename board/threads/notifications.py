"""Who is told of a post: those whom it names or is whispered to, and its thread's followers."""

from collections.abc import Collection, Iterable

from accounts.models import User, player_called
from board import personas
from board.markup.quotations import credited
from board.models import Notification, Post, ReadMarker
from board.notifications.mentions import named_in
from board.notifications.notify import OF_A_RECIPIENT, notify, notify_on_site, withdraw
from board.threads import members


def notify_of(post: Post) -> None:
    """Notifies of a new post. A follower is notified only once until they next read the thread."""
    thread, author = post.thread, post.author_id or 0
    if post.is_whisper:
        recipients = {*post.recipients.all(), *members.players(thread.forum, narrators=True)}
        others = (each for each in recipients if each.pk != author)
        words = f"{post.author} whispers in “{thread}”"
        notify(others, Notification.Kind.MENTION, words, post, sender=post.author)
        return
    named = named_by(post, *named_in(post.html)) if post.author and post.author.is_active else {}
    for player, words in named.items():
        notify([player], Notification.Kind.MENTION, words, post, sender=post.author)
    untold = thread.markers.filter(following=True, was_told=False)
    if ids := set(untold.values_list("player", flat=True)) - {author}:
        # One who has blocked the author must still be told of the next post.
        ids -= set(User.objects.filter(blocked=author).values_list("pk", flat=True))
        thread.markers.filter(player__in=ids).update(was_told=True)
        # A mentioned follower gets no second notification, unless only replies are emailed.
        followers = set(User.objects.filter(pk__in=ids).only(*OF_A_RECIPIENT)) - {
            each
            for each in named
            if Notification.Kind.MENTION not in each.no_email_for
            or Notification.Kind.REPLY in each.no_email_for
        }
        notify(followers, Notification.Kind.REPLY, f"There is a new post in “{thread}”", post)


def notify_of_edit(post: Post, earlier: Iterable[str]) -> None:
    """`earlier` is the HTML of its revisions. Players named in those get no second email."""
    if post.is_whisper:
        return
    mentions, speakers = named_in(post.html)
    named = named_by(post, mentions, speakers)
    withdraw_mentions([post.pk], but=named)
    sent = post.notifications.filter(kind=Notification.Kind.MENTION)
    told = set(sent.values_list("player", flat=True))
    if untold := {player: words for player, words in named.items() if player.pk not in told}:
        for old_mentions, old_speakers in map(named_in, earlier):
            mentions, speakers = mentions - old_mentions, speakers - old_speakers
        named_first_now = named_by(post, mentions, speakers)
        for player, words in untold.items():
            if player in named_first_now:
                notify([player], Notification.Kind.MENTION, words, post, sender=post.author)
            else:
                notify_on_site(player, Notification.Kind.MENTION, words, post, post.author_id)


def withdraw_mentions(post_ids: Collection[int], but: Iterable[User] = ()) -> None:
    """Deletes the posts' mentions. A follower who loses one is notified of the next post."""
    notifications = Notification.objects.filter(post__in=post_ids, kind=Notification.Kind.MENTION)
    notifications = notifications.exclude(player__in=list(but))
    for player, thread in notifications.values_list("player", "post__thread"):
        ReadMarker.objects.filter(player=player, thread=thread).update(was_told=False)
    withdraw(notifications)


def named_by(post: Post, mentions: Iterable[str], speakers: Collection[str]) -> dict[User, str]:
    """Each player and their notification's text, in the order that their rows are locked."""
    mentioned = set(filter(None, map(player_called, mentions)))
    named = mentioned.union(_players_behind(speakers, post.thread_id))
    return {
        player: f"{post.author} {'mentioned' if player in mentioned else 'quoted'} you "
        f"in “{post.thread}”"
        for player in sorted(named, key=lambda player: player.pk)
        if player.pk != post.author_id and player.is_active
    }


def _players_behind(speakers: Collection[str], thread_id: int) -> list[User]:
    """The players who posted under these names in this thread. Other quoted names are ignored."""
    if not speakers:
        return []
    used = personas.names_used_in(Post.objects.filter(thread=thread_id))
    wanted = {name.casefold() for name in speakers}
    found = [
        username
        for username, name in used
        if wanted & {credited(username).casefold(), credited(name).casefold()}
    ]
    return list(User.objects.filter(username__in=found))
