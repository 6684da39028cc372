from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction

from accounts.models import User
from board import jobs, newcomers, permissions, personas
from board.fights.choice import Submission
from board.models import Fight, Forum, Notification, Post
from board.notifications.notify import notify
from board.referee import NotAllowed, Refusal, Slip, listed
from board.threads import editing, posting, read_markers
from gank.campaigns import cast, common, scene_tasks
from gank.models import Campaign, Character, Encounter, Scene, SceneCharacter, WaitingClash

IN_PLAY = Character.objects.in_play().only("name", "owner", "is_cast", "is_unseen", "recurs")


def in_play(forum: Forum) -> list[Character]:
    """Return the party and the cast, with few fields loaded, cached on the forum instance."""
    if "in_play" not in vars(forum):
        vars(forum)["in_play"] = IN_PLAY.filter(campaign=forum.pk)
    return list(vars(forum)["in_play"])


def played_by(player: User, forum: Forum) -> list[Character]:
    narrates = forum.is_narrated_by(player)
    return [it for it in in_play(forum) if (narrates if it.is_cast else it.owner_id == player.pk)]


def personas_of(player: User, forum: Forum) -> list[tuple[str, int]]:
    return [(it.name + " (unseen)" * it.is_unseen, it.pk) for it in played_by(player, forum)]


def open_scene(
    *, player: User, campaign: Campaign, title: str, text: str, present: Sequence[Character]
) -> Post:
    """Open a scene, which waits on the players of the characters present."""
    with common.narrated(player, campaign) as campaign:
        permissions.check_game_is_on(campaign.game)
        if not campaign.members_only:
            newcomers.use_invitations(player)
        thread = campaign.threads.create(title=title, author=player)
        scene = Scene.objects.create(thread=thread, campaign=campaign)
        post = posting.reply(
            player=player, thread_id=thread.pk, text=text, persona=personas.NARRATOR
        )
        for character in present:
            bring_in(scene, character)
        read_markers.follow(player=player, thread=thread, following=True)
        owners = {each.owner_id for each in present if not each.is_cast}
        scene_tasks.give(scene, owners - {player.pk})
        return post


@contextmanager
def entered(submission: Submission) -> Iterator[Scene]:
    """Lock the submission's thread, and yield its scene."""
    with transaction.atomic():
        thread = common.enter(submission)
        scene = Scene.objects.select_related("campaign").filter(pk=thread.pk).first()
        if scene is None:
            raise Refusal("That can be done only in a scene.")
        scene.thread = thread
        yield scene


@contextmanager
def narrated(submission: Submission) -> Iterator[Scene]:
    with entered(submission) as scene:
        permissions.check_narrator(submission.player, scene.thread.forum)
        yield scene


def current(campaign: Campaign, character: Character) -> Character:
    found = campaign.characters.in_play().filter(pk=character.pk).first()
    if found is None:
        raise Refusal(f"{character} is not in this campaign's party or cast.")
    return found


def bring_in(scene: Scene, character: Character, count: int | None = None) -> SceneCharacter:
    """Add a character to the scene. By default its count is unchanged, or 1 if it is new."""
    character = current(scene.campaign, character)
    cast.appear(character, count or 1)
    scene_character, is_new = scene.scene_characters.update_or_create(
        character=character, defaults={"count": count} if count else {}
    )
    if is_new and not character.is_cast:
        read_markers.follow(player=character.owner, thread=scene.thread, following=True)
    return scene_character


def follow_open_scenes(campaign: Campaign, player: User) -> None:
    for thread in campaign.threads.filter(scene__isnull=False, is_closed=False):
        read_markers.follow(player=player, thread=thread, following=True)


def bring_on(submission: Submission, *, character: Character, count: int = 1) -> Post:
    with narrated(submission) as scene:
        scene_character = bring_in(scene, character, count)
        return _announce(scene, character, f"Enter {scene_character}", submission)


def send_off(submission: Submission, *, character: Character) -> Post:
    with narrated(submission) as scene:
        if not take_out(scene, character):
            raise Refusal(f"{character} is not in this scene.")
        post = _announce(scene, character, f"Exit {character}", submission)
        scene_tasks.take_if_last(scene, character)
        return post


def take_out(scene: Scene, character: Character) -> bool:
    """Also drops the clashes that wait on the character. Returns whether it was there."""
    WaitingClash.involving(character).filter(scene=scene).delete()
    return bool(scene.scene_characters.filter(character=character).delete()[0])


def _announce(scene: Scene, character: Character, headline: str, by: Submission) -> Post:
    post = narrate(scene, Slip(headline=headline), by)
    notify_player(character, post, headline)
    return post


def notify_player(
    character: Character, post: Post, words: str, kind: Notification.Kind = Notification.Kind.NEWS
) -> None:
    """Notify the player of a party character about somebody else's post in a scene."""
    if not character.is_cast and character.owner_id != post.author_id:
        notify([character.owner], kind, f"{words}, in “{post.thread}”", post)


@jobs.register("post_in_scene")
def _post_in_scene(scene: int, headline: str) -> None:
    common.say(posting.lock(scene), Slip(headline=headline))


def remove_from_scenes(campaign: Campaign, character: Character) -> None:
    """Clear the clashes and tasks of a character that is leaving the party.

    This locks threads, so the caller must hold the campaign's lock but not yet the sheet's.
    """
    for scene in campaign.scenes.filter(
        scene_characters__character=character, thread__is_closed=False
    ):
        scene.thread = posting.lock(scene.pk)
        WaitingClash.involving(character).filter(scene=scene).delete()
        scene_tasks.take_if_last(scene, character)
        posting.raise_version(scene.thread)
    posting.rerender_persona(character)


def wait_on(submission: Submission, *, players: Collection[int]) -> Post:
    with narrated(submission) as scene:
        members = scene.thread.forum.members_by_id
        if not members.keys() >= set(players):
            raise Refusal("One of those players is no longer a member.")
        whom = listed(str(members[pk]) for pk in players) if players else "nobody"
        slip = common.Aside(headline=f"The scene waits for {whom}")
        post = common.say(scene.thread, slip, submission)
        scene.tasks.exclude(player__in=players).delete()
        scene_tasks.give(scene, players)
        return post


def rename(submission: Submission, *, title: str) -> Post:
    with narrated(submission) as scene:
        if title == scene.thread.title:
            raise Refusal("That is its title already.")
        editing.set_title(scene.thread, title)
        # The slip quotes neither title, since only a thread's current title can be redacted.
        return common.say(scene.thread, common.Aside(headline="The scene is renamed"), submission)


def close(submission: Submission) -> Post:
    """Close the scene, with the submission's text as its recap."""
    with narrated(submission) as scene:
        if not submission.text:
            raise Refusal("Write a recap in the text box, for those who come back to it later.")
        fights = Encounter.objects.filter(opened_by__thread=scene.pk, status__in=Fight.OPEN)
        if fight := fights.first():
            raise Refusal(f"First bring “{fight}” to an end.")
        scene.recap = common.say(scene.thread, Slip(headline="The scene closes"), submission)
        scene.tasks.all().delete()
        scene.clashes.all().delete()
        scene.challenges.all().delete()
        _set_closed(scene, True)
        words = f"“{scene}” has closed"
        common.notify_members(scene.campaign, words, scene.recap, but=submission.player)
        return scene.recap


@transaction.atomic
def reopen(submission: Submission) -> Post:
    scene = Scene.objects.get(pk=submission.fight_id)
    scene.thread, scene.recap = posting.lock(scene.pk), None
    if not scene.thread.is_closed:
        raise Refusal("This scene is open.")
    _set_closed(scene, False)
    with narrated(submission) as scene:
        post = common.say(scene.thread, common.Aside(headline="The scene reopens"), submission)
        common.notify_members(
            scene.campaign, f"“{scene}” has reopened", post, but=submission.player
        )
        return post


def _set_closed(scene: Scene, is_closed: bool) -> None:
    scene.thread.is_closed = is_closed
    scene.thread.save(update_fields=["is_closed"])
    scene.save()


def narrate(scene: Scene, slip: Slip, by: Submission, persona: str = personas.NARRATOR) -> Post:
    scene_tasks.take(scene, by.player)
    return common.say(scene.thread, slip, by, persona)


def on_talk(post: Post) -> None:
    """Unless the post is a whisper, add its persona to the scene and clear its author's task."""
    assert post.author
    speakers = played_by(post.author, post.thread.forum)
    speaker = next((each for each in speakers if personas.key_of(each) == post.persona), None)
    if post.is_whisper:
        if speaker and speaker.is_unseen:
            raise NotAllowed(f"{speaker} has not appeared yet, so whisper as the Narrator.")
        return
    if speaker:
        cast.appear(speaker)
    has_no_persona = not (speakers or post.thread.forum.is_narrated_by(post.author))
    if (post.persona or has_no_persona) and (
        scene := Scene.objects.filter(pk=post.thread_id).first()
    ):
        if speaker:
            bring_in(scene, speaker)
        scene_tasks.take(scene, post.author)
