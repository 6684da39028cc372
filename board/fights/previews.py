"""A fight as a stranger first meets it: one turn on a front page, or a link in a chat."""

from collections.abc import Sequence
from dataclasses import asdict
from io import BytesIO
from typing import Any

from django.conf import settings
from django.db.models.functions import Length
from django.urls import reverse
from PIL import Image, ImageOps

from board import access
from board.embeds import cards
from board.embeds.frames import Preview
from board.fights import games
from board.images import default_avatars
from board.models import Match, Post, Seat

NEWEST_FIGHTS = 5
SHORT = (20, 400)  # characters
PICTURE, FACE, MOST_FACES = (800, 420), 300, 4


def a_turn(game: str) -> dict[str, Any]:
    """A short one from the newest fights, or else the game's own example.

    Not a pasted one, whose sums the referee did not do, nor a last blow, with its long verdict.
    """
    fights = Match.objects.filter(game=game, practice=False, thread__forum__has_members=False)
    newest = (
        fights.filter(last_move__gt=0, is_mirrored=False)
        .order_by("-pk")
        .values_list("pk", flat=True)
    )
    posts = Post.objects.filter(thread__in=list(newest[:NEWEST_FIGHTS]), hidden=False, undone=False)
    turns = posts.alias(length=Length("text")).filter(
        length__range=SHORT, entry__move__type="attack"
    )
    latest = access.readable(None, turns).select_related("entry", "seat", "thread").order_by("-pk")
    few = latest[: NEWEST_FIGHTS + 1]
    post = next((it for it in few if not it.entry.outcome.get("verdict")), None)
    face = games.get(game).face
    if post and post.seat:
        return {"post": post, "who": post.seat, "slip": post.entry.outcome, "face": face}
    if example := games.get(game).pages.example_turn():
        who = Seat(name=example.name)
        return {"prose": example.prose, "who": who, "slip": asdict(example.slip), "face": face}
    return {}


def preview(match: Match) -> Preview:
    return Preview(
        path=match.get_absolute_url(),
        title=match.thread.title,
        description=f"{match.summary}. A {match.game.title()} fight on {settings.SITE_NAME}.",
        image=settings.SITE_URL + reverse("faces_png", args=[match.pk]),
    )


def faces_png(kind: str, seats: Sequence[Seat]) -> bytes:
    """The fighters, side by side."""
    image, shown = Image.new("RGB", PICTURE, cards.PAPER), seats[:MOST_FACES]
    for place, seat in enumerate(shown):
        room = PICTURE[0] // len(shown)
        data = (
            bytes(seat.picture.data)
            if seat.picture
            else default_avatars.png(kind, default_avatars.seed_of(seat.name))
        )
        side = min(FACE, room - 24)
        face = ImageOps.contain(Image.open(BytesIO(data)).convert("RGBA"), (side, side))
        corner = (room * place + (room - face.width) // 2, (PICTURE[1] - face.height) // 2)
        image.paste(face, corner, face)
    return cards.as_png(image)
