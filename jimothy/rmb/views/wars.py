"""The pages of an RMB war and its posts, for its players and the officers."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.models import User, signed_in
from board import access
from board.forms.confirmation import Question, ask_first
from board.forms.pages import attempt, button_press, form_page, go_to, posted
from board.referee import NotAllowed, Refusal
from jimothy.models import Region, RmbPost, RmbWar
from jimothy.rmb import (
    assign_posts,
    confirming,
    corrections,
    duplicates,
    following,
    line_ups,
    officer_queue,
    war_status,
)
from jimothy.rmb.forms import LineUpForm, SettlingForm
from jimothy.rmb.reader import answers
from jimothy.rmb.reader.read_post import likely
from jimothy.rmb.views import audit
from jimothy.rules.readings import Kind, Reading

POSTS_A_PAGE = 50


def _is_involved(player: User, rmb_war: RmbWar) -> bool:
    return player.is_moderator or player in (rmb_war.pasted_by, *officer_queue.parties(rmb_war))


def _gone(request: HttpRequest, words: str) -> HttpResponse:
    """Notifications, mail and pushes outlive the row that they link to."""
    messages.info(request, words)
    return redirect("jimothy:audit")


@login_required
def war(request: HttpRequest, pk: int) -> HttpResponse:
    if (rmb_war := RmbWar.objects.filter(pk=pk).first()) is None:
        return _gone(request, confirming.GONE)
    is_involved = _is_involved(player := signed_in(request), rmb_war)
    # The posts of an unconfirmed war have not been reviewed, so they are not public.
    if not (is_involved or (rmb_war.war and access.may_see(player, rmb_war.war.thread))):
        raise PermissionDenied("This is for the players of its nations, and the officers.")
    if "dismiss" in request.POST:
        return _dismiss(request, player, rmb_war)
    if request.method == "POST":
        return _answer(request, player, rmb_war)
    words = list(rmb_war.confirmations.select_related("player").order_by("pk"))
    voters = line_ups.voters(rmb_war.line_up)
    context: dict[str, Any] = {
        "rmb_war": rmb_war,
        "stamp": confirming.stamp(rmb_war),
        "may_rule": officer_queue.may_rule(player, rmb_war),
        "may_read_posts": is_involved,
        "words": words,
        "own_word": next((word for word in words if word.player == player), None),
        "voters": voters,
        "abstainers": sorted(set(voters) - {word.player for word in words}, key=str),
        "nations": _nations(rmb_war),
        "others_like": duplicates.others_like(rmb_war),
        "to_read": war_status.to_read(rmb_war),
    }
    posts = rmb_war.posts.select_related("rmb__region", "turn")
    if rmb_war.war:
        context["page"] = Paginator(posts.reverse(), POSTS_A_PAGE).get_page(request.GET.get("page"))
    else:
        checked = war_status.checked(rmb_war)
        taken_down = set(posts.filter(is_taken_down=True).values_list("pk", flat=True))
        context |= {"checked": checked, "turns": audit.turns(checked, taken_down)}
        context["queries"] = posts.filter(is_queued=True)
    return render(request, "jimothy/rmb/war.html", context)


def _nations(rmb_war: RmbWar) -> list[dict[str, object]]:
    known = line_ups.known(rmb_war.line_up)
    return [{"frozen": it, "here": known.get(each)} for each, it in rmb_war.line_up.items()]


def _dismiss(request: HttpRequest, player: User, rmb_war: RmbWar) -> HttpResponse:
    def facts() -> dict[str, object]:
        waiting = RmbWar.objects.filter(pk=rmb_war.pk).exists()
        return {str(rmb_war): "Waits to be confirmed" if waiting else "Dismissed"}

    def act() -> str:
        confirming.dismiss(player=player, rmb_war=rmb_war)
        return "admin:index" if player.is_moderator else "jimothy:audit"

    warning = "This cannot be undone, but the war can still be counted from a paste."
    question = Question(f"Dismiss “{rmb_war}”?", facts, "jimothy", warning, "It is dismissed.")
    try:
        return ask_first(request, question, act, back=rmb_war.get_absolute_url())
    except NotAllowed as refusal:
        raise PermissionDenied(str(refusal)) from refusal
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect(rmb_war)


def _answer(request: HttpRequest, player: User, rmb_war: RmbWar) -> HttpResponse:
    def act() -> Any:
        if "decline" in request.POST:
            confirming.decline(player=player, rmb_war=rmb_war)
            messages.success(request, "It is left to the officers.")
            return rmb_war
        if "no_move" in request.POST:
            read = request.POST["no_move"].split()
            corrections.confirm_no_move(moderator=player, rmb_war=rmb_war, seen=read)
            messages.success(request, "The forfeit is given.")
            return rmb_war
        seen = request.POST.get("seen", "")
        war = confirming.confirm(player=player, rmb_war=rmb_war, seen=seen)
        messages.success(request, "It is confirmed." if war else "You have confirmed it.")
        return war or rmb_war

    return go_to(request, act, otherwise=rmb_war)


@login_required
def line_up(request: HttpRequest, pk: int) -> HttpResponse:
    rmb_war, moderator = get_object_or_404(RmbWar, pk=pk, war=None), signed_in(request)
    if not officer_queue.may_rule(moderator, rmb_war):
        raise PermissionDenied("An officer with no part in the war corrects it.")
    is_sent = request.method == "POST"
    form = LineUpForm(request.POST) if is_sent else LineUpForm.showing(rmb_war.line_up)
    if is_sent and form.is_valid():
        with attempt(form):
            corrections.correct(moderator=moderator, rmb_war=rmb_war, line_up=form.line_up)
            return redirect(rmb_war)
    context = {"form": form, "title": rmb_war, "button": "Save"}
    return render(request, "jimothy/rmb/line_up.html", context)


@login_required
def post(request: HttpRequest, pk: int) -> HttpResponse:
    post, moderator = RmbPost.objects.filter(pk=pk).first(), signed_in(request)
    if post is None:
        return _gone(request, "That post belonged to no war that counts, and is no longer kept.")
    if not officer_queue.may_rule(moderator, post):
        raise PermissionDenied("An officer with no part in the war says what a post is.")

    def settle(reading: Reading | None) -> Any:
        if reading:
            corrections.settle(moderator=moderator, post=post, reading=reading)
        else:
            corrections.pass_over(moderator=moderator, post=post)
        post.refresh_from_db()
        messages.success(request, "That is settled.")
        return post.rmb_war or "admin:index"

    if "settle" in request.POST:
        return go_to(request, lambda: settle(answers.from_code(request.POST["settle"])), post)
    guesses = [post.reading] if post.kind == Kind.ATTACK else likely(post.text, post.nation)
    guess = next(iter(guesses), None)
    form = SettlingForm(posted(request), initial=vars(guess) if guess else {})
    return form_page(
        request,
        form,
        lambda _: settle(form.reading(guess.hp if guess else None)),
        "jimothy/rmb/post.html",
        post=post,
        options=_options(post),
        may_settle=not post.turn or corrections.may_be_undone(post),
    )


def _options(post: RmbPost) -> list[answers.Option]:
    if post.rmb_war is None:
        return answers.options_in_no_war(post.said, assign_posts.possible_enemies(post))
    if post.nation not in post.rmb_war.line_up:
        return []
    return answers.options(post.said, post.rmb_war.line_up)


@require_POST
@login_required
def follow(request: HttpRequest, slug: str) -> HttpResponse:
    region, is_on = get_object_or_404(Region, slug=slug), "stop" not in request.POST

    def act() -> str:
        following.follow(governor=signed_in(request), region=region, is_on=is_on)
        return f"The message board of {region} is {'now' if is_on else 'no longer'} followed."

    return button_press(request, act, then=region)
