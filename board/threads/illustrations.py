"""A player's pictures for posts and lore."""

from io import BytesIO

from django.db import transaction
from django.db.models import Count, Sum
from django.utils.crypto import salted_hmac
from PIL import Image

from accounts.models import User
from board import access, markup
from board.markup.illustrations import SHOWN, SMALL_SIDE
from board.models import Illustration, Post
from board.referee import Refusal
from board.web import pictures

LARGE_SIDE = 1600
MOST_PICTURES, MOST_MB = 200, 50  # for each player


def add(*, player: User, picture: bytes, alt: str) -> Illustration:
    """`picture` is a WebP of at most LARGE_SIDE. Sent again, it is the same picture."""
    access.check_may_write(player)
    width, height = Image.open(BytesIO(picture)).size
    small = (
        picture
        if max(width, height) <= SMALL_SIDE
        else pictures.shrink(BytesIO(picture), SMALL_SIDE)
    )
    digest = salted_hmac(f"illustration:{player.pk}", picture, algorithm="sha256").hexdigest()
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=player.pk)  # so that the quota holds
        made, is_new = player.illustrations.get_or_create(
            key=f"{digest[:16]}-{width}x{height}",
            defaults={"large": picture, "small": small, "size": len(picture) + len(small)},
        )
        count, megabytes = used_by(player)
        if is_new and (count > MOST_PICTURES or megabytes > MOST_MB):
            raise Refusal(
                f"A player keeps at most {MOST_PICTURES} pictures, of {MOST_MB} MB in all. "
                "Delete some under Your pictures."
            )
        if not made.large:
            raise Refusal("A moderator has removed that picture from the site.")
        made.alt = markup.without_brackets(alt).replace('"', "'")
        made.save(update_fields=["alt"])
    return made


def used_by(player: User) -> tuple[int, float]:
    """How many pictures, and how many megabytes."""
    totals = player.illustrations.exclude(large=b"").aggregate(
        count=Count("pk"), bytes=Sum("size", default=0)
    )
    return totals["count"], totals["bytes"] / 2**20


def delete(*, player: User, key: str) -> None:
    """One that a moderator has removed stays, empty, so that it cannot come back."""
    player.illustrations.filter(key=key).exclude(large=b"").delete()


def note_use(post: Post) -> None:
    """So that a moderator finds a picture from the post that shows it."""
    if keys := SHOWN.findall(post.html):
        post.illustrations.add(
            *Illustration.objects.filter(key__in=keys).values_list("pk", flat=True)
        )
