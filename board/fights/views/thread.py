"""What a fight adds to its thread's page: the sheets, and the composer."""

from contextlib import nullcontext
from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from accounts.models import User
from board.fights import games, lifecycle, previews
from board.fights.composer import BaseComposer, Composer, TableComposer
from board.locks import unless_busy
from board.models import Match, Post, Thread
from board.notifications.devices import offer_push
from board.referee import Refusal
from board.threads.page_cache import cached_part
from board.threads.views.thread import ThreadPage, thread_or_404


class FightPage(ThreadPage):
    """Serves every thread, since only loading one shows whether it is a fight."""

    def load(self, pk: int) -> None:
        self.thread, self.match = up_to_date(self.request, pk)

    def submit(self, player: User, text: str) -> Post | str:
        composer = "play" in self.request.POST and _open(self.request, self.thread, self.match)
        if not composer:
            return super().submit(player, text)
        if "whisper" in self.request.POST:
            raise Refusal("A move cannot be whispered. Untick the whisper, or post with no move.")
        then = composer.play(text)
        done = composer.selected.done if composer.selected else ""
        messages.success(self.request, done, "floating")
        if not (self.match and self.match.practice):
            offer_push(self.request)
        return then

    def about_the_fight(self) -> dict[str, Any]:
        thread, match = self.thread, self.match
        if not (match or thread.forum.has_members):
            return {}
        composer = _open(self.request, thread, match)
        render_panel = partial(side_panel, thread, match)
        is_proposed = match and not match.opening  # it shows sheets, which change with no post
        panel = render_panel() if is_proposed else cached_part(thread, "panel", render_panel)
        is_for_anyone = not self.request.user.is_authenticated  # as a chat's request is
        return {
            "match": match,
            "panel": panel,
            "composer": composer,
            "preview": is_for_anyone and match and previews.preview(match),
            "in_character": bool(panel and composer and composer.choices),
        }


@require_POST
def composer(request: HttpRequest, pk: int) -> HttpResponse:
    """The moves on offer and the preview, for what the form holds now."""
    composer = _open(request, *up_to_date(request, pk))
    if composer is None:
        return HttpResponse(status=204 if request.user.is_authenticated else 403)
    context = {"composer": composer, "readers": composer.thread.forum.readers}
    return render(request, "board/fights/_composer.html#refreshed", context)


def side_panel(thread: Thread, match: Match | None) -> str:
    if match:
        return games.of(match).pages.panel(match)
    return games.get(thread.forum.game).campaigns.panel(thread) if thread.forum.has_members else ""


def up_to_date(request: HttpRequest, pk: int) -> tuple[Thread, Match | None]:
    """The thread and its fight, after settling a deadline that has passed."""
    thread = thread_or_404(request, pk)
    match = _fight_in(thread)
    if match and lifecycle.needs_settling(match):
        with nullcontext() if request.method == "POST" else unless_busy():
            lifecycle.settle_if_overdue(match)
        thread = thread_or_404(request, pk)
        match = _fight_in(thread)
    return thread, match


def _fight_in(thread: Thread) -> Match | None:
    if not hasattr(thread, "match"):
        return None
    model = games.of(thread.match).model
    match: Match = thread.match if model is Match else getattr(thread.match, model._meta.model_name)
    match.thread = thread
    return match


def _open(request: HttpRequest, thread: Thread, match: Match | None) -> BaseComposer | None:
    """The game may call another site on a new turn and at the move, but not at each keystroke."""
    if not isinstance(player := request.user, User):
        return None
    if match is None:
        return TableComposer(thread, player, request.POST) if thread.forum.has_members else None
    moving, seen = "play" in request.POST, str(match.entry_count)
    is_new_turn = "look_up" in request.POST or request.POST.get("seen", seen) != seen
    if not match.thread.locked and (moving or is_new_turn):
        for seat in games.of(match).rules.seats(match):
            if seat.player_id == player.pk:
                games.of(match).orders.look_up(match, seat.name, moving=moving)
    return Composer(match, player, request.POST)
