from typing import Any

from django.conf import settings
from django.contrib.admin import AdminSite
from django.contrib.admin.apps import AdminConfig
from django.http import HttpRequest, HttpResponse


class ModerationSite(AdminSite):
    site_header = site_title = f"{settings.SITE_NAME} moderation"
    index_title = "Moderation"

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Django's own form would bypass allauth's rate limits."""
        from allauth.account.decorators import secure_admin_login  # it loads models

        response: HttpResponse = secure_admin_login(super().login)(request, extra_context)
        return response


class ModerationConfig(AdminConfig):
    default_site = "accounts.admin_site.ModerationSite"
