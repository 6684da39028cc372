"""A thread's page. It takes its own posts, so that a refusal comes back with the text in place."""

from functools import partial

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.models import User
from board import clock, drawing, games, inbox, markup, restrictions
from board.composer import Composer
from board.forms import PostForm, whole_number
from board.live.update import render_update
from board.models import POSTS_PER_PAGE, Match, Post, ReadMarker, Thread
from board.models.threads import post_url
from board.prepared import Blank, Prepared
from board.referee import NotAllowed, Refusal
from board.services import posts, reading

THREAD = Prepared(
    lambda: (
        Thread.objects.filter(pk=Blank("pk"))
        .select_related("forum")
        .annotate(game=F("match__game"))
    )
)
MARKER = Prepared(lambda: ReadMarker.objects.filter(player=Blank("player"), thread=Blank("thread")))


@cache_control(private=True, no_cache=True)
@require_http_methods(["GET", "HEAD", "POST"])
def thread(request: HttpRequest, pk: int) -> HttpResponse:
    if request.method != "POST" and (after := whole_number(request.GET.get("after"))):
        return redirect(post_url(pk, after + 1))  # a link to the open page itself loads nothing
    if request.method != "POST" or "preview" in request.POST:
        return _page(request, pk)
    try:
        return redirect(_post(request, pk))
    except Refusal as refusal:
        status = 403 if isinstance(refusal, NotAllowed) else 409
        return _page(request, pk, refusal=str(refusal), status=status)


@require_POST
def composer(request: HttpRequest, pk: int) -> HttpResponse:
    """The moves on offer and the preview, redrawn from what the form holds now."""
    composer = _composer(request, _current(pk)[1])
    if composer is None:
        return HttpResponse(status=204 if request.user.is_authenticated else 403)
    return render(request, "board/_composer.html#redrawn", {"composer": composer})


@never_cache
@require_safe
def updates(request: HttpRequest, pk: int) -> HttpResponse:
    """What the stream would send, for a page that has to poll."""
    thread, version = _current(pk)[0], whole_number(request.GET.get("since"))
    if version >= thread.version:
        return HttpResponse(status=204)
    return HttpResponse(render_update(thread, version))


@require_safe
def no_stream(request: HttpRequest, pk: int) -> HttpResponse:
    """Reached only where `serve` is not in front. 204 tells a browser to stop trying."""
    return HttpResponse(status=204)


@require_safe
def record(request: HttpRequest, pk: int) -> HttpResponse:
    _, match = _current(pk)
    record = games.get(match.game).record(match) if match else None
    if record is None:
        raise Http404
    return JsonResponse(record, json_dumps_params={"indent": 1, "ensure_ascii": False})


def _current(pk: int, request: HttpRequest | None = None) -> tuple[Thread, Match | None]:
    """The thread and its fight, with no deadline left standing that has passed."""
    thread = next(iter(THREAD(pk=pk)), None)
    if thread is None:
        raise Http404
    if (game := vars(thread)["game"]) is None:
        return thread, None
    match = games.load_in(thread, game)
    if match.is_overdue:
        clock.settle(match)
        if request:
            inbox.read_again(request)
        [thread] = THREAD(pk=pk)
        return thread, games.load_in(thread, game)
    return thread, match


def _composer(request: HttpRequest, match: Match | None) -> Composer | None:
    if match and isinstance(request.user, User):
        return Composer(match, request.user, request.POST)
    return None


def _panel(match: Match) -> str:
    """Drawn after the page's banners, since showing one can start a proposed fight's clock."""
    game = games.get(match.game)
    if match.status == Match.Status.PROPOSED:
        return game.panel(games.load(match))
    return drawing.panel(match.thread, lambda: game.panel(match))


def _post(request: HttpRequest, pk: int) -> Post | str:
    (_, match), form = _current(pk), PostForm(request.POST)
    if not isinstance(request.user, User):
        raise NotAllowed("You are not signed in, so nothing was posted.")
    if not form.is_valid():
        raise Refusal("Nothing was posted.")
    text = form.cleaned_data["text"]
    if "play" in request.POST and (composer := _composer(request, match)):
        then = composer.play(text)
        messages.success(request, composer.selected.done if composer.selected else "", "floating")
        return then
    return posts.reply(player=request.user, thread_id=pk, text=text)


def _quotation(thread: Thread, number: str) -> str:
    post = thread.posts.filter(number=whole_number(number), hidden=False).exclude(text="").first()
    if post is None:
        return ""
    speaker = markup.without_brackets(str(post.seat or post.author)).replace('"', "'")
    return f'[quote="{speaker}"]{post.text}[/quote]\n'


def _page(request: HttpRequest, pk: int, refusal: str = "", status: int = 200) -> HttpResponse:
    thread, match = _current(pk, request)
    page = Paginator(range(thread.post_count), POSTS_PER_PAGE).get_page(request.GET.get("page"))
    composer = _composer(request, match)
    in_character = bool(composer and composer.choices)
    marker, skipped = None, range(0)
    if isinstance(request.user, User):
        marker = next(iter(MARKER(player=request.user.pk, thread=pk)), None)
        first, last = page.start_index(), page.end_index()
        skipped = reading.mark_read(request.user, thread, last, marker, first=first)
    initial = {"text": _quotation(thread, request.GET["quote"])} if "quote" in request.GET else {}
    context = {
        "thread": thread,
        "following": marker and marker.following,
        "page": page,
        "skipped": skipped,
        "posts": drawing.posts(thread, page.number),
        "match": match,
        "panel": partial(_panel, match) if match else "",
        "composer": composer,
        "form": PostForm(request.POST or None, initial=initial, in_character=in_character),
        "refusal": refusal,
        "suspended": isinstance(request.user, User) and restrictions.is_suspended(request.user),
    }
    return render(request, "board/thread.html", context, status=status)
