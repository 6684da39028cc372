"""Names to suggest after an @."""

from django.contrib.auth.decorators import login_required
from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts import names
from accounts.models import User, members, signed_in
from board import access, blocking, personas
from board.forms.fields import query_text, whole_number
from board.models import Thread

MOST_SUGGESTED = 6


@never_cache
@require_safe
@login_required
def suggest(request: HttpRequest) -> HttpResponse:
    """The thread's writers come first. In a members-only forum, only members are suggested."""
    player = signed_in(request)
    typed = names.folded(query_text(request.GET.get("q"), 30))
    players = members().filter(folded_name__startswith=typed).exclude(blocked_by=player)
    players = players.exclude(pk=player.pk).order_by("folded_name")
    threads = Thread.objects.filter(pk=whole_number(request.GET.get("thread")))
    if thread := access.readable(player, threads).select_related("forum").first():
        posts = access.readable(player, thread.posts.filter(author=OuterRef("pk")))
        players = players.alias(has_posted=Exists(posts)).order_by("-has_posted", "folded_name")
        is_member = Q(pk__in=list(thread.forum.members_by_id))
        if thread.forum.members_only:
            players = players.filter(is_member)
        elif not typed:
            players = players.filter(is_member | Q(has_posted=True))
    elif not typed:
        players = players.none()
    # A name that a moderator has removed is still its player's folded name.
    found = players.values_list("username", flat=True)[:MOST_SUGGESTED]
    found_names = [it for it in found if names.folded(it).startswith(typed)]
    if thread and typed:
        found_names += _playing_as(typed, thread, player)
    return JsonResponse({"names": list(dict.fromkeys(found_names))[:MOST_SUGGESTED]})


def _playing_as(typed: str, thread: Thread, reader: User) -> list[str]:
    """The players of the nations and characters that have posted in the thread by such a name."""
    posts = access.readable(
        reader,
        thread.posts.filter(author__is_active=True).exclude(
            author__in=[reader.pk, *blocking.blocked_by(reader)]
        ),
    )
    used = personas.names_used_in(posts)
    return sorted(username for username, name in used if names.folded(name).startswith(typed))
