"""Rulings on nations, and the rulings on wars that only Jimothy has."""

from decimal import Decimal

from accounts.models import User
from board.fights import log
from board.fights.clock import later_by
from board.fights.sheets import locked
from board.models import Fight, Punishment
from board.moderation import player_rulings, rulings
from board.moderation.fight_rulings import extending, ruling_on
from board.moderation.record_changes import recorded
from board.moderation.redaction import redact
from board.referee import Refusal, counted
from jimothy.models import Belligerent, LevelPenalty, Nation, War
from jimothy.nations import ledger, penalties
from jimothy.nations import services as nations
from jimothy.rules.damage import written
from jimothy.rules.stat_block import StatBlock, fault
from jimothy.wars import deadlines, proposing, stakes


def correct_level(*, moderator: User, nation: Nation, block: StatBlock, reason: str) -> None:
    """Wars that have started keep the stat block that they started with."""
    with recorded(nation), locked(nation) as nation:
        if problem := fault(block):
            raise Refusal(problem)
        last_war = nation.ledger.filter(war__isnull=False).first()
        rulings.issue_on_sheet(
            moderator,
            nation,
            f"{nation} is corrected to {block}",
            reason,
            since=last_war.at if last_war else None,
        )
        ledger.write_line(nation, block, f"Corrected by {moderator}: “{reason}”")
        nation.open_choice = None


def penalise(*, moderator: User, nation: Nation, levels: int, days: int, reason: str) -> None:
    """The levels come back when the penalty ends or is lifted."""
    with locked(nation) as nation:
        if levels > nation.level:
            raise Refusal(f"{nation} has only {counted(nation.level, 'level')} to lose.")
        penalty = LevelPenalty(
            player=nation.owner,
            kind=Punishment.Kind.LEVELS,
            game="jimothy",
            detail=f"{nation} loses {counted(levels, 'level')}",
            nation=nation,
            levels=levels,
        )
        player_rulings.punish(moderator=moderator, punishment=penalty, days=days, reason=reason)
        penalties.take(penalty, nation, f"Level penalty: “{reason}”")


def transfer(*, moderator: User, nation: Nation, to: User, reason: str) -> None:
    with recorded(nation):
        nation = Nation.objects.get(pk=nation.pk)
        if nation.owner == to:
            raise Refusal(f"{nation} already belongs to {to}.")
        summary = f"{nation} passes from {nation.owner} to {to}"
        rulings.issue_on_sheet(moderator, nation, summary, reason, aspect="owner", parties=[to])
        nations.transfer(nation, to, f"Transferred to {to} by {moderator}")


def clear_dispatch(*, moderator: User, nation: Nation, reason: str) -> None:
    fields = ("full_name", "lore", "uploaded_flag", "fetched_flag")
    redact.remove_fields(moderator, nation, fields, reason)


def record_seen(*, moderator: User, fight: Fight, reason: str) -> None:
    with ruling_on(fight, moderator, "The defender has seen the declaration", reason) as war:
        if not proposing.is_unseen(war):
            raise Refusal("This war has no unseen compulsory declaration.")
        proposing.mark_seen(war, reason[:500])


def extend_with_limit(
    *, moderator: User, fight: Fight, hours: int, limit: Decimal, reason: str
) -> None:
    proviso = f". After the old deadline, Defense Forces count no higher than {written(limit)}"
    with extending(fight, moderator, hours, reason, proviso) as war:
        deadlines.extend_with_limit(war, later_by(war, hours), limit)


def mark_honoured(*, moderator: User, debtor: Belligerent, reason: str) -> None:
    with log.changing(War, debtor.fight_id) as war, recorded(debtor):
        summary = stakes.mark_honoured(war, debtor.name, moderator).headline
        rulings.issue_in(war.thread, moderator, summary, reason, about=debtor)
