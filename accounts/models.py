import unicodedata
from collections.abc import Callable
from typing import Any, TypeVar

from django.contrib.auth.models import AbstractUser
from django.contrib.sessions.base_session import AbstractBaseSession
from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator
from django.db import models
from django.db.models.functions import Lower
from django.http import HttpRequest
from django.utils import timezone

from accounts import addresses, names
from accounts.site_settings import SiteSettings  # noqa: F401 (a model of this app)


def is_name_letter(letter: str) -> bool:
    """Django's own rule leaves out marks, which Hindi, Thai and many others are spelt with."""
    return letter in f"@.+-_{names.JOINERS}" or unicodedata.category(letter)[0] in "LMN"


def validate_name(name: str) -> None:
    if not all(map(is_name_letter, name)) or names.STRAY_JOINER.search(name):
        raise ValidationError("A name has only letters, digits and @ . + - _, and no spaces.")


NAME_VALIDATORS: list[Callable[[str], None]] = [validate_name, MaxLengthValidator(30)]
MODERATORS_FIRST = models.F("is_superuser").desc(), models.F("is_staff").desc(), Lower("username")

M = TypeVar("M", bound=models.Model)


class User(AbstractUser):
    """A player. The roles are Django's own flags, so `createsuperuser` makes a governor."""

    class Status(models.TextChoices):
        MEMBER = "member"
        NEW = "new", "New, and limited"
        WAITING = "waiting", "Awaits approval"
        DECLINED = "declined"
        SPAM = "spam", "Removed as spam"

    ADMITTED = (Status.MEMBER, Status.NEW)

    username = models.CharField(max_length=150, unique=True, validators=[validate_name])
    status = models.CharField(max_length=8, choices=Status, default=Status.MEMBER)
    # None where an account made before this field clashed in letter case with an older one.
    folded_name = models.TextField(unique=True, null=True, editable=False)  # noqa: DJ001
    time_zone = models.CharField(max_length=60, blank=True)  # empty: the browser's own
    no_email_for = models.JSONField(default=list)  # kinds of notification. Push obeys it too
    no_email = models.BooleanField(default=False)  # the player wants push only
    discord_id = models.CharField(max_length=20, blank=True)  # who is pinged, if they want pings
    was_offered_pings = models.BooleanField(default=False)
    blocked = models.ManyToManyField("self", symmetrical=False, related_name="blocked_by")
    has_blocked = models.BooleanField(default=False)  # saves most pages a query
    has_unread_notifications = models.BooleanField(default=False)
    is_listed = models.BooleanField(default=True)  # among the possible opponents
    seen_on = models.DateField(default=timezone.localdate, editable=False)
    # When the last of their punishments ends. Until then, pages look them up.
    punished_until = models.DateTimeField(null=True, editable=False)

    # See board.stored_tasks.
    stored_tasks = models.JSONField(null=True, editable=False, serialize=False)
    tasks_expire_at = models.DateTimeField(null=True, editable=False, serialize=False)

    may_have_fight_tasks = True  # a thread's page finds out with its own query, which saves one

    class Meta:
        verbose_name = "player"
        indexes = [models.Index(*MODERATORS_FIRST, name="moderators_first")]

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self._state.adding:
            self.folded_name = names.folded(self.username)
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return addresses.url("profile", self.pk)

    @property
    def is_governor(self) -> bool:
        return self.is_active and self.is_superuser

    @property
    def is_moderator(self) -> bool:
        """An officer or the governor."""
        return self.is_active and (self.is_staff or self.is_superuser)

    @property
    def is_admitted(self) -> bool:
        return self.status in self.ADMITTED

    @property
    def is_limited(self) -> bool:
        """See `board.newcomers`."""
        return self.status == self.Status.NEW and not self.is_moderator

    @property
    def role(self) -> str:
        return "Governor" if self.is_superuser else "Officer" if self.is_staff else "Player"

    def outranks(self, other: "User") -> bool:
        return (self.is_governor and not other.is_superuser) or (
            self.is_moderator and not (other.is_staff or other.is_superuser)
        )


class Session(AbstractBaseSession):
    """It names its player, so that one query loads both. See `accounts.sessions`."""

    player = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")


class ReservedName(models.Model):
    """A deleted player's name, which nobody else may take. See `accounts.reserved`."""

    digest = models.CharField(max_length=64, primary_key=True)

    def __str__(self) -> str:
        return self.digest


class BarredEmail(models.Model):
    """A punished player's address, which no other account may use while the punishment runs."""

    digest = models.CharField(max_length=64, db_index=True)
    player = models.ForeignKey(User, models.CASCADE, related_name="barred_emails")

    def __str__(self) -> str:
        return self.digest


def moderators() -> models.QuerySet[User]:
    """The governor first, then the officers in the order that they joined."""
    in_office = User.objects.filter(models.Q(is_staff=True) | models.Q(is_superuser=True))
    return in_office.filter(is_active=True).order_by("-is_superuser", "pk")


def governors() -> models.QuerySet[User]:
    return moderators().filter(is_superuser=True)


def members() -> models.QuerySet[User]:
    """The accounts that can take part."""
    return User.objects.filter(is_active=True, status__in=User.ADMITTED)


def names_taken() -> list[str]:
    """Current usernames, and removed ones, with which their players can still sign in."""
    rows = User.objects.values_list("username", "folded_name")
    return [
        name
        for now, first in rows
        for name in ({now} if first in (None, names.folded(now)) else (now, first))
    ]


def player_called(name: str) -> User | None:
    """The player with exactly this name, or else with this name in another letter case."""
    name = unicodedata.normalize("NFC", name)
    exactly = User.objects.filter(username=name).first()
    return exactly or User.objects.filter(folded_name=names.folded(name)).first()


def signed_in(request: HttpRequest) -> User:
    """`request.user` as a User, for a view that requires a signed-in player."""
    assert isinstance(request.user, User)
    return request.user


def with_owners(sheets: models.QuerySet[M]) -> models.QuerySet[M]:
    """Loads only what a sheet's page asks of its owner, since each column costs time."""
    wanted = "id", "username", "status", "is_active", "punished_until"
    unwanted = (f"owner__{it.name}" for it in User._meta.fields if it.name not in wanted)
    return sheets.select_related("owner").defer(*unwanted)
