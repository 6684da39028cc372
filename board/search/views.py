from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from board import access, personas, rate_limits
from board.forms.fields import query_text, whole_number
from board.forms.too_often import refused_if_too_often
from board.models import Forum, Member, Thread
from board.search import index
from board.search.excerpts import marked
from board.search.query import LONGEST_QUERY, find_posts, phrases_in

RESULTS_PER_PAGE = 20
DEEPEST_PAGE = 50


@require_safe
@refused_if_too_often
def find(request: HttpRequest) -> HttpResponse:
    query, author = (query_text(request.GET.get(name), LONGEST_QUERY) for name in ("q", "by"))
    page = min(max(whole_number(request.GET.get("page")), 1), DEEPEST_PAGE)
    within = _scope(request)
    if query or author:
        rate_limits.use(rate_limits.SEARCHES, rate_limits.asker(request))
    skip, count = (page - 1) * RESULTS_PER_PAGE, RESULTS_PER_PAGE + 1
    found = find_posts(query, request.user, skip=skip, count=count, author=author, within=within)
    phrases, talking = phrases_in(query), personas.by_key(post.persona for post in found)
    offered = Q(has_members=False) | Q(pk=within.pk if isinstance(within, Forum) else 0)
    offered |= Q(pk__in=Member.objects.filter(player=request.user.pk or 0).values("forum"))
    context = {
        "query": query,
        "author": author,
        "within": within,
        "in_thread": isinstance(within, Thread),
        "forums": access.readable(request.user, Forum.objects.filter(offered)),
        "results": [
            {
                "post": post,
                "persona": talking.get(post.persona) or post.seat,
                "title": marked(post.thread.title, phrases),
                "text": marked(index.excerpt(post), phrases),
            }
            for post in found[:RESULTS_PER_PAGE]
        ],
        "next_page": len(found) > RESULTS_PER_PAGE and page < DEEPEST_PAGE and page + 1,
    }
    return render(request, "board/search/search.html", context)


def _scope(request: HttpRequest) -> Forum | Thread | None:
    kind, _, number = request.GET.get("in", "").partition("-")
    if kind == "thread":
        return access.get_or_404(request.user, Thread, pk=whole_number(number))
    if kind == "forum":
        return access.get_or_404(request.user, Forum, pk=whole_number(number))
    return None
