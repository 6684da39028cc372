"""The governor's pages."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from board.forms import idempotency
from board.models import Page
from board.threads import deleting


@require_safe
def page(request: HttpRequest, slug: str) -> HttpResponse:
    is_governor = getattr(request.user, "is_governor", False)
    pages = Page.objects.all() if is_governor else Page.objects.filter(Page.IS_WRITTEN)
    page = get_object_or_404(pages, slug=slug)
    if slug == Page.FRONT:
        return redirect(page)
    days = {
        "sign_in": settings.SESSION_COOKIE_AGE // (24 * 3600),
        "deleted": deleting.KEPT_FOR.days,
        "backups": settings.BACKUPS_KEPT_FOR.days if settings.BACKS_UP_DAILY else None,
        "forms": idempotency.KEPT_FOR.days,
    }
    return render(request, "board/site/page.html", {"page": page, "days": days})
