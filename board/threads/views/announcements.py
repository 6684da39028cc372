from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils.timezone import localtime
from django.views.decorators.http import require_POST

from accounts.models import User, signed_in
from board import access
from board.forms.fields import whole_number
from board.forms.pages import button_press, form_page, posted
from board.models import Thread
from board.threads import announcements
from board.threads.forms import AnnouncementForm
from board.time import now

COOKIE, MOST_REMEMBERED = "dismissed", 20


def dismissed_in(request: HttpRequest) -> list[int]:
    ids = request.COOKIES.get(COOKIE, "").split(".")[:MOST_REMEMBERED]
    return [whole_number(each) for each in ids]


@require_POST
def dismiss(request: HttpRequest, pk: int) -> HttpResponse:
    thread, reader = access.get_or_404(request.user, Thread, pk=pk), request.user

    def act() -> str:
        if isinstance(reader, User):
            announcements.dismiss(player=reader, thread=thread)
        return f"Dismissed. You can still read it in {thread.forum}."

    response = button_press(request, act, "home")
    if not isinstance(reader, User):
        ids = ".".join(str(each) for each in (pk, *dismissed_in(request)) if each)
        response.set_cookie(COOKIE, ids, settings.SESSION_COOKIE_AGE, samesite="Lax")
    return response


@login_required
def announce(request: HttpRequest, pk: int) -> HttpResponse:
    thread, moderator = access.get_or_404(request.user, Thread, pk=pk), signed_in(request)
    if not moderator.is_moderator:
        raise PermissionDenied("Only an officer or the governor makes an announcement.")
    until = thread.announced_until
    is_on = until is not None and until > now()
    ends = f"{localtime(until):%d %b, %H:%M %Z}"
    return form_page(
        request,
        AnnouncementForm(posted(request), initial={"days": 0 if is_on else 7}),
        lambda data: announcements.announce(moderator=moderator, thread=thread, **data),
        then="home",
        title=thread.title,
        intro=f"It is announced until {ends}. “No” ends that for everyone." if is_on else "",
        button="Save",
    )
