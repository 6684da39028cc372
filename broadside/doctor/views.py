"""The health check for machines, and the governor's page of checks and backups."""

from datetime import UTC, datetime
from typing import Any

from allauth.account.models import EmailAddress
from allauth.core import ratelimit
from django import forms
from django.conf import settings
from django.contrib import admin
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import User, governors, signed_in
from board import roles
from board.fights import outages
from board.forms.pages import posted
from board.models import Notification
from board.notifications.notify import notify
from board.time import now
from broadside.backups import automatic
from broadside.doctor import address, machine, services
from broadside.doctor.findings import Finding

SECONDS_KEPT = 300


class ChecksForm(forms.Form):
    mail_to = forms.EmailField(label="Send the test mail to", required=False)


class PasswordForm(forms.Form):
    password = forms.CharField(
        label="Your password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(posted(request))
        self.request = request

    def clean_password(self) -> None:
        if not ratelimit.consume(self.request, action="reauthenticate", user=self.request.user):
            raise forms.ValidationError("That was tried too often. Wait a minute.")
        if not signed_in(self.request).check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("That is not your password.")


@never_cache
@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    if seen := address.what_arrived(request):
        return JsonResponse(seen)
    if outages.can_take_a_move():
        return HttpResponse("ok\n", "text/plain")
    return HttpResponse("The database takes no writes.\n", "text/plain", status=503)


def _recent(request: HttpRequest, key: str) -> dict[str, Any]:
    """What a form left in the session for the page that it leads to."""
    left: dict[str, Any] = request.session.get(key, {})
    return left if 0 <= now().timestamp() - left.get("at", 0) < SECONDS_KEPT else {}


def page(request: HttpRequest) -> HttpResponse:
    """Opening it calls nothing. Its button runs the checks that do."""
    own = EmailAddress.objects.filter(user=_governor(request)).values_list("email", flat=True)
    form = ChecksForm(posted(request), initial={"mail_to": own.first()})
    if form.is_valid():
        database, mail_to = machine.database(reads_it_all=True), form.cleaned_data["mail_to"]
        found = [*address.check(), database, *machine.check(), *services.check(mail_to)]
        request.session["checks"] = {"at": now().timestamp(), "findings": found}
        return redirect("health")
    if checked := _recent(request, "checks"):
        findings = [Finding(*each) for each in checked["findings"]]
    else:
        findings = [machine.database(reads_it_all=False), *machine.check()]
    context = {
        "title": "Health and backups",
        "form": form,
        "checked_at": checked and datetime.fromtimestamp(checked["at"], UTC),
        "findings": sorted(findings, key=lambda each: not each.advice),
        "backups": automatic.every(),
        "kept_for": settings.BACKS_UP_DAILY and settings.BACKUPS_KEPT_FOR.days,
    }
    return render(request, "admin/health.html", admin.site.each_context(request) | context)


@never_cache
@login_required
def download(request: HttpRequest, name: str) -> HttpResponseBase:
    """The file holds every secret, so the governors are told, in case it was not one of them."""
    governor, form = (
        _governor(request),
        PasswordForm(request),
    )
    if (backup := next((it for it in automatic.every() if it.path.name == name), None)) is None:
        raise Http404
    if form.is_valid():
        told, words = governors(), "A governor has unlocked a backup"
        notify(told, Notification.Kind.NEWS, words, reverse("health"))
        request.session["unlocked"] = {"at": now().timestamp(), "name": name}
        return redirect(request.path)
    is_unlocked = _recent(request, "unlocked").get("name") == name
    if is_unlocked and "file" in request.GET:
        return FileResponse(backup.path.open("rb"), as_attachment=True)
    context = {"form": form, "backup": backup, "has_password": governor.has_usable_password()}
    return render(request, "admin/download_backup.html", context | {"is_unlocked": is_unlocked})


def _governor(request: HttpRequest) -> User:
    return roles.signed_in_governor(request, "looks after the installation")
