from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import transaction

from accounts.models import User
from board import access, newcomers, permissions, site_cache
from board.fights.sheets import check_owner
from board.locks import advisory_lock
from board.models import Forum, Notification, Tournament
from board.notifications.notify import announce, notify
from board.referee import NotAllowed, Refusal, why_refused
from board.threads import members
from board.time import now
from board.tournaments import rounds
from board.tournaments.state import entrants_of, matchmaker_of

MOST_ENTRANTS = 64
MOST_OPEN = 10  # in each forum


def check_organises(player: User, forum: Forum) -> None:
    if forum.has_members:
        permissions.check_narrator(player, forum)
    elif not player.is_moderator:
        raise NotAllowed("An officer or the governor runs a tournament.")


def may_organise(player: access.Reader, forum: Forum) -> bool:
    return isinstance(player, User) and not why_refused(check_organises, player, forum)


@transaction.atomic
def create(*, player: User, forum: Forum, invited: Sequence[User] = (), **terms: Any) -> Tournament:
    check_organises(player, forum)
    permissions.check_game_is_on(forum.game)
    newcomers.use_invitations(player, [each.pk for each in invited])
    advisory_lock(f"tournaments in {forum.pk}")
    if forum.tournaments.filter(status__in=Tournament.OPEN).count() >= MOST_OPEN:
        raise Refusal(f"There are already {MOST_OPEN} tournaments open or under way here.")
    tournament = forum.tournaments.create(organiser=player, due_at=terms["starts_at"], **terms)
    tournament.invited.set(invited)
    words = f"“{tournament}” is open for entries."
    told = invited or (members.players(forum) if forum.has_members else ())
    notify(set(told) - {player}, Notification.Kind.NEWS, words, tournament, sender=player)
    announce(words, tournament)
    site_cache.expire()
    return tournament


@contextmanager
def _changing(tournament: Tournament) -> Iterator[Tournament]:
    """Lock the tournament, and make it due so that the scheduler checks it next."""
    with transaction.atomic():
        yield (current := rounds.locked(tournament))
        current.due_at = now()
        current.save()
        site_cache.expire()


@contextmanager
def _before_the_start(tournament: Tournament) -> Iterator[Tournament]:
    with _changing(tournament) as current:
        if current.status != Tournament.Status.ENTERING or current.starts_at <= now():
            raise Refusal("Entries have closed.")
        yield current


def change(
    *, player: User, tournament: Tournament, invited: Sequence[User] = (), **terms: Any
) -> None:
    """Change the terms, notify the entrants, and drop any who are no longer eligible."""
    with _before_the_start(tournament) as current:
        check_organises(player, current.forum)
        were_invited = set(current.invited.all())
        if were_invited == set(invited) and terms.items() <= vars(current).items():
            return
        admitted = [
            it for it in entrants_of(current) if it.sheet and not _why_ineligible(current, it.sheet)
        ]
        vars(current).update(terms)
        current.invited.set(invited)
        for each in admitted:
            if why := _why_ineligible(current, each.sheet):
                each.delete()
                words = f"The terms of “{current}” have changed, and {each} is out of it. {why}"
                notify([each.player], Notification.Kind.NEWS, words, current)
        told = set(User.objects.filter(entrants__tournament=current)) - {player}
        notify(told, Notification.Kind.NEWS, f"The terms of “{current}” have changed.", current)
        added = set(invited) - were_invited - told - {player}
        words = f"“{current}” is open for entries."
        notify(added, Notification.Kind.NEWS, words, current, sender=player)


def start_now(*, player: User, tournament: Tournament) -> None:
    with _before_the_start(tournament) as current:
        check_organises(player, current.forum)
        entrants = entrants_of(current)
        if len(entrants) - len(rounds.departed(current, entrants)) < 2:
            raise Refusal("It needs two entrants who can fight.")
        current.starts_at = now()
        rounds.start(current)


def call_off(*, player: User, tournament: Tournament) -> None:
    with _changing(tournament) as current:
        check_organises(player, current.forum)
        if not current.is_open:
            raise Refusal("It has already ended.")
        rounds.call_off(current, f"{player} has ended it")


def why_not_for(tournament: Tournament, sheet: Any) -> str | None:
    return _why_ineligible(tournament, sheet) or matchmaker_of(tournament).why_cannot_fight(sheet)


def _why_ineligible(tournament: Tournament, sheet: Any) -> str | None:
    """Return why the tournament's terms exclude the sheet, or None."""
    matchmaker = matchmaker_of(tournament)
    rank, label = getattr(sheet, matchmaker.rank_field), matchmaker.rank_label
    invited = set(tournament.invited.values_list("pk", flat=True))
    if invited and sheet.owner_id not in invited:
        return "It is only for the players who are invited."
    if rank < (tournament.lowest_rank or 0):
        return f"{sheet} is below {label} {tournament.lowest_rank}."
    if tournament.highest_rank is not None and rank > tournament.highest_rank:
        return f"{sheet} is above {label} {tournament.highest_rank}."
    return None


def enter(*, player: User, tournament: Tournament, sheet: Any) -> None:
    """A player has one entrant, so entering another replaces it."""
    with _before_the_start(tournament) as current:
        check_owner(player, sheet)
        permissions.check_member(player, current.forum)
        if why := why_not_for(current, sheet):
            raise Refusal(why)
        if current.entrants.exclude(player=player).count() >= MOST_ENTRANTS:
            raise Refusal(f"It is full, with {MOST_ENTRANTS} entrants.")
        current.entrants.update_or_create(defaults={"sheet_id": sheet.pk}, player=player)


def withdraw(*, player: User, tournament: Tournament) -> None:
    with _changing(tournament) as current:
        own = current.entrants.filter(player=player, is_out=False)
        if not (current.is_open and own.exists()):
            raise Refusal("You are not in it.")
        if current.status == Tournament.Status.ENTERING:
            own.delete()
        else:
            own.update(is_out=True)
