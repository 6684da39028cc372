from django.contrib.auth.models import AbstractUser
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.validators import MaxLengthValidator
from django.db import models
from django.db.models.functions import Lower
from django.http import HttpRequest
from django.urls import reverse

NAME_VALIDATORS = [UnicodeUsernameValidator(), MaxLengthValidator(30)]


class User(AbstractUser):
    """A player. The roles are Django's own flags, so `createsuperuser` makes a governor."""

    time_zone = models.CharField(max_length=60, blank=True)  # empty: the browser's own
    no_email_for = models.JSONField(default=list)  # kinds of notice
    discord_id = models.CharField(max_length=20, blank=True)
    has_unread_notices = models.BooleanField(default=False)
    # When the last of their punishments ends. Until then, pages look them up.
    punished_until = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name = "player"
        constraints = [models.UniqueConstraint(Lower("username"), name="one_player_a_name")]

    def get_absolute_url(self) -> str:
        return reverse("profile", args=[self.pk])

    @property
    def is_governor(self) -> bool:
        return self.is_active and self.is_superuser

    @property
    def is_moderator(self) -> bool:
        """An officer or the governor."""
        return self.is_active and (self.is_staff or self.is_superuser)

    @property
    def role(self) -> str:
        return "Governor" if self.is_superuser else "Officer" if self.is_staff else "Player"

    def outranks(self, other: "User") -> bool:
        return (self.is_governor and not other.is_superuser) or (
            self.is_moderator and not (other.is_staff or other.is_superuser)
        )


def signed_in(request: HttpRequest) -> User:
    """The player behind a request that is known to have one."""
    assert isinstance(request.user, User)
    return request.user
