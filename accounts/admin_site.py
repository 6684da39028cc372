from importlib.metadata import version
from typing import Any

from django.apps import apps
from django.contrib.admin import AdminSite
from django.contrib.admin.apps import AdminConfig
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

QUEUE_LENGTH = 15


class ModerationSite(AdminSite):
    index_title = "Moderators’ to-do list"
    enable_nav_sidebar = False

    def index(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        queues = []
        for model in filter(self.is_registered, apps.get_models()):
            model_admin: Any = self.get_model_admin(model)  # a subclass of ModeratorsRead
            for title, rows in model_admin.queues(request.user).items():
                if count := rows.count():
                    links = [
                        (row, model_admin.address_in_queue(row)) for row in rows[:QUEUE_LENGTH]
                    ]
                    queues.append({"title": title, "count": count, "rows": links})
        return super().index(request, {"queues": queues, "version": version("broadside")})

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Uses allauth's sign-in page, because Django's form would bypass its rate limits."""
        from allauth.account.decorators import secure_admin_login  # noqa: PLC0415 (loads models)

        response: HttpResponse = secure_admin_login(super().login)(request, extra_context)
        return response


class ModerationConfig(AdminConfig):
    default_site = "accounts.admin_site.ModerationSite"
