"""Who may post, edit, delete, dispute and start something new. `access` says who may read."""

from collections.abc import Collection, Iterable

from accounts import site_settings
from accounts.models import User
from board import access, rate_limits
from board.models import Forum, Post, Punishment, Removal, Ruling, Thread
from board.referee import NotAllowed, Refusal, why_refused
from board.time import now

REMOVED_WORDS = Removal.objects.filter(source="", in_force=True).exclude(was="")
# Each of a punished player's pages runs it.
IN_FORCE = """
    SELECT * FROM board_punishment WHERE player_id = %s AND NOT is_over AND ends_at > %s
    ORDER BY id DESC
"""


def check_game_is_on(slug: str) -> None:
    """Required before anything new starts in a game: a fight, a sheet, a thread or a campaign."""
    if slug and slug in site_settings.stored().games_off:
        raise Refusal(
            f"{slug.title()} is switched off on this site, so nothing new can start in it."
        )


def check_member(player: User, forum: Forum) -> None:
    """Required for any change in a forum. A forum without a member list is open to all."""
    if forum.has_members and player.pk not in forum.members_by_id:
        raise NotAllowed("Only its members take part in this campaign.")
    if forum.is_ended:
        raise Refusal("This campaign has ended. It can still be read.")


def check_narrator(player: User, forum: Forum) -> None:
    if not forum.is_narrated_by(player):
        raise NotAllowed("That is for a narrator of this campaign.")
    check_member(player, forum)


def check_may_post_in(player: User, thread: Thread) -> None:
    access.check_may_read(player, thread)
    check_unlocked(thread)
    check_member(player, thread.forum)
    if thread.is_closed:
        raise Refusal("This scene is closed.")


def in_force(player: User, *kinds: str) -> list[Punishment]:
    """The player's current punishments. Most players have none, and for them it makes no query."""
    if player.punished_until is None or player.punished_until <= now():
        return []
    for each in (current := Punishment.objects.raw(IN_FORCE, [player.pk, now()])):
        each.player = player
    return [each for each in current if each.kind in kinds or not kinds]


def is_suspended(player: User, punishments: list[Punishment] | None = None) -> bool:
    """A caller who has the result of `in_force` may give it."""
    current = in_force(player) if punishments is None else punishments
    return any(each.kind == Punishment.Kind.SUSPENSION for each in current)


def why_no_fight(player: User) -> str | None:
    if not player.is_admitted:
        return f"{player} has not been let in."
    if in_force(player, Punishment.Kind.BAN, Punishment.Kind.SUSPENSION):
        return f"{player} is banned from starting fights."
    return None


def check_may_write(player: User, words: object = True) -> None:
    """Refuses a muted or suspended player, unless `words` is empty, as for a bare move."""
    if not words:
        return
    for punishment in in_force(player, Punishment.Kind.MUTE, Punishment.Kind.SUSPENSION):
        raise NotAllowed(f"{punishment.effect} That ends on {punishment.ends_at:%d %b %Y}.")


def check_may_publish(player: User, values: Collection[object]) -> None:
    """Refuses a form's new values if the player is muted, or a moderator has removed them."""
    check_may_write(player, values)
    texts = [each for each in values if isinstance(each, str)]
    if texts and player.removals.filter(in_force=True, was__in=texts).exists():
        raise Refusal(
            "A moderator has removed those very words. Change them, or appeal the ruling."
        )
    check_not_removed(player, texts)


def check_not_removed(player: User, texts: Collection[str], thread_ids: Iterable[int] = ()) -> None:
    """Refuses removed words in the threads that they were removed from, and from their writer.

    Words removed from a whole thread have no known writer, so only the first rule applies.
    """
    ids = set(thread_ids)
    for removal in REMOVED_WORDS.all() if texts else ():
        is_theirs = removal.player_id == player.pk and removal.home != Thread._meta.label_lower
        applies = is_theirs or not ids.isdisjoint(removal.threads)
        for words in filter(None, map(removal.found_in, texts if applies else ())):
            raise Refusal(f"A moderator has removed “{words}”. Take it out, or appeal the ruling.")


def may_dispute(player: User, post: Post) -> bool:
    has_move = hasattr(post, "entry") and post.entry.move is not None
    if not has_move or post.undone or why_refused(check_member, player, post.thread.forum):
        return False
    return player.seats.filter(fight=post.thread_id).exists()


def why_no_appeal(player: User, ruling: Ruling) -> str | None:
    if ruling.is_overturned:
        return "This ruling has been overturned."
    if ruling.is_final:
        return "The governor's word is final."
    if not ruling.parties.filter(pk=player.pk).exists():
        return "Only a player whom a ruling concerns can appeal it."
    if ruling.appeals.filter(player=player).exists():
        return "You have appealed this ruling, and can do so only once."
    return None


def check_unlocked(thread: Thread) -> None:
    if thread.locked:
        raise Refusal("A moderator has locked this thread.")


def check_may_post(player: User, text: str) -> None:
    check_may_write(player, text)
    rate_limits.check_posts(player)


def may_edit(player: User, post: Post) -> bool:
    is_prose = post.kind in (Post.Kind.TALK, Post.Kind.TURN)
    return post.author_id == player.pk and is_prose and not (post.hidden or post.deleted_at)


def why_no_delete(player: User, post: Post) -> str | None:
    if post.author_id != player.pk:
        return "You can delete only your own posts."
    if post.deleted_at:
        return "That post has already been deleted."
    if post.kind == Post.Kind.RULING or not (post.text or post.edited_at):
        return "That post has no prose to delete, and a move or a ruling always stays."
    return None


def is_started_by(player: User, thread: Thread) -> bool:
    """False for tournament fights and mirrored wars, which the site starts in a player's name."""
    if thread.author_id != player.pk:
        return False
    fight = getattr(thread, "fight", None)
    return not (fight and (fight.tournament_id or fight.is_mirrored))


def why_no_rename(player: User, thread: Thread) -> str | None:
    if not is_started_by(player, thread):
        return "You can rename only a thread that you started."
    ruled = Ruling.objects.filter(subject=f"thread:{thread.pk}:title", reviews=None)
    removed = Removal.objects.filter(source="thread.title", row_id=thread.pk, in_force=True)
    if ruled.exclude(outcome=Ruling.Outcome.OVERTURNED).exists() or removed.exists():
        return "A moderator has renamed this thread, so only a moderator can rename it again."
    return None
