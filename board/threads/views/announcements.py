from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from accounts.models import User
from board import access
from board.models import Thread
from board.threads import announcements
from board.web.fields import whole_number
from board.web.form_pages import button_press

COOKIE, MOST_REMEMBERED = "dismissed", 20


def dismissed_in(request: HttpRequest) -> list[int]:
    return [
        whole_number(each) for each in request.COOKIES.get(COOKIE, "").split(".")[:MOST_REMEMBERED]
    ]


@require_POST
def dismiss(request: HttpRequest, pk: int) -> HttpResponse:
    thread, reader = access.get_or_404(request.user, Thread, pk=pk), request.user

    def act() -> str:
        if isinstance(reader, User) and "for_everyone" in request.POST:
            announcements.end(moderator=reader, thread=thread)
            return f"The announcement is over. Its thread stays in {thread.forum}."
        if isinstance(reader, User):
            announcements.dismiss(player=reader, thread=thread)
        return f"Dismissed. You can still read it in {thread.forum}."

    response = button_press(request, act, "home")
    if not isinstance(reader, User):
        ids = ".".join(str(each) for each in (pk, *dismissed_in(request)) if each)
        response.set_cookie(COOKIE, ids, settings.SESSION_COOKIE_AGE, samesite="Lax")
    return response
