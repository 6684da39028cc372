"""How a mirrored war differs from one that is fought here. `game.py` calls these."""

from collections.abc import Iterator

from accounts.models import User
from board.fights.interfaces import Ask, Task
from jimothy.embeds import stat_block
from jimothy.models import Belligerent, Confirmation, War
from jimothy.rmb import confirming, copies, officer_queue
from jimothy.rules.readings import Kind
from jimothy.wars.progress import COPY


def on_saved(war: War) -> None:
    """Updates the RMB war's flags after any change, including an undo or an overturn."""
    if not war.is_mirrored:
        return
    rmb_war = war.rmb_war
    if rmb_war.awaits_confirming != war.is_provisional:
        rmb_war.confirmations.all().delete()
        if war.is_provisional:
            confirming.ask_players(rmb_war)
            words = f"“{rmb_war}” has a result to confirm."
            officer_queue.tell_officers(words, rmb_war.get_absolute_url())
    rmb_war.awaits_confirming = war.is_provisional
    rmb_war.counts_at_once &= war.is_open
    rmb_war.awaits_copy &= war.is_open or war.is_provisional
    rmb_war.awaits_reading &= war.is_overdue
    rmb_war.save(
        update_fields=["awaits_confirming", "counts_at_once", "awaits_copy", "awaits_reading"]
    )


def needs_this_site(war: War) -> bool:
    turn = war.position().turn
    return not war.is_mirrored or bool(turn and war.belligerent(turn).plays_here)


def asks(war: War) -> Iterator[Ask]:
    if war.is_mirrored and war.rmb_war.awaits_copy:
        seats = Belligerent.objects.filter(posts=copies.last_attack_here(war))
        yield from (Ask(seat.player_id, COPY, seat.pk, timed=False) for seat in seats)


def confirmations(player: User) -> list[Task]:
    awaited = Confirmation.objects.filter(player=player, is_given=False)
    return [
        Task(
            game="jimothy",
            title=str(each.rmb_war),
            who="From the message board",
            label="Confirm the result" if each.rmb_war.war_id else "Confirm the war",
            url=each.rmb_war.get_absolute_url(),
        )
        for each in awaited.select_related("rmb_war")
    ]


def for_the_panel(war: War) -> dict[str, object]:
    rmb_war = war.rmb_war
    turn = copies.last_attack_here(war) if rmb_war.awaits_copy else None
    return {
        "rmb_war": rmb_war,
        "to_copy": turn and stat_block.for_rmb(turn),
        "is_in_doubt": war.is_open
        and rmb_war.posts.filter(kind=Kind.UNCLEAR, is_judged=False).exists(),
    }
