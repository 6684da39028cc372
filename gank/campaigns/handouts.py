"""Handouts: pages that only narrators can read until they are shown."""

from accounts.models import User
from board.models import Notification
from board.notifications.notify import withdraw
from board.referee import Refusal
from board.threads import prose
from gank.campaigns import common
from gank.models import Campaign, Handout

MOST_HANDOUTS = 100


def write(*, player: User, handout: Handout, title: str, text: str) -> Handout:
    """Create or edit a handout. To create one, pass an unsaved Handout with its campaign."""
    with common.narrated(player, handout.campaign) as campaign:
        if handout.pk:
            handout = _current(campaign, handout)
        elif campaign.handouts.count() >= MOST_HANDOUTS:
            raise Refusal(f"A campaign has at most {MOST_HANDOUTS} handouts. Delete one first.")
        handout.author, handout.title = player, title
        prose.save(handout, text, writer=player)
        return handout


def set_shown(*, player: User, handout: Handout, is_shown: bool) -> None:
    with common.narrated(player, handout.campaign) as campaign:
        handout = _current(campaign, handout)
        if handout.is_shown == is_shown:
            raise Refusal(f"It is already {'on show' if is_shown else 'hidden'}.")
        handout.is_shown = is_shown
        handout.save()
        if is_shown:
            common.notify_members(campaign, f"A handout: “{handout}”", handout, but=player)
        else:
            _delete_notifications(handout)


def delete(*, player: User, handout: Handout) -> None:
    with common.narrated(player, handout.campaign) as campaign:
        _delete_notifications(handout)
        _current(campaign, handout).delete()


def _delete_notifications(handout: Handout) -> None:
    withdraw(
        Notification.objects.filter(forum=handout.campaign_id, path=handout.get_absolute_url())
    )


def _current(campaign: Campaign, handout: Handout) -> Handout:
    if (found := campaign.handouts.filter(pk=handout.pk).first()) is None:
        raise Refusal("That handout has been deleted.")
    return found
