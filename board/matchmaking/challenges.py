"""Posting, taking, withdrawing and expiring open challenges."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from board import access, blocking, jobs, permissions, site_cache
from board.fights.sheets import check_owner, locked
from board.locks import advisory_lock
from board.matchmaking import matchmakers
from board.matchmaking.matchmakers import Matchmaker, Opponent, Terms
from board.models import Challenge, Fight, Notification
from board.models.challenges import CHALLENGE_LIFE
from board.notifications.notify import notify
from board.referee import NotAllowed, Refusal, Slip
from board.time import now

MOST_LISTED = 12
MOST_EACH = 3


def still_open() -> QuerySet[Challenge]:
    return Challenge.objects.filter(status=Challenge.Status.OPEN, lapses_at__gt=now())


def waiting(game: str, reader: access.Reader) -> list[tuple[Challenge, Any]]:
    """The newest open challenges with their sheets, except sheets that cannot fight now.

    The sheets are cached, and are good only for their names.
    """

    def newest() -> list[tuple[Challenge, Any]]:
        enough = 2 * MOST_LISTED  # a reader may have blocked some
        found = with_sheets(game, still_open().filter(game=game).reverse()[:enough])
        able = matchmakers.every()[game].able_to_fight([sheet for _, sheet in found])
        return [(it, sheet) for it, sheet in found if sheet in able]

    offered = site_cache.cached(("challenges", game), newest)
    avoided = blocking.either_way(reader) if offered and isinstance(reader, User) else ()
    shown = [pair for pair in offered if pair[0].player_id not in avoided]
    return [(it, sheet) for it, sheet in shown if it.lapses_at > now()][:MOST_LISTED]


def with_sheets(game: str, challenges: Iterable[Challenge]) -> list[tuple[Challenge, Any]]:
    """Pairs each challenge with its sheet, unless that is gone or has lost its player."""
    if not (challenges := list(challenges)):
        return []
    sheets = matchmakers.every()[game].sheets().in_bulk(each.sheet_id for each in challenges)
    found = ((each, sheets.get(each.sheet_id)) for each in challenges)
    return [(it, s) for it, s in found if s and s.owner_id == it.player_id and s.owner.is_active]


def sheet_of(challenge: Challenge) -> Any:
    return next((sheet for _, sheet in with_sheets(challenge.game, [challenge])), None)


def post(*, player: User, matchmaker: Matchmaker[Any], sheet: Any, close_only: bool) -> Challenge:
    """Posting a second challenge for the same sheet renews the first."""
    with locked(sheet) as current:
        check_owner(player, current)
        permissions.check_game_is_on(matchmaker.slug)
        if why := matchmaker.why_cannot_fight(current):
            raise Refusal(why)
        advisory_lock(f"challenges of {player.pk}")
        its_own = {"game": matchmaker.slug, "sheet_id": sheet.pk}
        if still_open().filter(player=player).exclude(**its_own).count() >= MOST_EACH:
            raise Refusal(f"A player has at most {MOST_EACH} open challenges.")
        terms = {"player": player, "close_only": close_only, "lapses_at": now() + CHALLENGE_LIFE}
        return Challenge.objects.update_or_create(terms, **its_own, status=Challenge.Status.OPEN)[0]


def why_closed(challenge: Challenge) -> str | None:
    if challenge.status == Challenge.Status.TAKEN:
        return "Somebody else has taken this challenge."
    if challenge.status == Challenge.Status.WITHDRAWN or not sheet_of(challenge):
        return "This challenge has been withdrawn."
    return None if challenge.lapses_at > now() else "This challenge has lapsed."


def why_not_for(challenge: Challenge, opponent: Opponent) -> str | None:
    if challenge.close_only and not opponent.is_close:
        return "It is only for a close opponent."
    return None


@transaction.atomic
def take(*, player: User, challenge: Challenge, sheet: Any) -> Fight:
    """Locks the challenge, so that only one of two simultaneous takers succeeds."""
    challenge = Challenge.objects.select_for_update().get(pk=challenge.pk)
    matchmaker = matchmakers.every()[challenge.game]
    check_owner(player, sheet)
    if challenge.fight and challenge.fight.thread.author_id == player.pk:
        return challenge.fight
    if why := why_closed(challenge):
        raise Refusal(why)
    if player.pk == challenge.player_id:
        raise Refusal("That challenge is your own.")
    blocking.check_may_ask(player, [challenge.player_id])
    theirs = sheet_of(challenge)
    both = matchmaker.model._default_manager.filter(pk__in=[sheet.pk, theirs.pk])
    list(both.select_for_update(no_key=True).order_by("pk"))  # they may be taking ours at once
    [opponent] = matchmaker.forecast_against(sheet, [theirs])
    if why := permissions.why_no_fight(player) or why_not_for(challenge, opponent):
        raise Refusal(why)
    if theirs.pk in matchmaker.enemies(sheet):
        raise Refusal(f"{sheet} and {theirs} already have a fight to finish.")
    headline = f"{sheet} takes up the open challenge of {theirs}"
    challenge.fight = matchmaker.pair(player, sheet, theirs, Terms(opening=Slip(headline=headline)))
    challenge.status = Challenge.Status.TAKEN
    challenge.save()
    site_cache.expire()
    notify([challenge.player], Notification.Kind.TURN, f"{headline}.", challenge.fight.thread)
    return challenge.fight


def withdraw(*, player: User, challenge: Challenge) -> None:
    if player.pk != challenge.player_id:
        raise NotAllowed("That challenge is not yours.")
    _mark_withdrawn(challenge)
    challenge.refresh_from_db()
    if challenge.fight_id:
        raise Refusal("It is too late to withdraw: your challenge has been taken.")


def withdraw_for(game: str, sheet_ids: Iterable[int], why: str) -> None:
    for challenge in still_open().filter(game=game, sheet_id__in=sheet_ids):
        _mark_withdrawn(challenge)
        words = f"Your open challenge is withdrawn. {why}"
        notify([challenge.player], Notification.Kind.NEWS, words, challenge.get_absolute_url())


@transaction.atomic
def _mark_withdrawn(challenge: Challenge) -> None:
    still_open().filter(pk=challenge.pk).update(status=Challenge.Status.WITHDRAWN)
    site_cache.expire()


@jobs.register("reopen_challenge")
def _reopen_if_never_fought(fight_id: int) -> None:
    """Skips a challenge whose poster called the fight off or has posted another since."""
    fight = Fight.objects.get(pk=fight_id)
    last_entry = fight.entries.filter(number=fight.entry_count).exclude(player=None)
    for it in Challenge.objects.filter(fight=fight).exclude(player__in=last_entry.values("player")):
        if not Challenge.objects.filter(game=it.game, sheet_id=it.sheet_id, status="open"):
            it.status, it.fight, it.lapses_at = Challenge.Status.OPEN, None, now() + CHALLENGE_LIFE
            it.save()
            site_cache.expire()
            words = f"“{fight}” never began, so your challenge is open again."
            notify([it.player], Notification.Kind.NEWS, words, it.get_absolute_url())


def due_to_lapse() -> QuerySet[Challenge]:
    return Challenge.objects.filter(status=Challenge.Status.OPEN, lapses_at__lte=now())


@transaction.atomic
def lapse(challenge: Challenge) -> None:
    if due_to_lapse().filter(pk=challenge.pk).update(status=Challenge.Status.LAPSED):
        words = "Nobody took your open challenge, and it has lapsed."
        notify([challenge.player], Notification.Kind.NEWS, words, challenge.get_absolute_url())
