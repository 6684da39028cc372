from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from importlib.metadata import version
from typing import Any

from django.apps import apps
from django.contrib.admin import AdminSite
from django.contrib.admin.apps import AdminConfig
from django.contrib.auth import get_user_model
from django.db.models import Func, IntegerField, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.functional import SimpleLazyObject

QUEUE_LENGTH = 15


@dataclass
class Queue:
    title: str
    rows: QuerySet[Any]
    address_of: Callable[[Any], str]
    count: int = 0

    @cached_property
    def links(self) -> list[tuple[Any, str]]:
        """The first rows, each with its address."""
        return [(row, self.address_of(row)) for row in self.rows[:QUEUE_LENGTH]]


def _count_of(rows: QuerySet[Any]) -> Subquery:
    return Subquery(rows.order_by().values(all=Func("pk", function="COUNT")), IntegerField())


class ModerationSite(AdminSite):
    index_title = "Moderators’ to-do list"
    enable_nav_sidebar = False

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> Any:
        """Every page asks for it, and with no sidebar only the front page shows it."""
        return SimpleLazyObject(partial(super().get_app_list, request, app_label))

    def waiting_queues(self, moderator: Any, *, that_hold_up_players: bool = False) -> list[Queue]:
        """The queues that have rows. One query counts them all."""
        registered = filter(self.is_registered, apps.get_models())
        admins: list[Any] = list(map(self.get_model_admin, registered))  # each is a ModeratorsRead
        queues = [
            Queue(title, rows, each.address_in_queue)
            for each in admins
            if each.queues_hold_up_players or not that_hold_up_players
            for title, rows in each.queues(moderator).items()
        ]
        counts = get_user_model().objects.values_list(*(_count_of(it.rows) for it in queues))
        counted = zip(queues, counts.get(pk=moderator.pk), strict=True)
        return [replace(queue, count=count) for queue, count in counted if count]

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
