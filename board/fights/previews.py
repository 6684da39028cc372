"""The sample turn on the home page, and a fight's link preview."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from io import BytesIO
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.db.models.functions import Length
from django.urls import reverse
from PIL import Image, ImageOps

from accounts import site_settings
from board import access, site_cache
from board.embeds import cards
from board.embeds.frames import Preview
from board.fights import games
from board.images import default_avatars
from board.models import Fight, Post, Seat

NEWEST_FIGHTS = 5
SHORT = (20, 400)  # characters
PICTURE, AVATAR, MOST_AVATARS = (800, 420), 300, 4


def example_turn_for(game: str) -> dict[str, Any]:
    """A short attack from the newest fights, or else the game's built-in example."""
    pk = site_cache.cached(("example turn", game), partial(_newest_short_attack, game))
    post = _short_attacks().filter(pk=pk).first() if pk else None  # it may have been hidden since
    avatar = games.get(game).avatar
    if post and post.seat:
        return {"post": post, "who": post.seat, "slip": post.entry.outcome, "avatar": avatar}
    if example := games.get(game).pages.example_turn():
        who = Seat(name=example.name)
        return {"prose": example.prose, "who": who, "slip": asdict(example.slip), "avatar": avatar}
    return {}


def _newest_short_attack(game: str) -> int | None:
    """Its post's id.

    Mirrored turns are skipped, since the referee did not work them out. So are final turns, whose
    verdicts are long.
    """
    fights = Fight.objects.filter(game=game, practice=False, thread__forum__has_members=False)
    newest = fights.filter(last_move__gt=0, is_mirrored=False).order_by("-pk")[:NEWEST_FIGHTS]
    turns = _short_attacks().filter(thread__in=list(newest.values_list("pk", flat=True)))
    few = turns[: NEWEST_FIGHTS + 1]
    return next((it.pk for it in few if not it.entry.outcome.get("verdict")), None)


def _short_attacks() -> QuerySet[Post]:
    posts = Post.objects.filter(hidden=False, undone=False, entry__move__type="attack")
    short = posts.alias(length=Length("text")).filter(length__range=SHORT)
    return access.readable(None, short).select_related("entry", "seat", "thread").order_by("-pk")


def preview(fight: Fight) -> Preview:
    return Preview(
        path=fight.get_absolute_url(),
        title=fight.thread.title,
        description=f"{fight.summary}. A {fight.game.title()} fight on {site_settings.current()}.",
        image=settings.SITE_URL + reverse("avatars_png", args=[fight.pk]),
    )


def avatars_png(kind: str, seats: Sequence[Seat]) -> bytes:
    """The fighters, side by side."""
    image, shown = Image.new("RGB", PICTURE, cards.PAPER), seats[:MOST_AVATARS]
    for place, seat in enumerate(shown):
        room = PICTURE[0] // len(shown)
        seed = default_avatars.seed_of(seat)
        data = bytes(seat.picture.data) if seat.picture else default_avatars.png(kind, seed)
        side = min(AVATAR, room - 24)
        avatar = ImageOps.contain(Image.open(BytesIO(data)).convert("RGBA"), (side, side))
        corner = (room * place + (room - avatar.width) // 2, (PICTURE[1] - avatar.height) // 2)
        image.paste(avatar, corner, avatar)
    return cards.as_png(image)
