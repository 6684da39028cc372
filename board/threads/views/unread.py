"""One page of all that a member has not read in a campaign, in the order that it was posted."""

from functools import reduce
from itertools import groupby
from operator import attrgetter, or_

from django.contrib.auth.decorators import login_required
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from accounts.models import User, signed_in
from board import access, blocking
from board.forms.fields import whole_number
from board.models import Forum, Post, Thread
from board.threads import read_markers, unread, whispers

POSTS_SHOWN = 40
MOST_THREADS = 100


@require_safe
@login_required
@cache_control(private=True, no_cache=True)
def whats_new(request: HttpRequest, slug: str) -> HttpResponse:
    """Showing the posts marks them as read, so the address says where each thread starts.

    A reload or Back then shows the same posts.
    """
    player = signed_in(request)
    forum = access.get_or_404(player, Forum, slug=slug, has_members=True)
    if "from" not in request.GET and (found := unread.in_threads(player, "forum_id", [forum.pk])):
        firsts = (f"{pk}.{found[pk].first}" for pk in sorted(found)[:MOST_THREADS])
        return redirect(f"{request.path}?from={'-'.join(firsts)}")
    pairs = (each.partition(".") for each in request.GET.get("from", "").split("-")[:MOST_THREADS])
    posts = _posts_from(player, forum, {whole_number(pk): whole_number(n) for pk, _, n in pairs})
    news = list(player.notifications.filter(forum=forum, thread=None, is_read=False))
    read_markers.mark_notifications_read(player, Q(pk__in=[each.pk for each in news]))
    _mark_read(player, posts)
    context = {
        "forum": unread.mark_forums([forum], player)[0],
        "news": news,
        "runs": [(thread, list(run)) for thread, run in groupby(posts, attrgetter("thread"))],
    }
    return render(request, "board/threads/unread.html", context)


def _posts_from(player: User, forum: Forum, firsts: dict[int, int]) -> list[Post]:
    threads = access.readable(player, forum.threads.select_related("fight")).in_bulk(firsts)
    ranges = (Q(thread=pk, number__gte=firsts[pk]) for pk in threads)
    wanted = Post.objects.filter(reduce(or_, ranges, Q(pk__in=[])))
    posts = list(wanted.for_display().order_by("pk")[:POSTS_SHOWN])
    for post in posts:
        post.thread = threads[post.thread_id]
    whispers.mark_readable(player, posts)
    blocking.mark_folded(player, posts)
    return posts


def _mark_read(player: User, posts: list[Post]) -> None:
    numbers: dict[Thread, list[int]] = {}
    for post in posts:
        numbers.setdefault(post.thread, []).append(post.number)
    markers = {it.thread_id: it for it in player.markers.filter(thread__in=numbers)}
    for thread, shown in numbers.items():
        read_markers.mark_read(player, thread, shown[-1], markers.get(thread.pk))
