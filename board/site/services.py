"""The governor's changes to the site's settings and pages."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.db import transaction

from accounts import site_settings
from accounts.models import User, members
from accounts.site_settings import SiteSettings
from board import roles, stored_tasks
from board.markup import without_brackets
from board.matchmaking import challenges, matchmakers
from board.models import Forum, Invitation, Notification, Page, Tournament
from board.notifications.notify import notify
from board.referee import Refusal
from board.threads import announcements, posting, prose
from board.time import now

GOVERNORS_WORK = "changes the site's settings and pages"
ANNOUNCED_FOR = 7  # days
SAME_SITTING = timedelta(hours=1)  # further changes in this time get no announcement of their own


@transaction.atomic
def set_identity(*, governor: User, text: str, logo: bytes | None, **fields: Any) -> None:
    """`text` is for the front page. `logo` is a new one, empty to remove it, or None to keep it."""
    roles.check_governor(governor, GOVERNORS_WORK)
    front = Page.objects.select_for_update().get_or_create(slug=Page.FRONT)[0]
    prose.save(front, text, writer=governor)
    if logo is not None:
        fields |= {"logo": logo, "has_logo": bool(logo)}
    site_settings.change(step_done="identity", **fields)


@transaction.atomic
def set_games(*, governor: User, off: Collection[str]) -> None:
    """Fights that have begun go on. A tournament would have to start more, so it must end first."""
    roles.check_governor(governor, GOVERNORS_WORK)
    if cup := Tournament.objects.filter(forum__game__in=off, status__in=Tournament.OPEN).first():
        raise Refusal(f"The tournament “{cup}” needs its game. Let it end, or call it off.")
    for game in off:
        waiting = challenges.still_open().filter(game=game).values_list("sheet_id", flat=True)
        challenges.withdraw_for(game, list(waiting), f"{game.title()} has been switched off.")
    site_settings.change(step_done="games", games_off=sorted(off))


@transaction.atomic
def set_sign_up(*, governor: User, sign_up: str) -> None:
    roles.check_governor(governor, GOVERNORS_WORK)
    if sign_up == SiteSettings.SignUp.INVITATION and not Invitation.usable().exists():
        Invitation.objects.create(note="Anyone who is given it")
    if sign_up == SiteSettings.SignUp.OPEN:  # they could now just sign up again
        waiting = User.objects.filter(status=User.Status.WAITING)
        notify(waiting, Notification.Kind.NEWS, "The site is now open to all. Welcome.", "/")
        waiting.update(status=User.Status.NEW)
        stored_tasks.expire()
    site_settings.change(step_done="sign-up", sign_up=sign_up)


def set_discord(*, governor: User, **fields: Any) -> None:
    roles.check_governor(governor, GOVERNORS_WORK)
    if SiteSettings.ForDiscord.NEWS not in site_settings.stored().for_discord:
        fields["news_sent_on"] = now().date()  # so that the first goes out next Monday
    site_settings.change(step_done="discord", **fields)


def skip_step(*, governor: User, step: str) -> None:
    roles.check_governor(governor, GOVERNORS_WORK)
    site_settings.change(step_done=step)


@transaction.atomic
def save_page(*, governor: User, page: Page, text: str, note: str = "", **fields: str) -> Page:
    """A change to a page of rules is announced. `note` says what has changed."""
    roles.check_governor(governor, GOVERNORS_WORK)
    if page.pk:
        page = Page.objects.select_for_update().get(pk=page.pk)
    game_before, text_before = page.rulebook, page.text
    vars(page).update(fields)
    prose.save(page, text, writer=governor)
    if (page.rulebook, page.text) != (game_before, text_before):
        page.changed_at = now()
        if (page.rulebook and page.text) or (game_before and text_before):
            _announce(governor, page, page.rulebook or game_before, note)
        page.save()
    shown = Page.objects.exclude(slug=Page.FRONT).filter(Page.IS_WRITTEN)
    site_settings.change(footer_pages=list(shown.values_list("slug", "title")))
    return page


@transaction.atomic
def delete_page(*, governor: User, page: Page) -> None:
    if page.slug in Page.BUILT_IN:
        raise Refusal(f"“{page}” is always there. Empty its text to take it off the site.")
    save_page(governor=governor, page=page, text="").delete()


def _announce(governor: User, page: Page, game: str, note: str) -> None:
    others, earlier = members().exclude(pk=governor.pk), page.announcement
    if not others.exists():
        return
    if earlier and earlier.last_post_at > now() - SAME_SITTING and not earlier.locked:
        if note:
            posting.reply(player=governor, thread_id=earlier.pk, text=without_brackets(note))
        return
    if earlier:
        announcements.announce(moderator=governor, thread=earlier, days=0)
    rulebook = f"[url=/rules/{game}/#own-rules]the rules of {game.title()}[/url]"
    words = f"“{without_brackets(page.title)}” has changed, in {rulebook}."
    post = posting.start_thread(
        player=governor,
        forum=Forum.objects.get(slug="talk"),
        title=f"A change to the rules: {page}",
        text=f"{words}\n\n{without_brackets(note)}".strip(),
        announce_for=ANNOUNCED_FOR,
    )
    page.announcement = post.thread
    owners = matchmakers.every()[game].model._default_manager.values("owner")
    notify(others.filter(pk__in=owners), Notification.Kind.NEWS, post.thread.title, post)
