"""What a fight adds to its thread's page: the sheets, and the composer."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any, cast

from django.contrib import messages
from django.core.cache import caches
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from accounts.models import User
from board.fights import games, lifecycle, previews
from board.fights.composer import BaseComposer, CampaignComposer, Composer
from board.locks import unless_busy
from board.models import Fight, Post, Thread
from board.notifications.devices import offer_push
from board.notifications.pings import offer_pings
from board.referee import Refusal
from board.threads.page_cache import cached_part
from board.threads.views.lookups import thread_or_404, with_marker_or_404
from board.threads.views.thread import ThreadPage


class FightPage(ThreadPage):
    """Serves every thread, since only loading one shows whether it is a fight."""

    def load(self, pk: int) -> None:
        self.thread, self.fight = up_to_date(self.request, pk, with_marker_or_404)

    def submit(self, player: User, text: str) -> Post | str:
        composer = "play" in self.request.POST and _open(self.request, self.thread, self.fight)
        if not composer:
            return super().submit(player, text)
        if "whisper" in self.request.POST:
            raise Refusal("A move cannot be whispered. Untick the whisper, or post without a move.")
        then = composer.play(text)
        done = composer.selected.done if composer.selected else ""
        messages.success(self.request, done, "floating")
        if not (self.fight and self.fight.practice):
            offer_push(self.request)
            offer_pings(self.request)
        return then

    def about_the_fight(self) -> dict[str, Any]:
        thread, fight = self.thread, self.fight
        if not (fight or thread.forum.has_members):
            return {}
        composer = _open(self.request, thread, fight)
        panel = side_panel(thread, fight)
        is_for_anyone = not self.request.user.is_authenticated  # as a chat's request is
        return {
            "fight": fight,
            "panel": panel,
            "composer": composer,
            "preview": is_for_anyone and fight and previews.preview(fight),
            "in_character": bool(panel and composer and composer.choices),
        }


@require_POST
def composer(request: HttpRequest, pk: int) -> HttpResponse:
    """The moves on offer and the preview, for what the form holds now."""
    composer = _open(request, *up_to_date(request, pk, with_marker_or_404))
    if composer is None:
        return HttpResponse(status=204 if request.user.is_authenticated else 403)
    context = {"composer": composer, "readers": composer.thread.forum.readers}
    return render(request, "board/fights/_composer_update.html", context)


def side_panel(thread: Thread, fight: Fight | None) -> str:
    if fight:
        render_panel = partial(games.of(fight).pages.panel, fight)
    elif thread.forum.has_members:
        render_panel = partial(games.get(thread.forum.game).campaigns.panel, thread)
    else:
        return ""
    is_proposed = fight and not fight.opening  # it shows sheets, which change with no post
    return render_panel() if is_proposed else cached_part(thread, "panel", render_panel)


def up_to_date(
    request: HttpRequest, pk: int, load: Callable[[HttpRequest, int], Thread] = thread_or_404
) -> tuple[Thread, Fight | None]:
    """The thread and its fight, after settling a deadline that has passed."""
    thread = load(request, pk)
    fight = _fight_in(thread)
    if fight and lifecycle.needs_settling(fight):
        with nullcontext() if request.method == "POST" else unless_busy():
            lifecycle.settle_if_overdue(fight)
        thread = load(request, pk)
        fight = _fight_in(thread)
    return thread, fight


def _fight_in(thread: Thread) -> Fight | None:
    """As its game's own model. It is cached, since `log` raises a version with every change."""
    if not thread.fight_game:
        return None
    game = games.get(thread.fight_game)

    def load() -> Fight:
        fight: Fight = game.model._default_manager.get(pk=thread.pk)
        game.pages.preload(fight)
        return fight

    key = f"fight:{thread.pk}:{thread.version}:{thread.cache_version}"
    thread.fight = fight = cast(Fight, caches["template_fragments"].get_or_set(key, load, 60))
    return fight


def _open(request: HttpRequest, thread: Thread, fight: Fight | None) -> BaseComposer | None:
    """The game may call another site on a new turn and at the move, but not at each keystroke."""
    if not isinstance(player := request.user, User):
        return None
    if fight is None:
        return CampaignComposer(thread, player, request.POST) if thread.forum.has_members else None
    moving, seen = "play" in request.POST, str(fight.entry_count)
    is_new_turn = "look_up" in request.POST or request.POST.get("seen", seen) != seen
    if not fight.thread.locked and (moving or is_new_turn):
        for seat in games.of(fight).rules.seats(fight):
            if seat.player_id == player.pk:
                games.of(fight).orders.look_up(fight, seat.name, moving=moving)
    return Composer(fight, player, request.POST)
