"""A moderator's decisions on new accounts and their held posts. None is a public ruling."""

from django.db import transaction
from django.urls import reverse

from accounts.models import User
from board import newcomers, permissions, roles, stored_tasks
from board.models import HeldText, Notification, Post
from board.notifications.notify import notify, notify_on_site
from board.referee import Refusal
from board.threads import editing, holding, posting, prose

Status = User.Status


@transaction.atomic
def answer(*, moderator: User, player: User, is_approved: bool) -> None:
    """An account that was declined can still be approved."""
    roles.check_moderator(moderator)
    before = [Status.WAITING, Status.DECLINED] if is_approved else [Status.WAITING]
    waiting = User.objects.filter(pk=player.pk, status__in=before, is_active=True)
    if not waiting.update(status=Status.NEW if is_approved else Status.DECLINED):
        raise Refusal(f"{player} is not waiting for approval.")
    words = "approved your account. Welcome" if is_approved else "declined your account"
    notify([player], Notification.Kind.NEWS, f"An officer has {words}.", reverse("home"))
    stored_tasks.expire()


def vouch(*, moderator: User, player: User) -> None:
    """Ends the account's limits, admits it if it waits, and publishes all that was held."""
    roles.check_moderator(moderator)
    player.refresh_from_db()
    if player.status == Status.SPAM or not player.is_active:
        raise Refusal(f"{player} cannot sign in, so there is nobody to vouch for.")
    if not player.is_admitted:
        answer(moderator=moderator, player=player, is_approved=True)
    trust(player)


def trust(player: User) -> None:
    """As `vouch`, for a caller who has found out who the player is."""
    newcomers.end_limits(player)
    for held in player.held_texts.all():
        with transaction.atomic():
            if HeldText.objects.filter(pk=held.pk).delete()[0]:
                _publish(held, player)
    stored_tasks.expire()


def _publish(held: HeldText, player: User) -> None:
    try:
        with transaction.atomic():
            link = _put_in_place(held, player)
    except Refusal as refusal:
        holding.hand_back(held, f"What you wrote was approved, but could not be posted. {refusal}")
    else:
        notify_on_site(player, Notification.Kind.NEWS, f"Now posted: {held.description}", link)


def _put_in_place(held: HeldText, player: User) -> Post | str:
    if held.forum:
        return posting.start_thread(
            player=player, forum=held.forum, title=held.title, text=held.text, persona=held.persona
        )
    if held.thread_id:
        return posting.reply(
            player=player, thread_id=held.thread_id, text=held.text, persona=held.persona
        )
    if (row := held.row()) is None:
        raise Refusal("What it was for has been deleted.")
    if isinstance(row, Post):
        return editing.edit(player=player, post=row, text=held.text)
    row = type(row)._base_manager.select_for_update(no_key=True).get(pk=row.pk)
    if not row.may_be_written_by(player):
        raise Refusal(f"“{row}” is no longer yours to write.")
    permissions.check_may_write(player)
    prose.save(row, held.text, writer=player)
    return str(row.get_absolute_url())


@transaction.atomic
def send_back(*, moderator: User, held: HeldText) -> None:
    roles.check_moderator(moderator)
    if not HeldText.objects.filter(pk=held.pk).delete()[0]:
        raise Refusal("That has already been dealt with.")
    holding.hand_back(
        held, "An officer has sent back what you wrote. Try it with fewer links or mentions."
    )


@transaction.atomic
def withdraw(*, player: User, held_id: int) -> None:
    for held in player.held_texts.filter(pk=held_id):
        holding.hand_back(held, "You have taken back a post that was held.")
