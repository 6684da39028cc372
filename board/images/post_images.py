"""A player's pictures for posts and lore."""

import re
from base64 import b64encode
from collections.abc import Iterator
from io import BytesIO

from django.conf import settings
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, QuerySet, Sum
from django.utils.crypto import salted_hmac
from PIL import Image

from accounts.models import User
from board import markup, permissions
from board.images import resize
from board.images.limits import Box
from board.markup.images import KEY, MOVING_SOURCE, small_size
from board.models import Case, Post, PostImage
from board.referee import Refusal

LARGE = Box(4096, 16383, may_move=True)  # WebP allows no taller
MOST_PICTURES, MOST_MB = 200, 100  # for each player
SMALL_SOURCE = re.compile(rf'(?<=<img src=")/pictures/{KEY}/small\.webp')


def add(*, player: User, picture: bytes, alt: str) -> PostImage:
    """Stores a WebP that fits LARGE. The same bytes again return the existing row."""
    permissions.check_may_write(player)
    opened = Image.open(BytesIO(picture))
    (width, height), moves = opened.size, getattr(opened, "is_animated", False)
    is_small = small_size(width, height) == opened.size and not moves
    small = (
        picture if is_small else resize.shrink(BytesIO(picture), Box(*small_size(width, height)))
    )
    digest = salted_hmac(f"illustration:{player.pk}", picture, algorithm="sha256").hexdigest()
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=player.pk)  # so that the quota holds
        image, is_new = player.post_images.get_or_create(
            key=f"{digest[:16]}-{width}x{height}{'a' if moves else ''}",
            defaults={"large": picture, "small": small, "size": len(picture) + len(small)},
        )
        count, megabytes = used_by(player)
        if is_new and (count > MOST_PICTURES or megabytes > MOST_MB):
            raise Refusal(
                f"A player keeps at most {MOST_PICTURES} pictures, of {MOST_MB} MB in all. "
                "Delete some under Your pictures."
            )
        if not image.large:
            raise Refusal("A moderator has removed that picture from the site.")
        image.alt = markup.without_brackets(alt).replace('"', "'")
        image.is_deleted = False
        image.save(update_fields=["alt", "is_deleted"])
    return image


def kept_by(player: User) -> QuerySet[PostImage]:
    return player.post_images.filter(is_deleted=False).exclude(large=b"")


def used_by(player: User) -> tuple[int, float]:
    """How many pictures, and how many megabytes."""
    totals = kept_by(player).aggregate(count=Count("pk"), bytes=Sum("size", default=0))
    return totals["count"], totals["bytes"] / 2**20


@transaction.atomic
def delete(pictures: QuerySet[PostImage]) -> None:
    """Keeps the empty row of an image that a moderator removed, to refuse another upload of it."""
    pictures.exclude(large=b"").update(is_deleted=True)
    due_for_purging().filter(pk__in=pictures.values("pk")).delete()


def due_for_purging() -> QuerySet[PostImage]:
    """Deleted images, except those in a post that has an open case."""
    reported = Post.objects.filter(Case.is_open_about_post())
    now_or_earlier = (
        Exists(reported.filter(**{lookup: OuterRef("pk")}))
        for lookup in ("post_images", "revisions__post_images")
    )
    return PostImage.objects.filter(*(~each for each in now_or_earlier), is_deleted=True).only("pk")


def with_pictures_inline(html: str) -> Iterator[str]:
    """Yields the HTML with its images as data URLs. The caller has checked who may read it."""
    html, end = MOVING_SOURCE.sub("", html), 0
    for found in SMALL_SOURCE.finditer(html):
        key, source = found[1], settings.SITE_URL + found[0]
        stored = PostImage.objects.filter(key=key, is_deleted=False)
        if data := stored.values_list("small", flat=True).first():
            source = f"data:image/webp;base64,{b64encode(data).decode()}"
        yield html[end : found.start()] + source
        end = found.end()
    yield html[end:]
