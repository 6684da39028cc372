"""Names to suggest after an @."""

from django.contrib.auth.decorators import login_required
from django.db.models import Case, Q, QuerySet, When
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts import names
from accounts.models import User, members, signed_in
from board import access, blocking, personas
from board.forms.fields import query_text, whole_number
from board.models import Post, Thread

MOST_SUGGESTED = 6
LATEST_POSTS = 200  # only these are read, since it runs at each keystroke


@never_cache
@require_safe
@login_required
def suggest(request: HttpRequest) -> HttpResponse:
    """The thread's latest writers come first. A members-only forum suggests only its members."""
    player = signed_in(request)
    typed = names.folded(query_text(request.GET.get("q"), 30))
    players = members().filter(folded_name__startswith=typed).exclude(blocked_by=player)
    players = players.exclude(pk=player.pk).order_by("folded_name")
    threads = Thread.objects.filter(pk=whole_number(request.GET.get("thread")))
    if thread := access.readable(player, threads).select_related("forum").first():
        latest = thread.posts.filter(number__gt=thread.post_count - LATEST_POSTS)
        posts = access.readable(player, latest)
        has_posted = Q(pk__in=posts.values("author"))
        players = players.order_by(Case(When(has_posted, then=0), default=1), "folded_name")
        is_member = Q(pk__in=list(thread.forum.members_by_id))
        if thread.forum.members_only:
            players = players.filter(is_member)
        elif not typed:
            players = players.filter(is_member | has_posted)
    elif not typed:
        players = players.none()
    # A name that a moderator has removed is still its player's folded name.
    found = players.values_list("username", flat=True)[:MOST_SUGGESTED]
    found_names = [it for it in found if names.folded(it).startswith(typed)]
    if thread and typed:
        found_names += _playing_as(typed, posts, player)
    return JsonResponse({"names": list(dict.fromkeys(found_names))[:MOST_SUGGESTED]})


def _playing_as(typed: str, posts: QuerySet[Post], reader: User) -> list[str]:
    """The players who wrote any of the posts as a nation or a character with such a name."""
    others = posts.exclude(author__in=[reader.pk, *blocking.blocked_by(reader)])
    used = personas.names_used_in(others.filter(author__is_active=True))
    return sorted(username for username, name in used if names.folded(name).startswith(typed))
