"""A fight looked back on."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from board import games
from board.charts import line_chart
from board.forms import whole_number
from board.models import Match


@require_safe
@vary_on_headers("HX-Request")
def chart(request: HttpRequest, pk: int) -> HttpResponse:
    match = games.load(get_object_or_404(Match, pk=pk, opening__isnull=False))
    game = games.get(match.game)
    states: list[Any] = [game.opening_state(match), *match.moves().values_list("state", flat=True)]
    series: dict[str, dict[int, int]] = {}
    for turn, state in enumerate(states):
        for name, health in game.health(state).items():
            series.setdefault(name, {})[turn] = health
    context = {"match": match, "chart": line_chart(series, game.health_name, "move")}
    template = "board/_chart.html" if "HX-Request" in request.headers else "board/chart.html"
    return render(request, template, context)


@require_safe
def step(request: HttpRequest, pk: int) -> HttpResponse:
    """One move, beside the sheets as they stood after it."""
    match = games.load(get_object_or_404(Match, pk=pk, opening__isnull=False))
    game, steps = games.get(match.game), match.moves().count()
    step = min(whole_number(request.GET.get("move")), steps)
    entry = match.moves()[step - 1] if step else None
    # Only this copy is changed, for the panel to draw.
    match.state = entry.state if entry else game.opening_state(match)
    match.summary = f"After move {step} of {steps}" if step else "At the start"
    match.deadline = match.time_left = None
    context = {
        "match": match,
        "thread": match.thread,
        "panel": game.panel(match),
        "posts": [entry.post if entry else match.thread.posts.get(number=1)],
        "step": step,
        "steps": steps,
    }
    return render(request, "board/step.html", context)
