"""A thread's page. It takes its own posts, so that a refusal comes back with the text in place."""

from collections.abc import Collection
from functools import partial
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.decorators import method_decorator
from django.views import View
from django.views.decorators.cache import cache_control

from accounts.models import User
from board import access, permissions, personas
from board.forms.fields import whole_number
from board.forms.pages import check_readers
from board.models import POSTS_PER_PAGE, HeldText, Post, Thread
from board.models.threads import post_url
from board.referee import NotAllowed, Refusal, why_refused
from board.threads import holding, page_cache, posting, quotations, read_markers, whispers
from board.threads.forms import PostForm
from board.threads.views.lookups import with_marker_or_404

NARRATORS = 0  # in place of a player's id, among those whispered to


@method_decorator(cache_control(private=True, no_cache=True), "dispatch")
class ThreadPage(View):
    """`fights/views/thread.py` extends it with the sheets and the composer."""

    def get(self, request: HttpRequest, pk: int) -> HttpResponse:
        if after := whole_number(request.GET.get("after")):
            return redirect(post_url(pk, after + 1))  # a link to the open page itself loads nothing
        if "unread" in request.GET:
            thread = with_marker_or_404(request, pk)
            first = thread.marker.last_read + 1 if thread.marker else 1
            return redirect(thread.post_url(min(first, thread.post_count)))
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
            check_readers(request, self.thread.forum.readers)
            return redirect(self.submit(request.user, form.cleaned_data["text"]))
        except Refusal as refusal:
            return self.page(pk, str(refusal), 403 if isinstance(refusal, NotAllowed) else 409)

    def load(self, pk: int) -> None:
        self.thread = with_marker_or_404(self.request, pk)

    def submit(self, player: User, text: str) -> Post | str:
        persona = self.request.POST.get("persona", "")
        reply = partial(
            posting.reply,
            player=player,
            thread_id=self.thread.pk,
            text=text,
            persona=persona,
            whisper_to=_whispered_to(self.request),
        )
        post = holding.or_hold(reply, player, text, thread=self.thread, persona=persona)
        if isinstance(post, HeldText):
            return post.get_absolute_url()
        if post.is_whisper:  # the same people stay ticked, so that the next line is not public
            return self.thread.get_absolute_url() + post.composer_query("reply")
        return post

    def about_the_fight(self) -> dict[str, Any]:
        return {}

    def page(self, pk: int, refusal: str = "", status: int = 200) -> HttpResponse:
        self.load(pk)
        request, thread, context = self.request, self.thread, self.about_the_fight()
        page = Paginator(range(thread.post_count), POSTS_PER_PAGE).get_page(request.GET.get("page"))
        posts = page_cache.cached_posts(thread, page.number, request.user)
        if not posts and page.has_next() and request.method == "GET":  # they were all spam
            return redirect(f"{request.path}?page={page.next_page_number()}")
        answered = _answered(request, thread)
        is_quoted = answered and "quote" in request.GET and answered.prose
        initial = {"text": quotations.quote(answered)} if answered and is_quoted else {}
        in_character = context.get("in_character", False)
        if isinstance(player := request.user, User):
            marker, own = thread.marker, personas.offered_to(player, thread.forum)
            usual = next(iter(own), "") if in_character and thread.forum.has_members else ""
            first, last = page.start_index(), page.end_index()
            context |= {
                "skipped": read_markers.mark_read(player, thread, last, marker, first=first),
                "following": marker and marker.following,
                "personas": own.items(),
                "persona": request.POST.get("persona", (marker and marker.persona) or usual),
                "may_rename": permissions.is_started_by(player, thread),
                "suspended": permissions.is_suspended(player),
            }
            if thread.forum.has_members:
                context |= _for_a_member(request, player, thread, answered)
        context |= {
            "thread": thread,
            "readers": thread.forum.readers,
            "page": page,
            "posts": posts,
            "form": PostForm(request.POST or None, initial=initial, in_character=in_character),
            "refusal": refusal,
        }
        return render(request, "board/threads/thread.jinja", context, status=status, using="jinja2")


def _answered(request: HttpRequest, thread: Thread) -> Post | None:
    """The post whose Quote or Reply link led here."""
    if not (number := whole_number(request.GET.get("quote") or request.GET.get("reply"))):
        return None
    return access.readable(request.user, thread.posts.filter(number=number)).first()


def _whispered_to(request: HttpRequest) -> set[int] | None:
    ticked = request.POST.getlist("whisper")
    return {whole_number(each) for each in ticked} - {NARRATORS} if ticked else None


def _for_a_member(
    request: HttpRequest, player: User, thread: Thread, answered: Post | None
) -> dict[str, Any]:
    whispered_to: Collection[int | None] | None = _whispered_to(request)
    if answered and answered.is_whisper and not request.POST:
        whispered_to = whispers.audience(answered)
    # The narrators stay ticked, so that a whisper whose other recipients have left is still one.
    ticked = set() if whispered_to is None else {NARRATORS, *whispered_to}
    others = (it for it in thread.forum.members_by_id.values() if it.player_id != player.pk)
    names = {it.player_id: str(it) for it in others if not it.narrates_since}
    return {
        "barred": why_refused(permissions.check_may_post_in, player, thread),
        "recipients": [
            (pk, name, pk in ticked) for pk, name in ({NARRATORS: "The narrators"} | names).items()
        ],
        "is_whispering": bool(ticked),
        "shows_presence": player.pk in thread.forum.members_by_id and not thread.forum.is_ended,
    }
