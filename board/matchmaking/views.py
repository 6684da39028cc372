"""Finding an opponent, and an open challenge's page."""

from typing import Any, NamedTuple

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from accounts import services
from accounts.models import User, signed_in
from board.embeds.frames import Preview
from board.fights import games
from board.forms.fields import whole_number
from board.forms.pages import button_press, go_to
from board.images import default_avatars
from board.matchmaking import challenges, matchmakers, opponents
from board.matchmaking.matchmakers import Advice, Matchmaker, Opponent
from board.models import Challenge, Seat
from board.referee import Refusal

MOST_OWN = 10
SENT = "Sent. You will be told of the answer. Until then, “More moves” can take it back."


class Option(NamedTuple):
    """Whether one of the reader's sheets can take an open challenge."""

    sheet: Any
    opponent: Opponent
    advice: Advice | None
    why_not: str | None
    fight: int | None  # the ID of an open fight between the two sheets

    @property
    def may_take(self) -> bool:
        return not (self.why_not or self.fight or (self.advice and self.advice.is_blocking))


def _picked(request: HttpRequest, own: list[Any]) -> Any:
    """The sheet named by `as`, else the one that fought in `after`, else the newest."""
    named = request.POST.get("as") or request.GET.get("as")
    found = next((each for each in own if each.pk == whole_number(named)), None)
    if found is None and request.POST.get("as"):
        raise Refusal("That is no longer yours to fight with.")
    if found is None and (fight := whole_number(request.GET.get("after"))):
        seats = Seat.objects.filter(fight=fight, player=own[0].owner_id)
        names = set(seats.values_list("name", flat=True))
        found = next((each for each in own if each.name in names), None)
    return found or own[0]


def _own(player: User, matchmaker: Matchmaker[Any]) -> list[Any]:
    own = list(matchmaker.sheets().select_related(None).filter(owner=player).order_by("-pk"))
    for sheet in own:
        sheet.owner = player
    return own


@login_required
def find(request: HttpRequest, game: str) -> HttpResponse:
    if (matchmaker := matchmakers.every().get(game)) is None:
        raise Http404
    player = signed_in(request)
    if not (own := _own(player, matchmaker)):
        messages.info(request, f"{matchmaker.founding_label} first. Then you can find an opponent.")
        return redirect(reverse(matchmaker.founding_route, query={"next": request.path}))
    if request.method == "POST":
        return _act(request, player, matchmaker, own)
    sheet = _picked(request, own)
    context = {"game": game, "avatar": games.get(game).avatar, "own": own, "sheet": sheet}
    context["advice"] = advice = matchmaker.advice(sheet)
    if not (advice and advice.is_blocking):
        context |= _offers(matchmaker, sheet)
    return render(request, "board/matchmaking/opponents.html", context)


def _offers(matchmaker: Matchmaker[Any], sheet: Any) -> dict[str, Any]:
    """The suggested opponents. Close ones with an open challenge are listed separately."""
    waiting = [it for it, _ in challenges.waiting(matchmaker.slug, sheet.owner)]
    waiting = [it for it in waiting if it.player_id != sheet.owner_id]
    enemies = matchmaker.enemies(sheet) if waiting else {}
    current = matchmaker.model._default_manager.in_bulk(
        {it.sheet_id for it in waiting} - {*enemies}
    )
    others = [(it, current[it.sheet_id]) for it in waiting if it.sheet_id in current]
    sheets = [*(theirs for _, theirs in others), *opponents.nearest(matchmaker, sheet)]
    rated = matchmaker.forecast_against(sheet, sheets)
    close = [(it, how) for (it, _), how in zip(others, rated, strict=False) if how.is_close]
    offered = {how.sheet for _, how in close}
    found = [it for it in opponents.best(rated[len(others) :]) if it.sheet not in offered]
    return {
        "has_close": bool(close) or any(each.is_close for each in found),
        "challengers": sorted(close, key=lambda pair: pair[1].distance),
        "opponents_found": found,
        "challenge": challenges.still_open()
        .filter(game=matchmaker.slug, sheet_id=sheet.pk)
        .first(),
    }


def _act(
    request: HttpRequest, player: User, matchmaker: Matchmaker[Any], own: list[Any]
) -> HttpResponse:
    def set_listing() -> str:
        services.set_preferences(player=player, is_listed=request.POST["listed"] == "on")
        return f"You are {'now' if request.POST['listed'] == 'on' else 'no longer'} listed."

    def start() -> Any:
        sheet = _picked(request, own)
        if "challenge" not in request.POST:
            close_only = "close_only" in request.POST
            return challenges.post(
                player=player, matchmaker=matchmaker, sheet=sheet, close_only=close_only
            )
        other = matchmaker.sheets().filter(pk=whole_number(request.POST["challenge"])).first()
        if other is None:
            raise Refusal("That opponent no longer plays.")
        if fight := matchmaker.enemies(sheet).get(other.pk):
            messages.info(request, f"{sheet} and {other} already have this fight to finish.")
            return reverse("thread", args=[fight])
        declared = matchmaker.challenge(player, sheet, other)
        messages.success(request, SENT, "floating")
        return declared

    if "listed" in request.POST:
        return button_press(request, set_listing, request.get_full_path())
    return go_to(request, start, otherwise=request.get_full_path())


def challenge(request: HttpRequest, pk: int) -> HttpResponse:
    challenge = get_object_or_404(Challenge.objects.select_related("player"), pk=pk)
    matchmaker, player = matchmakers.every()[challenge.game], request.user
    own = _own(player, matchmaker) if isinstance(player, User) else []
    if request.method == "POST":
        return _answer(request, challenge, own)
    theirs = challenges.sheet_of(challenge)
    avatar, closed = games.get(challenge.game).avatar, challenges.why_closed(challenge)
    context = {"challenge": challenge, "game": challenge.game, "avatar": avatar, "theirs": theirs}
    context |= {"closed": closed, "matchmaker": matchmaker, "own": own}
    if challenge.fight_id:
        seats = Seat.objects.filter(fight=challenge.fight_id, player=player.pk)
        context["is_fighting"] = seats.exists()
    if theirs and not closed:
        whom = "a close opponent" if challenge.close_only else "all comers"
        context["preview"] = Preview(
            path=challenge.get_absolute_url(),
            title=f"{theirs} challenges {whom}",
            description=f"The first to take it gets a {challenge.game.title()} fight.",
            image=default_avatars.for_previews(avatar, theirs),
        )
        if player.pk != challenge.player_id:
            context["closed"] = matchmaker.why_cannot_fight(theirs)
            options = [_option(matchmaker, challenge, it, theirs) for it in own[:MOST_OWN]]
            options.sort(key=lambda it: (not it.may_take, it.opponent.distance))
            context["options"] = options
    return render(request, "board/matchmaking/challenge.html", context)


def _option(matchmaker: Matchmaker[Any], challenge: Challenge, own: Any, theirs: Any) -> Option:
    [opponent], advice = matchmaker.forecast_against(own, [theirs]), matchmaker.advice(own)
    why_not = challenges.why_not_for(challenge, opponent)
    return Option(own, opponent, advice, why_not, matchmaker.enemies(own).get(theirs.pk))


def _answer(request: HttpRequest, challenge: Challenge, own: list[Any]) -> HttpResponse:
    if not isinstance(player := request.user, User):
        return redirect_to_login(request.path)

    finding = reverse("opponents", args=[challenge.game])

    def withdraw() -> str:
        challenges.withdraw(player=player, challenge=challenge)
        messages.success(request, "Your challenge is withdrawn.")
        return f"{finding}?as={challenge.sheet_id}"

    def take() -> Any:
        if not own:
            raise Refusal("You have nobody to fight with yet.")
        return challenges.take(player=player, challenge=challenge, sheet=_picked(request, own))

    if "withdraw" in request.POST:
        return go_to(request, withdraw, otherwise=challenge)
    return go_to(request, take, otherwise=finding if own else challenge)
