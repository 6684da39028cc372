"""Removing a spam account, with all that it has published, and putting it back.

Nothing is deleted. Its threads are hidden, and its replies move to a hidden thread, so that they
leave no stubs.
"""

from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db.models import F, Q, QuerySet

from accounts import reserved
from accounts.models import User
from board import stored_tasks
from board.fights import games, lifecycle, log
from board.models import (
    Case,
    Fight,
    Forum,
    Notification,
    Post,
    ReadMarker,
    Ruling,
    SpamRemoval,
    Thread,
)
from board.moderation import overturning, player_rulings, rulings, thread_rulings
from board.moderation.record_changes import recorded
from board.moderation.snapshots import Change, Overturn, Snapshot
from board.notifications import notify
from board.referee import NotAllowed, Refusal
from board.threads import posting, rerender
from board.time import now

ASPECT = "spam"
NEW_FOR = timedelta(days=30)  # after that, only the governor can remove a member's account
HELD = ("text", "reason", "forum_id", "title", "thread_id", "persona", "place", "place_id")


def remove(*, moderator: User, player: User, reason: str) -> None:
    """Its challenges are void, and it forfeits running fights. The ruling does not name it."""
    involved = Q(seats__player=player) | Q(thread__author=player)
    fights = list(
        Fight.objects.filter(involved, is_mirrored=False, status__in=Fight.OPEN)
        .distinct()
        .order_by("pk")
    )
    with recorded(*fights), recorded(player, aspect=ASPECT):
        player.refresh_from_db()
        _check_may_remove(moderator, player)
        summary = "An account is removed as spam"
        rulings.issue(
            moderator=moderator, summary=summary, reason=reason, about=player, aspect=ASPECT
        )
        for each in fights:
            with log.changing(Fight, each.pk) as fight:
                if _is_only_its_challenge(fight, player):
                    lifecycle.void(fight)
                else:
                    lifecycle.forfeit_for(fight, player)
        _take_down(player)


def _is_only_its_challenge(fight: Fight, player: User) -> bool:
    """Whether a fight that has not begun is the player's own, or has no other opponent."""
    players = {seat.player_id for seat in games.of(fight).rules.seats(fight)}
    author = fight.thread.author_id
    return not fight.opening and (author == player.pk or players - {author} == {player.pk})


def restore(*, moderator: User, player: User, reason: str) -> None:
    """Overturns the removal. If that cannot be done, its fights stay ended."""
    removals = Ruling.objects.filter(subject=rulings.subject_of(player, ASPECT), reviews=None)
    with suppress(overturning.CannotGoBack):
        for ruling in removals.exclude(outcome=Ruling.Outcome.OVERTURNED)[:1]:
            overturning.overturn(moderator=moderator, ruling=ruling, reason=reason)
    with recorded(player, aspect=ASPECT):
        if SpamRemoval.objects.filter(player=player).exists():
            summary = "An account that was removed as spam is restored, but not its fights"
            rulings.issue(
                moderator=moderator, summary=summary, reason=reason, about=player, aspect=ASPECT
            )
            _put_back(player)


def _check_may_remove(moderator: User, player: User) -> None:
    if not player.is_active:
        raise Refusal(f"{player} has already been removed, or has left.")
    if player.is_moderator or not moderator.outranks(player):
        raise NotAllowed(f"{player} is a moderator, and cannot be removed as a spammer.")
    is_established = player.status == User.Status.MEMBER and player.date_joined < now() - NEW_FOR
    if is_established and not moderator.is_governor:
        raise NotAllowed(
            f"{player} has been a member for over {NEW_FOR.days} days, so that is for the "
            "governor. You can suspend them."
        )


class SpamSnapshot(Snapshot[User]):
    code, model, under, aspect = "spam", User, {User: "pk"}, ASPECT
    fields, comes_first = ("is_active",), True

    def unwind(self, change: Change, overturn: Overturn | None = None) -> None:
        """Its sheets must be back before its fights can reopen."""
        if overturn and change.was["is_active"]:
            self.put_back(change, overturn)

    def describe(self, row: User) -> Mapping[str, object]:
        posts = row.posts.filter(hidden=False, thread__hidden=False).exclude(text="")
        facts: dict[str, object] = {
            f"The account {row}": row.get_status_display(),
            "Its threads on show": row.threads.filter(hidden=False).count(),
            "Its posts on show": posts.count(),
            "Its posts held for review": row.held_texts.count(),
            "Its email address": "barred" if row.barred_emails.exists() else "not barred",
        }
        for game in games.every():
            facts |= game.moderation.describe_published(row)
        return facts

    def write(self, row: User, values: dict[str, Any], overturn: Overturn) -> None:
        (_put_back if values["is_active"] else _take_down)(row)


def _take_down(player: User) -> None:
    posts = Post.objects.filter(author=player)
    rerender.lock_with_quoting_threads(posts)
    taken: dict[str, Any] = {"status": player.status}
    taken["threads"] = list(_own_threads(player).values_list("pk", flat=True))
    for thread_id in taken["threads"]:
        thread_rulings.set_field(posting.lock(thread_id), "hidden", True)
    notify.withdraw(Notification.objects.filter(Q(sender=player) | Q(post__in=posts)))
    about_it = Q(player=player) | Q(post__in=posts) | Q(accused=player)
    Case.objects.filter(about_it, is_open=True).update(is_open=False)
    elsewhere = posts.exclude(thread__in=taken["threads"]).filter(thread__is_deleted=False)
    turns = elsewhere.filter(kind=Post.Kind.TURN, hidden=False).exclude(text="")
    taken["turns"] = list(turns.values_list("pk", flat=True))
    Post.objects.filter(pk__in=taken["turns"]).update(hidden=True)
    replies = elsewhere.filter(kind=Post.Kind.TALK).order_by("pk")
    taken["replies"] = list(replies.values_list("pk", "thread", "number"))
    changed = set(elsewhere.values_list("thread", flat=True))
    # As a deleted thread, it cannot be put on show, which would publish members-only posts.
    talk = Forum.objects.get(slug="talk")
    store = talk.threads.create(title="Removed spam", author=player, hidden=True, is_deleted=True)
    _move([(pk, store.pk, number) for number, (pk, *_) in enumerate(taken["replies"], start=1)])
    _recount({*changed, store.pk})
    rerender.rerender_quotations_of(posts, only_outside=True)
    taken["held"] = list(player.held_texts.values(*HELD))
    player.held_texts.all().delete()
    taken["games"] = {game.slug: game.moderation.take_down(player) for game in games.every()}
    SpamRemoval.objects.create(player=player, thread=store, taken_down=taken)
    User.objects.filter(pk=player.pk).update(status=User.Status.SPAM, is_active=False)
    reserved.bar_emails(player, even_unconfirmed=True)
    stored_tasks.expire_all()


def _own_threads(player: User) -> QuerySet[Thread]:
    """Those that it opened with a post, and its fights in which no other player has fought."""
    opened = Q(fight=None, pk__in=player.posts.filter(number=1).values("thread"))
    unfought = Q(fight__practice=True) | Q(fight__isnull=False, fight__opening__isnull=True)
    return player.threads.filter(opened | unfought, hidden=False).order_by("pk")


def _put_back(player: User) -> None:
    removal = SpamRemoval.objects.get(player=player)
    taken, posts = removal.taken_down, Post.objects.filter(author=player)
    changed = {thread_id for _, thread_id, _ in taken["replies"]}
    changed.update(posts.filter(pk__in=taken["turns"]).values_list("thread", flat=True))
    counts = {pk: posting.lock(pk).post_count for pk in sorted(changed)}
    numbers = set(Post.objects.filter(thread__in=changed).values_list("thread", "number"))
    places = []
    for pk, thread_id, number in taken["replies"]:
        if (thread_id, number) in numbers:  # a later post has it, so this one goes last
            number = counts[thread_id] + 1
        counts[thread_id] = max(counts[thread_id], number)
        numbers.add((thread_id, number))
        places.append((pk, thread_id, number))
    _move(places)
    posts.filter(pk__in=taken["turns"]).update(hidden=False)
    User.objects.filter(pk=player.pk).update(status=taken["status"], is_active=True)
    _recount(changed)
    for thread_id in taken["threads"]:
        thread_rulings.set_field(posting.lock(thread_id), "hidden", False)
    rerender.rerender_quotations_of(posts, only_outside=True)
    for fields in taken["held"]:
        if fields["forum_id"] and not Forum.objects.filter(pk=fields["forum_id"]).exists():
            fields["forum_id"] = removal.thread.forum_id
        player.held_texts.create(**fields)
    for slug, of_the_game in taken["games"].items():
        games.get(slug).moderation.put_back(player, of_the_game)
    removal.delete()
    Thread.objects.filter(pk=removal.thread_id, posts=None).delete()
    player_rulings.update_barred_emails(player)
    words = "Your account was removed as spam by mistake, and is back."
    notify.notify(User.objects.filter(pk=player.pk), Notification.Kind.NEWS, words, "/")
    stored_tasks.expire_all()


def _move(places: list[tuple[int, int, int]]) -> None:
    """Each is a post's id, with its new thread's id and its number there."""
    posts = [Post(pk=pk, thread_id=thread_id, number=number) for pk, thread_id, number in places]
    Post.objects.bulk_update(posts, ["thread", "number"], batch_size=200)


def _recount(thread_ids: set[int]) -> None:
    """Ends each thread at its last post. Numbers in the middle stay unused, so links still work."""
    for pk in sorted(thread_ids):
        posts = Post.objects.filter(thread=pk).order_by("number")
        last = posts.last()
        signed = posts.filter(is_whisper=False, author__is_active=True, hidden=False).last()
        if last:
            Thread.objects.filter(pk=pk).update(
                post_count=last.number,
                last_post_at=last.created_at,
                last_poster=signed.author_id if signed else None,
                version=F("version") + 1,
                cache_version=F("cache_version") + 1,
            )
            markers = ReadMarker.objects.filter(thread=pk)
            markers.filter(last_read__gt=last.number).update(last_read=last.number)
            markers.update(was_told=False)
