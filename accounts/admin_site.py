from functools import cached_property, partial
from importlib.metadata import version
from itertools import compress
from typing import Any, NamedTuple

from django.apps import apps
from django.contrib.admin import AdminSite
from django.contrib.admin.apps import AdminConfig
from django.contrib.auth import get_user_model
from django.db.models import Exists, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.functional import SimpleLazyObject

from accounts.admin_queues import Queue


class Waiting(NamedTuple):
    """What one queue holds for one moderator."""

    title: str
    total: int
    links: list[tuple[Any, str]]  # the first rows, each with its address


class ModerationSite(AdminSite):
    index_title = "Moderators’ to-do list"
    enable_nav_sidebar = False

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> Any:
        """Every page asks for it, and with no sidebar only the front page shows it."""
        return SimpleLazyObject(partial(super().get_app_list, request, app_label))

    @cached_property
    def _queues(self) -> list[tuple[Any, Queue]]:
        """Each with its admin, which is a ModeratorsRead."""
        registered = filter(self.is_registered, apps.get_models())
        admins: list[Any] = list(map(self.get_model_admin, registered))
        queues = ((each, queue) for each in admins for queue in each.queues)
        return sorted(queues, key=lambda pair: not pair[1].is_urgent)

    @cached_property
    def _which_have_rows(self) -> QuerySet[Any]:
        return get_user_model().objects.values_list(*(Exists(it.rows) for _, it in self._queues))

    def waiting_queues(
        self, moderator: Any, *, that_hold_up_players: bool = False
    ) -> list[Waiting]:
        """Most queues are empty, and one query finds out which."""
        waiting = []
        have_rows = self._which_have_rows.get(pk=moderator.pk)
        for admin, queue in compress(self._queues, have_rows):
            is_wanted = admin.queues_hold_up_players or not that_hold_up_players
            if is_wanted and (rows := queue.first_rows(moderator)):
                links = [(row, admin.address_in_queue(row)) for row in rows]
                waiting.append(Waiting(queue.title, rows[0].queue_count, links))
        return waiting

    def index(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        queues = self.waiting_queues(request.user)
        return super().index(request, {"queues": queues, "version": version("broadside")})

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Uses allauth's sign-in page, because Django's form would bypass its rate limits."""
        from allauth.account.decorators import secure_admin_login  # noqa: PLC0415 (loads models)

        response: HttpResponse = secure_admin_login(super().login)(request, extra_context)
        return response


class ModerationConfig(AdminConfig):
    default_site = "accounts.admin_site.ModerationSite"
