"""What a narrator does to sheets outside a fight. Each action is posted and can be undone."""

from collections.abc import Callable, Sequence
from copy import deepcopy

from django.db import transaction
from django.forms import model_to_dict

from accounts.models import User
from board import permissions, personas
from board.fights.choice import Submission
from board.models import Notification, Post, Thread
from board.moderation import record_changes, snapshots
from board.moderation.snapshots import Change, Overturn, Root
from board.notifications.notify import notify
from board.referee import Refusal, Slip
from board.threads import posting
from gank.campaigns import common
from gank.characters import between_fights, feats, swag
from gank.models import Campaign, CatalogueEntry, Character, LedgerLine, NarratorAction, Swag
from gank.moderation.snapshots import STORY_TIME

FIELDS = [each.name for each in Character._meta.concrete_fields if not each.primary_key]
MOST_TO_UNDO = 20


def give_swag(submission: Submission, *, character: Character, item: CatalogueEntry | str) -> Post:
    def give(sheets: list[Character]) -> Slip:
        between_fights.check_not_the_narrators_own(submission.player, sheets[0])
        swag.hand_over(sheets[0], item, submission.player)
        return Slip(headline=f"{character} gets {item}")

    return carry_out(submission, [character], give)


def take_swag(submission: Submission, *, item: Swag) -> Post:
    def take(sheets: list[Character]) -> Slip:
        swag.take_away(sheets[0], item, submission.player)
        return Slip(headline=f"{item.character} loses {item}")

    return carry_out(submission, [item.character], take)


def grant_feat(
    submission: Submission, *, character: Character, circumstance: str, scores: Sequence[str]
) -> Post:
    def grant(sheets: list[Character]) -> Slip:
        between_fights.check_not_the_narrators_own(submission.player, sheets[0])
        feats.add_deed(sheets[0], circumstance, scores)
        sheets[0].ledger.create(reason=f"Granted a feat by {submission.player}: {circumstance}")
        return feats.deed_slip(character.name, circumstance, scores)

    return carry_out(submission, [character], grant)


@transaction.atomic
def carry_out(
    submission: Submission,
    characters: Sequence[Character] | None,
    act: Callable[[list[Character]], Slip],
    days: int = 0,
) -> Post:
    """Run `act` on the locked sheets, and record it. None means all that have appeared."""
    campaign, thread = _enter(submission)
    return record(campaign, thread, submission, characters, act, days=days)


def record(
    campaign: Campaign,
    thread: Thread,
    submission: Submission,
    characters: Sequence[Character] | None,
    act: Callable[[list[Character]], Slip],
    *,
    days: int = 0,
    persona: str = personas.NARRATOR,
) -> Post:
    """As `carry_out`, for a caller who has locked the campaign and the thread."""
    present = campaign.characters.in_play().filter(is_unseen=False)
    if characters:
        present = present.filter(pk__in=[each.pk for each in characters])
    sheets = list(present.select_for_update(no_key=True))
    if characters and not sheets:
        raise Refusal(f"{characters[0]} is not in this campaign's party.")
    roots = [Root.of(each, aspect) for aspect in ("", STORY_TIME) for each in sheets]
    newest_line = LedgerLine.objects.values_list("pk", flat=True).first() or 0
    with record_changes.watching(roots) as changes:
        before = deepcopy([model_to_dict(each, FIELDS) for each in sheets])
        slip = act(sheets)
        after = [model_to_dict(each, FIELDS) for each in sheets]
        if changed := [
            it for it in FIELDS if any(a[it] != b[it] for a, b in zip(before, after, strict=True))
        ]:
            Character.objects.bulk_update(sheets, changed, batch_size=50)
    post = common.say(thread, slip, submission, persona)
    action = campaign.narrator_actions.create(post=post, days=days, changes=changes)
    action.characters.set(present.filter(ledger__pk__gt=newest_line).distinct())
    _notify_players(action, submission, slip, post)
    return post


def _enter(submission: Submission) -> tuple[Campaign, Thread]:
    """Lock the campaign as well as the thread, since an undo can change another thread."""
    campaign = common.lock_campaign_of(submission)
    if campaign is None:
        raise Refusal("That can be done only in a campaign.")
    permissions.check_narrator(submission.player, campaign)
    return campaign, common.enter(submission)


def recent(campaign_id: int) -> list[NarratorAction]:
    standing = NarratorAction.objects.filter(campaign=campaign_id, post__undone=False)
    return list(standing.select_related("post").defer("changes")[:MOST_TO_UNDO])


@transaction.atomic
def undo(submission: Submission, *, earlier: NarratorAction) -> Post:
    """Revert the action's changes, keeping what players have done since."""
    campaign, thread = _enter(submission)
    found = campaign.narrator_actions.filter(pk=earlier.pk, post__undone=False).first()
    if found is None:
        raise Refusal("That has already been undone.")
    later = campaign.narrator_actions.filter(pk__gt=found.pk, days__gt=0, post__undone=False)
    if found.days and later.exists():  # the later time would have healed the same wounds
        raise Refusal("More time has passed since. Undo that first.")
    for each in found.characters.all() if found.days else ():
        if seat := each.running_seat():
            raise Refusal(f"{each} is in the middle of “{seat.fight}”. Undo that time afterwards.")
    its_thread = thread if found.post.thread_id == thread.pk else posting.lock(found.post.thread_id)
    common.strike(its_thread, found.post)
    overturn = Overturn(found.post.created_at, cause=f"Undone: {found}", by=str(submission.player))
    newest_line = LedgerLine.objects.values_list("pk", flat=True).first() or 0
    notes = snapshots.put_back([Change(*each) for each in found.changes], overturn)
    for character in found.characters.exclude(ledger__pk__gt=newest_line):
        character.ledger.create(reason=overturn.cause)
    # Whoever was since given the swag.
    found.characters.add(*campaign.characters.filter(ledger__pk__gt=newest_line))
    slip = common.Aside(headline=overturn.cause, lines=tuple(notes))
    post = common.say(thread, slip, submission)
    _notify_players(found, submission, slip, post)
    return post


def _notify_players(action: NarratorAction, by: Submission, slip: Slip, post: Post) -> None:
    owners = set(User.objects.filter(characters__in=action.characters.filter(is_cast=False))) - {
        by.player
    }
    notify(
        owners,
        Notification.Kind.NEWS,
        f"{slip.lead or slip.headline}, in “{action.campaign}”",
        post,
    )
