"""Holds a new account's text for review, when it is past a limit. Nobody else sees it meanwhile."""

import re
from collections.abc import Callable, Iterable
from html import unescape
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction

from accounts.models import User
from board import newcomers, stored_tasks
from board.models import Forum, HeldText, Notification, Post, Prose, Seat
from board.newcomers import PastALimit
from board.notifications.mentions import named_in
from board.notifications.notify import ask_moderators_once, notify_on_site
from board.referee import Refusal
from board.threads import notifications

MOST_HELD = 20
LINK = re.compile(r'<a [^>]*?href="([^"]*)"')
HOST = re.compile(r"(?:https?:)?[/\\]{2,}([^/\\?#]*)", re.IGNORECASE)


def count(writer: User, row: Prose, earlier_html: str, quoted: Iterable[Post]) -> None:
    """Counts the row's new links and mentions. Links that it quotes from others are theirs."""
    html = getattr(row, row.prose_fields[1])
    known = {*_outside_links(earlier_html)}
    known.update(*(_outside_links(it.html) for it in quoted if it.author_id != writer.pk))
    links = sum(link not in known for link in _outside_links(html))
    forum = Forum.objects.filter(pk=row.location.forum_id or 0).first()
    if (forum and forum.members_only) or row.location.is_whisper:
        newcomers.use(writer, private_links=links)
    else:
        mentions = _strangers_named(row, earlier_html) if isinstance(row, Post) else 0
        newcomers.use(writer, links=links, mentions=mentions)


def _outside_links(html: str) -> list[str]:
    """Links to this site and to NationStates are what a real newcomer posts, so they are free."""
    own = urlsplit(settings.SITE_URL).netloc
    free = re.compile(rf"{re.escape(own)}|([\w-]+\.)?nationstates\.net", re.IGNORECASE)
    found = ((link, HOST.match(re.sub(r"\s", "", unescape(link)))) for link in LINK.findall(html))
    return [link for link, host in found if host and not free.fullmatch(host[1])]


def _strangers_named(post: Post, earlier_html: str) -> int:
    """The members of its campaign, and those who have joined its fight, are no strangers."""
    pairs = zip(named_in(post.html), named_in(earlier_html), strict=True)
    if not any(new := [now - before for now, before in pairs]):
        return 0
    seats = Seat.objects.filter(fight=post.thread_id, accepted=True)
    fellows = {*post.thread.forum.members_by_id, *seats.values_list("player", flat=True)}
    named = {player.pk for player in notifications.named_by(post, *new)}
    return len(named - fellows if post.author_id in fellows else named)


def or_hold(publish: Callable[[], Post], player: User, text: str, **where: Any) -> Post | HeldText:
    """Calls a service, and holds the text if that is past a limit. `where` is HeldText's fields."""
    try:
        return publish()
    except PastALimit as limit:
        same = player.held_texts.filter(text=text, **where).first()
        if not same and player.held_texts.count() >= MOST_HELD:
            raise Refusal(
                f"{MOST_HELD} of your posts already wait for an officer, so this one was not taken."
            ) from limit
        return same or hold(player, text, limit, **where)


@transaction.atomic
def hold(player: User, text: str, limit: PastALimit, **where: Any) -> HeldText:
    if "place" in where:
        player.held_texts.filter(**where).delete()
    held = player.held_texts.create(text=text, reason=str(limit), **where)
    ask_moderators_once("A new account’s post is held for review", HeldText.objects.all(), player)
    return held


def hand_back(held: HeldText, why: str) -> None:
    """Deletes it, and puts its text in its writer's inbox."""
    HeldText.objects.filter(pk=held.pk).delete()
    written = "\n".join(filter(None, [held.title, held.text]))
    link = held.get_absolute_url()
    notify_on_site(held.player, Notification.Kind.NEWS, why, link, unposted=written)
    stored_tasks.expire()


def place_of(row: Prose) -> dict[str, Any]:
    return {"place": row._meta.label_lower, "place_id": row.pk}
