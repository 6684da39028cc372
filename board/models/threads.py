from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any, Self

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, models
from django.db.models.expressions import RawSQL
from django.utils.safestring import mark_safe

from accounts import addresses
from accounts.models import User
from board import sql
from board.models.prose import Location, Prose
from board.time import now

POSTS_PER_PAGE = 20
LISTED_FIELDS = (
    *("forum", "title", "pinned", "locked", "is_closed", "post_count", "last_post_at"),
    *("fight__status", "fight__summary"),
)


def page_of(post_number: int) -> int:
    return max(post_number - 1, 0) // POSTS_PER_PAGE + 1


def thread_url(thread_id: int) -> str:
    return addresses.url("thread", thread_id)


def post_anchor(number: int) -> str:
    """What follows a thread's address in the address of one of its posts."""
    query = f"?page={page_of(number)}" if number > POSTS_PER_PAGE else ""
    return f"{query}#post-{number}"


def post_url(thread_id: int, number: int) -> str:
    return thread_url(thread_id) + post_anchor(number)


class Forum(models.Model):
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=60)
    description = models.CharField(max_length=200, blank=True)
    position = models.PositiveSmallIntegerField(default=10)
    game = models.CharField(max_length=20, blank=True, editable=False)
    # If True, it is a campaign: only members post in it, and its game gives it a front page.
    has_members = models.BooleanField(default=False, editable=False)
    members_only = models.BooleanField(default=False, editable=False)  # to read
    is_ended = models.BooleanField(default=False, editable=False)

    unread: Any = None  # for one member; set by threads/unread.py

    class Meta:
        ordering = ["position", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        if self.has_members:
            return addresses.url(f"{self.game}:front_page", self.pk)
        return addresses.url("forum", self.slug)

    @property
    def readers(self) -> str:
        """Its audience, as shown on the button that posts in it."""
        return "only members can read" if self.members_only else "anyone can read"

    @cached_property
    def members_by_id(self) -> dict[int, "Member"]:
        """Its members by their players' ids, in the order in which they joined."""
        return {it.player_id: it for it in _members_of([self.pk])}

    @property
    def narrators(self) -> list["Member"]:
        """Longest-serving first."""
        narrating = (each for each in self.members_by_id.values() if each.narrates_since)
        return sorted(narrating, key=attrgetter("narrates_since"))

    def is_narrated_by(self, player: Any) -> bool:
        member = self.members_by_id.get(player.pk)
        return bool(member and member.narrates_since)


class Member(models.Model):
    forum = models.ForeignKey(Forum, models.CASCADE, related_name="members")
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    narrates_since = models.DateTimeField(null=True)
    joined_at = models.DateTimeField(default=now)
    # When an open page last reported, and the id of the thread that they were then writing in.
    seen_at = models.DateTimeField(null=True)
    writing_in = models.BigIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("player", "forum", name="one_member_a_player")]

    def __str__(self) -> str:
        return str(self.player)


def _members_of(forum_ids: Sequence[int]) -> Iterator[Member]:
    """With only their players' names. It is SQL because each of a campaign's pages runs it."""
    query = f"""
        SELECT id, forum_id, player_id, narrates_since,
            (SELECT username FROM accounts_user WHERE id = player_id) AS username
        FROM board_member WHERE forum_id IN ({sql.blanks(len(forum_ids))}) ORDER BY id
    """
    for member in Member.objects.raw(query, forum_ids) if forum_ids else ():
        known = member.player_id, vars(member).pop("username")
        member.player = User.from_db(DEFAULT_DB_ALIAS, ("id", "username"), known)
        yield member


def load_members(forums: Sequence[Forum]) -> None:
    """Fills in `members_by_id` for all of them, with one query."""
    members = list(_members_of([each.pk for each in forums]))
    for forum in forums:
        forum.members_by_id = {it.player_id: it for it in members if it.forum_id == forum.pk}


class ThreadQuerySet(models.QuerySet["Thread"]):
    def shown(self) -> Self:
        """Those that belong in a list. To count or pick among thousands, it needs no join."""
        practice = RawSQL("SELECT thread_id FROM board_fight WHERE practice", [])
        return self.filter(hidden=False).exclude(pk__in=practice)

    def listed(self) -> Self:
        """As `shown`, in order, with what a list says of each. It joins their fights anyway."""
        return (
            self.filter(hidden=False)
            .exclude(fight__practice=True)
            .select_related("fight")
            .annotate(author_name=models.F("author__username"))
            .annotate(last_poster_name=models.F("last_poster__username"))
            .only(*LISTED_FIELDS)
            .order_by("-pinned", "-last_post_at", "-pk")
        )


class Thread(models.Model):
    forum = models.ForeignKey(Forum, models.PROTECT, related_name="threads")
    title = models.CharField()  # unlimited, as a redaction may make it longer
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="threads")
    last_post_at = models.DateTimeField(default=now)
    # Never the author of a whisper, who is a secret.
    last_poster = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    locked = models.BooleanField(default=False)
    pinned = models.BooleanField(default=False)
    hidden = models.BooleanField(default=False)  # from all but the moderators
    is_deleted = models.BooleanField(default=False)  # by its author. It is hidden too
    is_closed = models.BooleanField(default=False)  # by a narrator, as a lock is by a moderator
    announced_until = models.DateTimeField(null=True, db_index=True)  # on the home page
    post_count = models.PositiveIntegerField(default=0)
    # Rises with every change, so an open page can ask for what it has missed.
    version = models.PositiveIntegerField(default=0)
    # Rises for a change that open pages are not told of, such as a new avatar or a secret order.
    cache_version = models.PositiveIntegerField(default=0)

    objects = ThreadQuerySet.as_manager()
    unread: Any = None  # for one reader; set by threads/unread.py
    marker: Any = None  # the reader's ReadMarker, set by the thread page's query
    fight_game: str | None = None  # set by that query too, if the thread is a fight
    may_have_unread_notifications = True  # for that reader; set by that query too

    class Meta:
        indexes = [
            models.Index(fields=["forum", "-pinned", "-last_post_at", "-id"]),
            models.Index(fields=["-last_post_at", "-id"]),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return thread_url(self.pk)

    @property
    def last_page(self) -> int:
        return page_of(self.post_count)

    def post_url(self, number: int) -> str:
        return post_url(self.pk, number)

    @property
    def last_post_url(self) -> str:
        return self.post_url(self.post_count)

    @property
    def composer_url(self) -> str:
        return f"{self.get_absolute_url()}?page={self.last_page}#composer"

    @property
    def unread_url(self) -> str:
        """It redirects each reader to their own first unread post."""
        return f"{self.get_absolute_url()}?unread"


class PostQuerySet(models.QuerySet["Post"]):
    def for_display(self) -> Self:
        """Only the columns that _post.jinja shows. A new one there belongs here too."""
        shown = {
            "author": ("username", "is_active", "is_staff", "is_superuser"),
            "seat": ("name", "side", "sheet_url", "picture", "portrait_code"),
            "entry": ("outcome", "move"),
        }
        own = (
            *("thread", "number", "kind", "persona", "html", "slip"),
            *("hidden", "undone", "by_order", "is_whisper"),
        )
        times = ("created_at", "edited_at", "deleted_at")
        related = (f"{name}__{field}" for name, fields in shown.items() for field in fields)
        posts = self.select_related(*shown).only(*own, *times, *related)
        return posts.order_by("number")


class Post(Prose):
    """A post in a thread. Any move that goes with it is an Entry."""

    class Kind(models.TextChoices):
        TALK = "talk"
        TURN = "turn"
        REFEREE = "referee"
        RULING = "ruling"

    thread = models.ForeignKey(Thread, models.CASCADE, related_name="posts")
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.TALK)
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="posts"
    )
    seat = models.ForeignKey("board.Seat", models.PROTECT, null=True, related_name="posts")
    persona = models.CharField(max_length=40, blank=True)  # a key; see board.personas
    text = models.TextField(blank=True)
    html = models.TextField(blank=True)
    slip = models.JSONField(null=True)  # the referee's, outside a fight
    is_whisper = models.BooleanField(default=False)
    # A whisper's recipients. Its author and the forum's narrators can also read it.
    recipients = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="whispers")
    hidden = models.BooleanField(default=False)
    undone = models.BooleanField(default=False)  # its move has been undone
    by_order = models.BooleanField(default=False)  # a standing order played it
    edited_at = models.DateTimeField(null=True)
    deleted_at = models.DateTimeField(null=True)  # its prose is then only in its revisions
    created_at = models.DateTimeField(default=now)
    version = models.PositiveIntegerField()  # of the thread, when this post last changed

    objects = PostQuerySet.as_manager()
    is_readable = False  # set for a whisper that the current reader may read
    is_folded = False  # set if the current reader has blocked its author

    class Meta:
        constraints = [models.UniqueConstraint("thread", "number", name="one_post_a_number")]
        indexes = [
            models.Index(fields=["thread", "version"]),
            models.Index(fields=["author", "created_at"]),
            models.Index(  # for the counts of unread posts
                fields=["thread", "number"],
                condition=models.Q(hidden=False, deleted_at=None),
                name="posts_to_read",
            ),
            models.Index(fields=["thread"], condition=models.Q(is_whisper=True), name="whispers"),
            models.Index(fields=["persona"], condition=~models.Q(persona=""), name="persona_posts"),
        ]

    def __str__(self) -> str:
        return f"Post {self.number} in {self.thread}"

    def get_absolute_url(self) -> str:
        return post_url(self.thread_id, self.number)

    @property
    def location(self) -> Location:
        return Location(self.thread.forum_id, self.thread_id, self.is_whisper)

    @property
    def prose(self) -> str:
        """The HTML, or "" if the post is hidden."""
        return "" if self.hidden else mark_safe(self.html)

    @property
    def anchor(self) -> str:
        return post_anchor(self.number)

    def composer_query(self, action: str) -> str:
        """What follows the thread's address in a link to quote this post, or to reply to it."""
        return f"?page={page_of(self.number)}&{action}={self.number}#composer"

    @property
    def is_bookkeeping(self) -> bool:
        """Whether it is only a referee's note, with no prose, player's move or verdict."""
        if self.html or self.hidden or self.deleted_at:
            return False
        if self.slip:
            return not (self.author_id or self.slip["verdict"])
        entry = getattr(self, "entry", None)
        return bool(entry and not entry.outcome["verdict"] and not (self.author_id and entry.move))


class Revision(Prose):
    """What a post said until it was edited or deleted."""

    post = models.ForeignKey(Post, models.CASCADE, related_name="revisions")
    text = models.TextField()
    html = models.TextField()
    replaced_at = models.DateTimeField(default=now)
    kept_until = models.DateTimeField(null=True, db_index=True)  # once its post is deleted

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.post}, until {self.replaced_at}"

    @property
    def location(self) -> Location:
        return self.post.location
