"""A thread's page. It takes its own posts, so that a refusal comes back with the text in place."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import FilteredRelation, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.decorators import method_decorator
from django.views import View
from django.views.decorators.cache import cache_control

from accounts.models import User
from board import access
from board.models import POSTS_PER_PAGE, Match, Post, Thread
from board.models.threads import post_url
from board.prepared import Blank, Prepared
from board.referee import NotAllowed, Refusal
from board.threads import page_cache, posting, quotations, reading, voices
from board.threads.forms import PostForm
from board.web.fields import whole_number


def _with_its_fight_and_marker() -> QuerySet[Thread]:
    """The fight comes as its game's own model too, which is a child of Match."""
    marker = FilteredRelation("markers", condition=Q(markers__player=Blank("reader")))
    games = [f"match__{each.name}" for each in Match._meta.related_objects if each.parent_link]
    related = ["forum", "marker", "match", *games]
    return (
        Thread.objects.filter(pk=Blank("pk"))
        .annotate(**{"marker": marker})
        .select_related(*related)
    )


THREAD = Prepared(_with_its_fight_and_marker)


def thread_or_404(request: HttpRequest, pk: int) -> Thread:
    for thread in THREAD(pk=pk, reader=request.user.pk or 0):
        if access.may_read(request.user, thread):
            return thread
    raise Http404


@method_decorator(cache_control(private=True, no_cache=True), "dispatch")
class ThreadPage(View):
    """`fights/views/thread.py` extends it with the sheets and the composer."""

    def get(self, request: HttpRequest, pk: int) -> HttpResponse:
        if after := whole_number(request.GET.get("after")):
            return redirect(post_url(pk, after + 1))  # a link to the open page itself loads nothing
        return self.page(pk)

    def post(self, request: HttpRequest, pk: int) -> HttpResponse:
        if "preview" in request.POST:
            return self.page(pk)
        self.load(pk)
        try:
            if not isinstance(request.user, User):
                raise NotAllowed("You are not signed in, so nothing was posted.")
            if not (form := PostForm(request.POST)).is_valid():
                raise Refusal("Nothing was posted.")
            return redirect(self.submit(request.user, form.cleaned_data["text"]))
        except Refusal as refusal:
            return self.page(pk, str(refusal), 403 if isinstance(refusal, NotAllowed) else 409)

    def load(self, pk: int) -> None:
        self.thread = thread_or_404(self.request, pk)

    def submit(self, player: User, text: str) -> Post | str:
        return posting.reply(
            player=player,
            thread_id=self.thread.pk,
            text=text,
            voice=self.request.POST.get("voice", ""),
        )

    def about_the_fight(self) -> dict[str, Any]:
        return {}

    def page(self, pk: int, refusal: str = "", status: int = 200) -> HttpResponse:
        self.load(pk)
        request, thread, context = self.request, self.thread, self.about_the_fight()
        page = Paginator(range(thread.post_count), POSTS_PER_PAGE).get_page(request.GET.get("page"))
        if isinstance(player := request.user, User):
            marker = thread.marker
            first, last = page.start_index(), page.end_index()
            context |= {
                "skipped": reading.mark_read(player, thread, last, marker, first=first),
                "following": marker and marker.following,
                "voices": voices.of_player(player).items(),
                "voice": request.POST.get("voice", marker.voice if marker else ""),
                "suspended": access.is_suspended(player),
            }
        initial = (
            {"text": _quotation(thread, request.GET["quote"])} if "quote" in request.GET else {}
        )
        in_character = context.get("in_character", False)
        context |= {
            "thread": thread,
            "polls": not access.is_public(thread),
            "page": page,
            "posts": page_cache.cached_posts(thread, page.number),
            "form": PostForm(request.POST or None, initial=initial, in_character=in_character),
            "refusal": refusal,
        }
        return render(request, "board/thread.html", context, status=status)


def _quotation(thread: Thread, number: str) -> str:
    post = thread.posts.filter(number=whole_number(number), hidden=False).exclude(text="").first()
    return quotations.quoting(post) if post else ""
