"""Views of a fight's history: its chart, steps, record and story."""

import json
from functools import partial
from itertools import chain

from django.core.exceptions import PermissionDenied
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from board import access, site_cache
from board.charts import line_chart, sample
from board.fights import games, previews
from board.fights.views.thread import up_to_date
from board.forms.fields import whole_number
from board.images.serving import PICTURES_KEPT_FOR
from board.models import Fight, Post
from board.threads import rendering
from board.threads.page_cache import cached_part


@require_safe
@vary_on_headers("HX-Request")
def chart(request: HttpRequest, pk: int) -> HttpResponse:
    fight = games.load(access.get_or_404(request.user, Fight, pk=pk, opening__isnull=False))
    figure = cached_part(fight.thread, "chart", partial(_health_over_time, fight))
    if "HX-Request" in request.headers:
        return HttpResponse(figure)
    return render(request, "board/fights/chart.html", {"fight": fight, "figure": figure})


@require_safe
@cache_control(public=True, max_age=PICTURES_KEPT_FOR)
def avatars_png(request: HttpRequest, pk: int) -> HttpResponse:
    """The image for a link preview. It is served for public fights only."""
    fight = games.load(access.get_or_404(None, Fight, pk=pk))
    game = games.of(fight)
    version = fight.thread.version, fight.thread.cache_version
    png = site_cache.cached(
        ("avatars", pk), lambda: previews.avatars_png(game.avatar, game.rules.seats(fight)), version
    )
    return HttpResponse(png, "image/png")


def _health_over_time(fight: Fight) -> str:
    """A state is costly to read, so a long fight is drawn from a sample of them."""
    game, ids = games.of(fight), list(fight.moves().values_list("pk", flat=True))
    turns = {ids[turn - 1]: turn for turn in sample(len(ids))}
    entries = fight.entries.filter(pk__in=turns).only("fight", "state", "format")
    states = ((turns[each.pk], fight.state_after(each)) for each in entries.order_by("number"))
    hidden = game.pages.hidden_from(fight, None)  # one chart is shown to every reader
    series: dict[str, dict[int, int]] = {}
    for turn, state in chain([(0, game.rules.opening_state(fight))], states):
        for name, health in game.pages.health(state).items():
            if name not in hidden:
                series.setdefault(name, {})[turn] = health
    chart = line_chart(series, game.health_name, "move")
    return render_to_string("board/_chart.html", {"chart": chart})


@require_safe
def step(request: HttpRequest, pk: int) -> HttpResponse:
    """One move, beside the sheets as they stood after it."""
    fight = games.load(access.get_or_404(request.user, Fight, pk=pk, opening__isnull=False))
    moves = fight.moves().values_list("pk", flat=True)
    ids = cached_part(fight.thread, "moves", lambda: " ".join(map(str, moves))).split()
    game, steps = games.of(fight), len(ids)
    step = min(whole_number(request.GET.get("move")), steps)
    entry = fight.entries.get(pk=ids[step - 1]) if step else None
    # Only this copy is changed, for the panel to show.
    fight.set_state(fight.state_after(entry) if entry else game.rules.opening_state(fight))
    fight.summary = f"After move {step} of {steps}" if step else "At the start"
    fight.deadline = fight.time_left = None
    context = {
        "fight": fight,
        "thread": fight.thread,
        "panel": game.pages.panel(fight),
        "posts": [entry.post if entry else fight.thread.posts.get(number=1)],
        "step": step,
        "steps": steps,
    }
    return render(request, "board/fights/step.html", context)


@require_safe
def record(request: HttpRequest, pk: int) -> HttpResponse:
    _, fight = up_to_date(request, pk)
    if fight and games.of(fight).pages.hidden_from(fight, request.user):
        raise PermissionDenied("The record has numbers that the narrator has not revealed yet.")
    if fight is None:
        raise Http404

    def as_text() -> str:
        if (record := games.of(fight).pages.record(fight)) is None:
            raise Http404
        return json.dumps(record, cls=DjangoJSONEncoder, indent=1, ensure_ascii=False)

    text = cached_part(fight.thread, "record", as_text) if fight.opening else as_text()
    return HttpResponse(text, "application/json")


@require_safe
def story(request: HttpRequest, pk: int) -> HttpResponse:
    """The whole fight on one page, with only the fighters' own prose and the moves that stand."""
    fight = access.get_or_404(request.user, Fight, pk=pk, opening__isnull=False)

    def render_posts() -> str:
        posts = fight.thread.posts.for_display().filter(undone=False, is_whisper=False)
        is_aside = Q(persona="") | ~Q(author__in=fight.seats.values("player"))
        posts = posts.exclude(kind=Post.Kind.RULING).exclude(is_aside, kind=Post.Kind.TALK)
        kept = (post for post in posts if _is_story(post, games.of(fight)))
        return rendering.render_posts(kept, "board/fights/_story_post.jinja")

    context = {
        "fight": fight,
        "seats": fight.seats.filter(accepted=True).select_related("player"),
        "avatar": games.of(fight).avatar,
        "told": cached_part(fight.thread, "story", render_posts),
    }
    return render(request, "board/fights/story.html", context)


def _is_story(post: Post, game: games.Game) -> bool:
    """Whether the post has prose, or a move that changes more than the deadline."""
    entry = getattr(post, "entry", None)
    is_outcome = bool(entry and entry.move and entry.move.get("type") not in game.rules.clock_moves)
    return is_outcome or bool(post.prose)
