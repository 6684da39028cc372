from functools import partial
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from accounts.models import signed_in
from board import access
from board.forms.pages import form_page, posted
from board.models import Forum, HeldText, Post
from board.threads import holding, posting, unread
from board.threads.forms import PostForm, ThreadForm

THREADS_PER_PAGE = 30


@require_safe
def forum(request: HttpRequest, slug: str) -> HttpResponse:
    forum = access.get_or_404(request.user, Forum, slug=slug)
    paginator = Paginator(forum.threads.listed(), THREADS_PER_PAGE)
    paginator.count = forum.threads.shown().count()  # without joining each one's fight and writers
    page = paginator.get_page(request.GET.get("page"))
    context = {"forum": forum, "page": page, "threads": unread.mark(page, request.user)}
    return render(request, "board/threads/forum.html", context)


@login_required
def start_thread(request: HttpRequest, slug: str) -> HttpResponse:
    forum = access.get_or_404(request.user, Forum, slug=slug)
    initial = {"announce_for": 7 if "announce" in request.GET else 0}
    player = signed_in(request)

    def save(data: dict[str, Any]) -> Post | HeldText:
        start = partial(posting.start_thread, player=player, forum=forum, **data)
        return holding.or_hold(start, player, forum=forum, **data)

    return form_page(
        request,
        ThreadForm(posted(request), player=player, forum=forum, initial=initial),
        save,
        title=f"New thread in {forum}",
        button="Start the thread",
        readers=forum.readers,
        game=forum.game,
    )


@require_POST
def preview(request: HttpRequest) -> HttpResponse:
    return render(request, "forms/prose.html#preview", {"field": PostForm(request.POST)["text"]})
