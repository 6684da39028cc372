"""The nations in an RMB war, which may or may not exist on this site."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from accounts.models import User
from accounts.services import nobody
from board.models import Removal
from jimothy.models import Nation, Region
from jimothy.nations import ledger
from jimothy.nations.services import new_claim_token
from jimothy.nationstates import names
from jimothy.rules import state as rules
from jimothy.rules.readings import LineUp
from jimothy.rules.stat_block import StatBlock


def known(ids: Iterable[str]) -> dict[str, Nation]:
    """Maps NationStates IDs to nations here, including any whose name a moderator removed."""
    nations, ids = Nation.objects.select_related("owner", "region"), list(ids)
    found = nations.in_bulk(ids, field_name="slug")
    for each in set(ids) - set(found):
        removal = Removal.of_name(each, source="nation.name")
        if nation := removal and nations.filter(pk=removal.row_id or 0).first():
            found[each] = nation
    return found


def as_they_stand(
    sides: dict[str, int], typed: dict[str, str] | None = None, at: datetime | None = None
) -> LineUp:
    """The nations' stat blocks now, or `at` an earlier time. `sides` and `typed` are by ID."""
    nations, line_up = known(sides), {}
    for each, side in sides.items():
        name = (typed or {}).get(each) or names.from_id(each)
        line_up[each] = frozen = (nations.get(each) or Nation(name=name)).frozen(side)
        if at and each in nations:
            then = ledger.stat_block_at(nations[each], at)
            advanced = frozen.advanced and then.level >= rules.ADVANCED_COMBAT_LEVEL
            line_up[each] = with_block(frozen, then, advanced)
    return line_up


def with_block(nation: rules.Nation, block: StatBlock, advanced: bool) -> rules.Nation:
    return replace(nation, advanced=advanced, **vars(block))


def owners(line_up: LineUp) -> list[User | None]:
    """One for each nation: its player, or None if nobody plays it here."""
    found = {each: it.owner for each, it in known(line_up).items() if it.owner.is_active}
    return [found.get(each) for each in line_up]


def players(line_up: LineUp) -> list[User]:
    return _distinct(owners(line_up))


def voters(line_up: LineUp) -> list[User]:
    """The players who can confirm the war together. Empty if any nation has no player."""
    found = owners(line_up)
    return _distinct(found) if all(found) else []


def _distinct(found: Iterable[User | None]) -> list[User]:
    return list(dict.fromkeys(filter(None, found)))


def move_in(nation_id: str, frozen: rules.Nation, region: Region) -> Nation:
    """Creates an unclaimed nation with a claim link, as a roster import does."""
    Removal.check_name(frozen.name)
    nation = Nation.objects.create(
        slug=nation_id,
        name=frozen.name,
        owner=nobody(),
        region=region,
        region_confirmed=True,
        is_from_roster=True,
        claim_token=new_claim_token(),
        advanced=frozen.advanced,
    )
    block = StatBlock(frozen.level, frozen.max_hp, frozen.modifier)
    ledger.write_line(nation, block, "Moved in with a war from the message board")
    nation.save()
    return nation
