"""A war before it starts."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from typing import Any

from accounts.models import User
from board import blocking, jobs, newcomers
from board.fights import lifecycle, log, notifications
from board.fights.choice import Submission
from board.fights.sheets import check_owner, lock_all
from board.models import Fight, Post
from board.models.fights import PROPOSAL_LIFE
from board.records import MOST_FIGHTERS
from board.referee import Refusal, Slip, listed
from board.time import now
from jimothy.models import Belligerent, HouseRulesVersion, Nation, War
from jimothy.nations import ledger
from jimothy.regions import eligibility
from jimothy.rules import legality, moves
from jimothy.wars import fighting

UNBALANCED = "Jimothy is not balanced for three or more nations. Anyone may decline"


def declare(
    *,
    player: User,
    nation: Nation,
    enemies: Sequence[Nation],
    allies: Sequence[Nation] = (),
    free_for_all: bool = False,
    enemy_sides: Sequence[int] = (),
    first_to_strike: bool = False,
    stakes: str = "",
    text: str = "",
    as_a_request: bool = False,
    drops_stakes: bool = False,
) -> Post:
    """Declares a war, or accepts one if the only enemy has already declared on this nation.

    With `as_a_request`, even a member of the Association may decline. `drops_stakes` is for
    the rematch of a war that had stakes.
    """
    check_owner(player, nation)
    is_a_plain_duel = len(enemies) == 1 and not (allies or as_a_request)
    if is_a_plain_duel and (seat := _declared_on(nation, by=enemies[0])):
        if stakes or first_to_strike:
            raise Refusal(
                f"{enemies[0]} has already declared war on {nation}, so declaring back only "
                "accepts. Leave out your terms. You can propose stakes in that war's thread."
            )
        return accept(Submission(seat.fight_id, player, seat.pk, seat.fight.entry_count, text))
    sides = [(nation, 1), *((ally, 1) for ally in allies)]
    enemy_sides = enemy_sides or [2 + place * free_for_all for place in range(len(enemies))]
    sides += zip(enemies, enemy_sides, strict=True)
    terms: dict[str, Any] = {"first_to_strike": first_to_strike, "stakes": stakes, "text": text}
    with setting_up(player, sides, [nation], **terms) as war:
        war.compulsory &= not as_a_request
        asked = [each.player_id for each in war.belligerents]
        if not war.compulsory:
            blocking.check_may_ask(player, asked)
        newcomers.use_invitations(player, asked)
        declarer = Submission(war.pk, player, war.belligerents[0].pk, 0, text)
        slip = _declaration(war)
        if drops_stakes:
            slip = replace(slip, headline=f"{slip.headline}, with no stakes this time")
        return log.append(war, slip, by=declarer, affects=war.belligerents if drops_stakes else ())


@jobs.register("stat_block_changed")
def _announce_new_stat_block(nation: int, war: int) -> None:
    with log.changing(War, war) as current:
        for seat in current.belligerents if current.status == Fight.Status.PROPOSED else ():
            if seat.nation_id == nation:
                how = f"{seat.nation.stat_block}" + ", on advanced combat" * seat.nation.advanced
                slip = Slip(headline=f"Before the war starts, {seat.name} becomes {how}")
                others = [each for each in current.belligerents if each.player_id != seat.player_id]
                log.append(current, slip, affects=others)


@contextmanager
def setting_up(
    player: User,
    sides: list[tuple[Nation, int]],
    accepted: list[Nation],
    *,
    first_to_strike: bool = False,
    stakes: str = "",
    text: str = "",
) -> Iterator[War]:
    """A war's thread and seats, with nothing yet in its log."""
    war = War(game="jimothy", first_to_strike=first_to_strike, stakes=stakes)
    with log.creating(war, player=player, title=_title(sides), words=stakes + text):
        sides = _locked(sides)
        nations, rules = [nation for nation, _ in sides], HouseRulesVersion.in_force()
        eligibility.check(nations, rules)
        eligibility.check_sides(sides)
        war.compulsory = (
            len(accepted) == 1 and not first_to_strike and _is_compulsory(nations, rules)
        )
        for nation, side in sides:
            Belligerent.objects.create(
                fight=war,
                **Belligerent.describing(nation),
                side=side,
                accepted=nation in accepted,
                agrees_stakes=bool(stakes) and nation in accepted,
            )
        yield war


def accept(submission: Submission, *, stakes: bool | None = None) -> Post:
    """`stakes` agrees to them or refuses them; None leaves that for later."""
    with log.playing(War, submission) as war:
        seat = declared_seat(war, submission)
        if seat.accepted:
            raise Refusal(f"{seat.name} has already accepted.")
        if reason := why_no_acceptance(war, seat):
            raise Refusal(reason)
        had_stakes = bool(war.stakes)
        lines = [] if stakes is None or not war.stakes else answer_stakes(war, seat, agree=stakes)
        seat.accepted = True
        seat.save()
        headline = f"{seat.name} {'acknowledges' if war.compulsory else 'accepts'} the war"
        are_dropped = had_stakes and (not war.stakes or (war.compulsory and not war.stakes_agreed))
        if are_dropped:
            headline += ", but not its stakes, so there are none"
        if war.compulsory:
            ledger.lock_sheets(war)
            lines.append("The war has started, and the clock runs for the first attack")
            slip = Slip(headline=headline, lines=(*lines, *ledger.closing_choices(war)))
            post = fighting.start_with_a_clock(
                war, war.opening_now(started_at=now()), slip, submission
            )
        else:
            post = log.append(war, Slip(headline=headline, lines=tuple(lines)), by=submission)
        if are_dropped:
            notifications.affected(war, post, headline, [it.player_id for it in war.belligerents])
        return post


def why_no_acceptance(war: War, seat: Belligerent) -> str | None:
    """Acknowledging starts the war, so then both nations must be free to play."""
    concerned = war.belligerents if war.compulsory else [seat]
    return eligibility.why_no_war([each.nation for each in concerned], war.rules_version)


def back_out(submission: Submission) -> Post:
    """Decline or withdraw, at no cost."""
    with log.playing(War, submission) as war:
        seat = declared_seat(war, submission)
        if reason := why_bound(war, seat):
            raise Refusal(reason)
        verb = "withdraws" if seat.accepted else "declines"
        return lifecycle.call_off(war, f"{seat.name} {verb}", by=submission)


def why_bound(war: War, seat: Belligerent) -> str | None:
    if not war.compulsory or seat.accepted or why_barred(war):
        return None
    return "Both nations were in the Battle Association when this war was declared."


def why_barred(war: War) -> str | None:
    """A nation may have lost its right to play since the declaration."""
    return eligibility.why_no_war([each.nation for each in war.belligerents], war.rules_version)


def mark_seen(war: War, proof: str) -> None:
    """Start the forfeit clock of a compulsory declaration, unless it already runs."""
    if is_unseen(war):
        war.seen_at, war.seen_proof = now(), proof
        war.deadline = war.seen_at + war.rules_version.figures.turn_limit


def is_unseen(war: War) -> bool:
    is_pending = war.compulsory and war.status == Fight.Status.PROPOSED and war.seen_at is None
    return is_pending and not (war.is_overdue or war.thread.locked)


def declared_seat(war: War, submission: Submission) -> Belligerent:
    seat = submission.seat_among(war.belligerents)
    if war.status != Fight.Status.PROPOSED:
        raise Refusal("That can be done only before the war starts.")
    return seat


def check_stakes_open(war: War) -> None:
    if war.stakes_agreed:
        raise Refusal("Everyone has agreed to the stakes, so they bind and never change.")


def answer_stakes(war: War, seat: Belligerent, *, agree: bool) -> list[str]:
    """Returns the slip's lines. One refusal drops the stakes."""
    check_stakes_open(war)
    if not agree:
        war.stakes = ""
        return [f"{seat.name} refuses the stakes, so there are none"]
    seat.agrees_stakes = True
    seat.save()
    binding: list[str] = ["Everyone has agreed, so they now bind"] if war.stakes_agreed else []
    return [f"{seat.name} agrees to the stakes: “{war.stakes}”", *binding]


def _declared_on(nation: Nation, *, by: Nation) -> Belligerent | None:
    for war in eligibility.wars_between(nation, by).filter(status=Fight.Status.PROPOSED):
        declarer, defender, *others = war.belligerents
        if declarer.nation == by and not (others or defender.accepted):
            return defender
    return None


def _locked(sides: list[tuple[Nation, int]]) -> list[tuple[Nation, int]]:
    if len(sides) > MOST_FIGHTERS:
        raise Refusal(f"A war has at most {MOST_FIGHTERS} nations.")
    ids = [nation.pk for nation, _ in sides]
    nations = lock_all(Nation.objects, ids)
    return [(nations[nation.pk], side) for nation, side in sides]


def _is_compulsory(nations: list[Nation], rules: HouseRulesVersion) -> bool:
    if len(nations) != 2 or not all(nation.in_association for nation in nations):
        return False
    declarer, defender = nations
    if limit := rules.compulsory_war_limit:
        fighting_now = defender.seats.filter(fight__status__in=Fight.OPEN)
        if fighting_now.filter(fight__war__compulsory=True).count() >= limit:
            return False
    if rules.rematch_days:
        lately = now() - timedelta(days=rules.rematch_days)
        fought = eligibility.wars_between(declarer, defender).filter(status=Fight.Status.OVER)
        return not fought.filter(ended_at__gt=lately).exists()
    return True


def _title(sides: list[tuple[Nation, int]]) -> str:
    numbers = dict.fromkeys(side for _, side in sides)
    return log.title_from_sides([n.name for n, side in sides if side == each] for each in numbers)


def _declaration(war: War) -> Slip:
    declarer, *others = war.belligerents
    enemies = listed(each.name for each in others if each.side != declarer.side)
    lines = []
    if allies := [each.name for each in others if each.side == declarer.side]:
        lines.append(f"It calls on {listed(allies)} to fight beside it")
    if len(others) > 1:
        lines.append(UNBALANCED)
    if war.compulsory:
        lines.append("Both are in the Battle Association, so the war must be acknowledged")
    if war.first_to_strike:
        lines.append("Once all accept, the first to strike goes first")
    if war.stakes:
        lines.append(f"Proposed stakes: “{war.stakes}”")
    return Slip(headline=f"{declarer.name} declares war on {enemies}", lines=tuple(lines))


def lapse(war: War) -> str | None:
    """A member who saw a compulsory declaration and ignored it forfeits. Any other just lapses."""
    if war.seen_at is None:
        return f"The declaration lapsed after {PROPOSAL_LIFE.days} days"
    if why_barred(war):
        return "The declaration lapsed: a nation may no longer play"
    ignored = moves.Ignored(by=war.belligerents[1].name, at=now(), seen_at=war.seen_at)
    if legality.why_not(war.position(), ignored):  # the governor has lengthened the turn since
        war.deadline = war.seen_at + war.rules_version.figures.turn_limit
    else:
        lifecycle.play(war, ignored)
    return None
