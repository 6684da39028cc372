"""Changes to a post after it was first read: edits on the RMB, and officers' corrections."""

from collections.abc import Collection
from dataclasses import replace
from decimal import Decimal

from django.core.cache import cache
from django.db import transaction

from accounts.models import User
from board import stored_tasks
from board.models import Removal
from board.moderation import fight_rulings
from board.referee import Refusal
from board.threads import editing, posting
from board.time import now
from jimothy.models import HouseRulesVersion, RmbPost, RmbWar
from jimothy.nationstates import client
from jimothy.nationstates.responses import Message, NotFound, Unavailable
from jimothy.rmb import assign_posts, confirming, copies, mirroring, officer_queue, war_status
from jimothy.rmb.reader.read_post import read
from jimothy.rules.damage import blow_of, damage, written
from jimothy.rules.readings import Kind, LineUp, Reading
from jimothy.rules.state import Army

EDITED = "It was edited after it was played. Nothing has changed here."
TAKEN_DOWN = "It was deleted or suppressed after it was played. Its attack stands."
EDITED_SINCE_READ = "It was edited after it was read."
LEEWAY = 1  # damage, since Defense Forces change from day to day
FORCES_WAIT = "message-board:forces"
SECONDS_AFTER_ERROR = 60


def revise(post: RmbPost, message: Message) -> None:
    """Handles an edit or a takedown. A played attack stands, and other posts are read again."""
    text = post.text if _was_changed_only_here(post, message) else message.text
    is_edited, is_toggled = post.text != text, post.is_taken_down != message.is_taken_down
    if not (is_edited or is_toggled):
        return
    was_played = post.turn or (post.kind == Kind.ATTACK and post.rmb_war and not post.is_judged)
    post.text, post.edited_at, post.is_taken_down = text, message.edited_at, message.is_taken_down
    post.save(update_fields=["text", "edited_at", "is_taken_down"])
    if post.turn and is_toggled:
        words = mirroring.words_of(post)
        editing.replace_mirrored(post.turn, words, is_taken_down=post.is_taken_down)
    if was_played and (is_edited or post.is_taken_down):
        officer_queue.ask_about(post, TAKEN_DOWN if post.is_taken_down else EDITED)
    elif is_edited and not post.is_settled:
        _read_again(post)
    elif is_edited and not copies.linked_turn(post.nation, post.text):
        post.is_settled = False  # so that a forfeit waits for it
        post.save(update_fields=["is_settled"])
        officer_queue.ask_about(post, EDITED_SINCE_READ)


def _was_changed_only_here(post: RmbPost, message: Message) -> bool:
    """Whether the texts differ only because a moderator removed words from the stored copy."""
    if message.text in ("", post.text) or message.edited_at != post.edited_at:
        return False
    removals = Removal.objects.filter(in_force=True).exclude(stand_in="")
    return any(each in post.text for each in removals.values_list("stand_in", flat=True))


def _read_again(post: RmbPost) -> None:
    """Talk or a mistake that is edited into an attack is an attack from the time of the edit."""
    reading = read(post.text, post.nation, post.rmb_war.line_up if post.rmb_war else ())
    if reading == post.reading:
        return
    if post.is_judged or post.kind == Kind.TALK:
        post.at = post.edited_at or now()
    _reopen(post, reading)
    if reading.kind != Kind.TALK:
        assign_posts.place(post)


def _reopen(post: RmbPost, reading: Reading) -> None:
    post.set_reading(reading)
    post.is_judged, post.is_queued, post.mistake = False, False, ""
    post.save()


def settle(*, moderator: User, post: RmbPost, reading: Reading) -> None:
    """Sets an officer's reading of the post. Its target may move it to another or a new war."""
    with transaction.atomic():
        post = _locked(moderator, post)
        if post.turn:
            _undo_from(moderator, post, reading)
        if reading.target == post.nation:
            raise Refusal("A nation cannot attack itself.")
        post.is_settled = True
        _reopen(post, reading)
        _assign_by_target(post)
        _judge_the_later_posts_again(post)
        if post.rmb_war and post.rmb_war.war is None:
            assign_posts.fit_levels(post.rmb_war)
            confirming.ask_players(post.rmb_war)
    if post.rmb_war:
        mirroring.catch_up(post.rmb_war, confirming.POSTS_A_REQUEST)


def may_be_undone(post: RmbPost) -> bool:
    """False once the war's result counts, or a player has made a later move on this site."""
    war = post.rmb_war and post.rmb_war.war
    if not (war and post.turn and post.turn.entry.move and (war.is_open or war.is_provisional)):
        return False
    since = war.moves().filter(number__gt=post.turn.entry.number)
    return not since.filter(player__is_active=True).exists()


def _undo_from(moderator: User, post: RmbPost, reading: Reading) -> None:
    """Undoes the post's turn, and marks it and the later posts to be played again."""
    if replace(reading, target=post.reading.target) == post.reading:
        raise Refusal("That is how it was played.")
    if not (may_be_undone(post) and post.turn and post.rmb_war and post.rmb_war.war):
        raise Refusal("That post has been played. Undo its turn from the thread.")
    if not post.turn.undone:
        number, reason = post.turn.entry.number, f"A post of {post.poster} was misread."
        fight_rulings.undo_turn(
            moderator=moderator, fight=post.rmb_war.war, number=number, reason=reason
        )
    later = post.rmb_war.posts.filter(at__gte=post.at).exclude(kind=Kind.TALK, is_settled=True)
    later.update(turn=None, is_judged=False, is_queued=False, mistake="")
    post.turn = None


def _judge_the_later_posts_again(post: RmbPost) -> None:
    """Later posts may have been mistakes only because of how this one was read."""
    if post.rmb_war is None or post.kind == Kind.TALK:
        return
    later = post.rmb_war.posts.filter(at__gt=post.at)
    if post.kind == Kind.ATTACK and later.filter(kind=Kind.ATTACK, turn__undone=False).exists():
        raise Refusal("Later attacks have been played, so this one cannot be. Undo them first.")
    later.filter(turn=None).exclude(mistake="").update(is_judged=False, is_queued=False, mistake="")


def _assign_by_target(post: RmbPost) -> None:
    target, here = post.reading.target, post.rmb_war
    if post.kind == Kind.TALK or (here and (target is None or target in here.line_up)):
        return
    if not (target and post.rmb):
        raise Refusal(
            "Say which nation it attacks." if post.rmb else "That nation is not in this war."
        )
    wars = (each for each in assign_posts.wars_of(post.rmb, post.nation) if target in each.line_up)
    if there := next((each for each in wars if each.war is None or each.war.is_open), None):
        assign_posts.put(post, there)
    elif post.kind == Kind.ATTACK:
        assign_posts.propose(post, target)
    else:
        raise Refusal("Those two have no war yet. Say what its first attack is.")


def correct(*, moderator: User, rmb_war: RmbWar, line_up: LineUp) -> None:
    """Corrects the war's nations and their levels, and asks the players to confirm again."""
    with confirming.locked(rmb_war) as current:
        officer_queue.check_may_rule(moderator, current)
        if current.war_id:
            raise Refusal("That war has already been confirmed.")
        are_the_same = line_up.keys() == current.line_up.keys()
        current.set_line_up(line_up)
        officer_queue.check_may_rule(moderator, current)
        current.save()
        if not are_the_same:
            assign_posts.sort_again(current)
        confirming.ask_players(current)


def confirm_no_move(*, moderator: User, rmb_war: RmbWar, seen: Collection[str]) -> None:
    """The officer has read the posts with these ids, and none of them prevents the forfeit."""
    with confirming.locked(rmb_war) as current:
        officer_queue.check_may_rule(moderator, current)
        posts = war_status.to_read(current)
        if not posts or {str(post.pk) for post in posts} != set(seen):
            raise Refusal("The war has moved on since that page, so no forfeit was given.")
        for post in posts:
            if post.kind == Kind.UNCLEAR:
                post.set_reading(Reading(Kind.TALK))
            post.is_settled, post.is_queued = True, False
            post.save()
    mirroring.catch_up(current, confirming.POSTS_A_REQUEST)


def pass_over(*, moderator: User, post: RmbPost) -> None:
    """Takes the post out of the queue without changing how it was read."""
    with transaction.atomic():
        post = _locked(moderator, post)
        if post.kind == Kind.UNCLEAR and not post.is_judged:
            raise Refusal("Say what this post is, since its war may be waiting for it.")
        post.is_queued, post.is_judged = False, post.is_judged or post.rmb_war is None
        post.save(update_fields=["is_queued", "is_judged"])


def _locked(moderator: User, post: RmbPost) -> RmbPost:
    """Locks the post, and first its war's thread, under whose lock posts are played."""
    stored_tasks.expire()
    if post.rmb_war and post.rmb_war.war_id:
        posting.raise_version(posting.lock(post.rmb_war.war_id))
    post = RmbPost.objects.select_for_update().get(pk=post.pk)
    officer_queue.check_may_rule(moderator, post)
    return post


def compare_forces() -> None:
    """Compares one nation's stated damage with its current Defense Forces on NationStates."""
    due = RmbPost.objects.filter(forces_are_due=True, rmb_war__isnull=False)
    if not (client.is_on() and (first := due.first()) and cache.add(FORCES_WAIT, 1, 3)):
        return
    try:
        forces = client.nation(first.nation).defense_forces
    except NotFound:
        forces = None
    except Unavailable:
        cache.set(FORCES_WAIT, 1, SECONDS_AFTER_ERROR)
        return
    posts = list(due.filter(nation=first.nation, rmb_war=first.rmb_war))
    with transaction.atomic():
        due.filter(pk__in=[post.pk for post in posts]).update(forces_are_due=False)
        for post in posts:
            if why := _excess_damage(post, forces):
                officer_queue.ask_about(post, why)
                break  # one is enough for an officer to look


def _excess_damage(post: RmbPost, forces: Decimal | None) -> str:
    if forces is None or post.rmb_war is None or post.nation not in post.rmb_war.line_up:
        return ""
    war, nation, reading = post.rmb_war.war, post.rmb_war.line_up[post.nation], post.reading
    rules = war.rules_version if war else HouseRulesVersion.in_force()
    blow = blow_of(Army(nation=nation, hp=nation.max_hp), reading.special)
    due = damage(forces, blow, nation.modifier, rules.figures).amount
    if (reading.damage or 0) <= due + LEEWAY:
        return ""
    return f"It states {reading.damage} damage, and Defense Forces of {written(forces)} give {due}."
