"""Imports stat blocks, rosters and wars that began outside this site."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import cache
from operator import attrgetter

from accounts import site_settings
from accounts.models import User
from accounts.services import nobody
from board import permissions, roles
from board.fights.sheets import locked
from board.models import Post
from board.moderation import rulings
from board.moderation.record_changes import created, recorded
from board.notifications.notify import ask_moderators
from board.referee import Refusal, Slip, counted
from board.time import now
from jimothy.importing.rosters import Roster, Row
from jimothy.models import HouseRulesVersion, LevelChange, Nation, StatBlockImport
from jimothy.nations import ledger
from jimothy.nations import services as nations
from jimothy.nationstates import names
from jimothy.regions import services as regions
from jimothy.rules.forecast import is_harmless
from jimothy.rules.stat_block import StatBlock, fault, levels_away
from jimothy.rules.state import turn_order
from jimothy.wars import fighting, proposing


def why_no_import(nation: Nation, imports: list[StatBlockImport] | None = None) -> str | None:
    """A request that is waiting or was refused can be sent again, even after later wars."""
    statuses = {each.status for each in (nation.imports.all() if imports is None else imports)}
    if statuses and StatBlockImport.Status.APPROVED not in statuses:
        return None
    if nation.ledger.exclude(levels=0, hp=0, war=None).exists():
        return f"{nation} already has a record here. Ask a moderator to correct its level."
    return None


def ask_to_import(
    *,
    player: User,
    nation: Nation,
    source: str,
    block: StatBlock,
    association: bool,
    advanced: bool,
) -> None:
    """A new request replaces one that is still waiting."""
    with nations.owned(player, nation) as nation:
        if reason := why_no_import(nation) or fault(block, advanced=advanced):
            raise Refusal(reason)
        nation.imports.filter(status=StatBlockImport.Status.ASKED).delete()
        asked = nation.imports.create(
            source=source, association=association, advanced=advanced, **asdict(block)
        )
        ask_moderators(f"Look at the old stat block of {nation}", asked, player)


def judge_import(
    *, moderator: User, asked: StatBlockImport, approve: bool, reason: str = rulings.NO_REASON
) -> None:
    """Levels won or lost while the request waited are added to the imported stat block."""
    with recorded(asked.nation), locked(asked.nation) as nation:
        status = StatBlockImport.Status.APPROVED if approve else StatBlockImport.Status.REFUSED
        summary = f"The old stat block of {nation} is {status}: {asked.stat_block}"
        rulings.issue_on_sheet(
            moderator, nation, summary, reason, aspect="import", since=asked.asked_at
        )
        waiting = nation.imports.filter(pk=asked.pk, status=StatBlockImport.Status.ASKED)
        if not waiting.update(status=status):
            raise Refusal(f"That import of {nation} is not waiting for approval.")
        if approve:
            block = levels_away(asked.stat_block, nation.level - StatBlock().level)
            nation.advanced = asked.advanced
            nation.joined_association |= asked.association
            ledger.write_line(nation, block, f"Moved in, approved by {moderator}")


def split(roster: Roster) -> tuple[list[Row], list[Row]]:
    """The rows for nations that are new, and those for nations that are already here."""
    ids = [names.to_id(row.name) for row in roster.rows]
    here = set(Nation.objects.filter(slug__in=ids).values_list("slug", flat=True))
    rows = list(zip(roster.rows, ids, strict=True))
    return [row for row, it in rows if it not in here], [row for row, it in rows if it in here]


def harmless(rows: list[Row]) -> list[str]:
    """The names of those that would deal no damage, which suggests a wrong column or unit."""
    rules = HouseRulesVersion.in_force().figures
    return [
        row.name
        for row in rows
        if row.defense_forces is not None
        and is_harmless(row.defense_forces, row.block.modifier, row.advanced, rules)
    ]


def import_roster(*, governor: User, roster: Roster) -> None:
    """Imports every new nation or none. Those that are already here stay as they are."""
    roles.check_governor(governor, "imports a roster")
    permissions.check_game_is_on("jimothy")
    if roster.faults:
        raise Refusal(" ".join(roster.faults))
    home, unclaimed = regions.require_home(), nobody()
    # These are built before the lock is taken.
    unsaved = {row.number: _unsaved_nation(row, unclaimed) for row in roster.rows}
    region_of = cache(lambda name: regions.region_called(name) if name else home)
    with recorded():
        if not (rows := split(roster)[0]):
            raise Refusal("Every one of those nations is already here.")
        for row in rows:
            unsaved[row.number][0].region_id = region_of(row.region).pk
        for nation in Nation.objects.bulk_create(unsaved[row.number][0] for row in rows):
            created(nation, aspect="roster")
        LevelChange.objects.bulk_create(unsaved[row.number][1] for row in rows)
        site_settings.change(step_done="roster")
        summary = f"A roster of {counted(len(rows), 'nation')} moves in"
        reason = "They bring the levels that they earned elsewhere."
        rulings.issue(
            moderator=governor, summary=summary, reason=reason, about=home, aspect="roster"
        )


def _unsaved_nation(row: Row, owner: User) -> tuple[Nation, LevelChange]:
    nation = Nation(
        slug=names.to_id(row.name),
        name=row.name,
        owner_id=owner.pk,
        region_confirmed=True,
        is_from_roster=True,
        claim_token=nations.new_claim_token(),
        joined_association=row.association,
        advanced=row.advanced,
        defense_forces=row.defense_forces,
        wins=row.wins,
        losses=row.losses,
        earlier_wins=row.wins,
        earlier_losses=row.losses,
        **asdict(row.block),
    )
    reason = "Moved in with the governor's roster"
    return nation, ledger.line_between(StatBlock(), row.block, nation=nation, reason=reason)


def open_war_under_way(
    *,
    moderator: User,
    sides: list[tuple[Nation, int]],
    hp: Mapping[Nation, int],
    charge: Mapping[Nation, int],
    turn: Nation,
    reason: str,
) -> Post:
    """The war starts immediately, with a full turn's time for the nation on turn."""
    both = sorted((nation for nation, _ in sides), key=attrgetter("pk"))
    with recorded(*both), proposing.setting_up(moderator, sides, accepted=both) as war:
        created(war)
        rulings.issue_in(war.thread, moderator, "A war begun elsewhere continues here", reason)
        frozen = []
        for each in war.belligerents:
            if not 0 < hp[each.nation] <= each.nation.max_hp:
                raise Refusal(f"{each.name} must have from 1 to {each.nation.max_hp} HP.")
            frozen.append(replace(each.frozen, hp=hp[each.nation], charge=charge[each.nation]))
        opening = replace(war.opening_now(started_at=now()), nations=turn_order(frozen, turn.name))
        lines = tuple(f"{each.name} has {each.hp} of {each.max_hp} HP" for each in frozen)
        return fighting.start_with_a_clock(
            war, opening, Slip(headline=f"It is the turn of {turn}", lines=lines)
        )
