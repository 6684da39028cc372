"""The board's fields that players write in, and the columns that copy them."""

from base64 import b64decode, b64encode
from collections.abc import Collection
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Model, Q
from django.forms import CharField
from django.urls import reverse

from accounts import names, reserved
from accounts.models import NAME_VALIDATORS, User
from board.models import (
    Entry,
    Fight,
    Notification,
    Order,
    Outgoing,
    Post,
    PostImage,
    Punishment,
    Removal,
    Revision,
    Ruling,
    Seat,
    Thread,
    Tournament,
)
from board.moderation import record_changes, rulings
from board.moderation.redaction import player_names
from board.moderation.redaction.copies import Copies
from board.moderation.redaction.sources import (
    REMOVED,
    UNTITLED,
    Image,
    Name,
    Place,
    ProseSource,
    Source,
)
from board.referee import Refusal
from board.search import index
from board.threads import rerender


def _touched_by(ruling: Ruling) -> Q:
    fights = [root.pk for root in record_changes.roots_of(ruling) if root.aspect == "clock"]
    return Q(pk__in=[ruling.thread_id, *fights])


def _played_in(player: User) -> Q:
    posted, seated = player.posts.values("thread"), player.seats.values("fight")
    return Q(pk__in=posted) | Q(pk__in=seated) | Q(author=player)


Place(
    Thread,
    owner=lambda thread: thread.author,
    threads=lambda thread: Q(pk=thread.pk),
    thread=lambda thread: thread,
    others=rulings.parties_to,
)
Place(
    Post,
    owner=lambda post: post.author,
    threads=lambda post: Q(pk=post.thread_id),
    thread=lambda post: post.thread,
    others=lambda post: rulings.parties_to(post.thread),
)
Place(
    Tournament,
    owner=lambda tournament: tournament.organiser,
    threads=lambda tournament: Q(fight__tournament=tournament),
)
Place(User, owner=lambda player: player, threads=_played_in)
Place(Ruling, lambda ruling: ruling.moderator, _touched_by, thread=lambda ruling: ruling.thread)


class PlayerName(Name):
    """Keeps `folded_name`, so that the player can still sign in with the old name."""

    def check(self, row: User, name: str) -> None:
        try:
            CharField(validators=NAME_VALIDATORS).clean(name)
        except ValidationError as error:
            raise Refusal(" ".join(error.messages)) from error
        Removal.check_name(name)
        taken = User.objects.exclude(pk=row.pk).values_list("username", flat=True)
        was_theirs = row.folded_name == names.folded(name) and name not in taken
        if not was_theirs and (reason := names.why_not(name, taken)):
            raise Refusal(reason)
        if not was_theirs and reserved.is_name_reserved(name):
            raise Refusal(reserved.NAME_IS_RESERVED)


class Title(Source):
    def write(self, row: Thread, text: str) -> None:
        super().write(row, text)
        index.index_title(row)


class PostImageSource(Image):
    def read(self, row: PostImage) -> str:
        return " ".join(b64encode(each).decode() for each in (row.large, row.small) if each)

    def show(self, row: PostImage) -> str:
        return f"a picture, “{row.alt}”, at {row.url}" if row.large else ""

    def write(self, row: PostImage, text: str) -> None:
        row.large, row.small = map(b64decode, text.split() or ("", ""))
        row.save(update_fields=["large", "small"])


PostImageSource(PostImage, "large", "picture", home="player", offered_on={Post: "posts"})
PlayerName(User, "username", "name", "unnamed-{}", only={"is_active": True})
Title(Thread, "title", "title", UNTITLED, offered_on={Post: "posts"})
Source(Tournament, "name", "name", UNTITLED)
Source(Tournament, "description", "description")
Source(Tournament, "prize", "prize")
ProseSource(Revision, "text", "earlier version", home="post")
Source(Ruling, "reason", "reason", REMOVED, offered_on={Post: "post"})


def _rulings_near(page: Model, threads: Collection[int]) -> Q:
    if isinstance(page, Ruling):
        return Q(pk=page.pk)
    return Q(thread__in=threads) | Q(subject__startswith=rulings.subject_of(page))


def _punishments_near(page: Model, threads: Collection[int]) -> Q:
    given = Ruling.objects.filter(_rulings_near(page, threads))
    return Q(player__in=given.values("parties"), reason__in=given.values("reason")) | Q(
        player=page.pk if isinstance(page, User) else 0
    )


def _notifications_near(page: Any, threads: Collection[int]) -> Q:
    """Skip notifications of unrelated rulings, recognised by the URL that they link to."""
    given = Ruling.objects.filter(_rulings_near(page, threads), post=None)
    return ~Q(kind=Notification.Kind.RULING, path__startswith=reverse("rulings")) | Q(
        path__in=[ruling.get_absolute_url() for ruling in given]
    )


def _redraw_slips(entries: list[int]) -> None:
    rerender.mark_changed(Post.objects.filter(entry__in=entries).values_list("pk", flat=True))


def _redraw_ruling(ruling: Ruling) -> None:
    if ruling.post:
        rerender.mark_changed([ruling.post.pk])


Copies(Thread, ("title",), "pk", then=index.index_title, naming_players=("title",))
Copies(Post, ("text", "full_text"), "thread", then=rerender.rerender_row)
Copies(Post, ("slip",), "thread", then_at_once=rerender.mark_changed, naming_players=("slip",))
Copies(Revision, ("text", "full_text"), "post__thread", then=rerender.rerender_row)
Copies(Fight, ("summary", "opening", "state"), "pk", naming_players=("summary",))
Copies(
    Entry,
    ("move", "outcome", "state"),
    "fight",
    then_at_once=_redraw_slips,
    naming_players=("outcome",),
)
Copies(Seat, ("name",), "fight")
Copies(Order, ("summary", "move", "lines"), "seat__fight")
Copies(
    Ruling,
    ("summary", "reason", "notes", "reversal"),
    then=_redraw_ruling,
    near=_rulings_near,
    naming_players=("summary", "notes", "reversal"),
)
Copies(Punishment, ("detail", "reason"), near=_punishments_near)
Copies(Notification, ("text",), near=_notifications_near, naming_players=("text",))
Copies(Outgoing, ("payload",), naming_players=("payload",))
Copies(Removal, ("was",), only={"in_force": True, "name_key": ""})

player_names.register(
    *(f"{{}} {verb} you in “" for verb in ("mentioned", "quoted")),
    *(f"{kind.label}: {{}}" for kind in Punishment.Kind if kind != kind.LEVELS),
    "{} whispers in “",
    *(f"{{}} disputes {sign}" for sign in "#№"),
    "{} is made an officer",
    "{} is no longer an officer",
    "{} has made you an officer",
    "{} has switched off your two-factor codes",
    "{} has ended it",
    "{} has removed “",
    "A thread by {} is ",
    "Removed from {}: ",
    "Ruled by {}: “",
    "Settle the report: {}",
)
