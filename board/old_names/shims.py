"""What stands in for a released function whose arguments or effects have changed."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, replace
from functools import partial, wraps
from inspect import signature
from pkgutil import resolve_name as _at
from typing import Any

from board.referee import Refusal


def life(name: str) -> Any:
    return _at(f"board.fights.lifecycle:{name}")


def is_last_to_agree(match: Any, seat: Any) -> Any:
    return _at("board.fights.draws:is_last_to_agree")(match, seat)


def game(match: Any) -> Any:
    return _at("board.fights.games:of")(match)


def saving(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a function whose first argument is a fight that its caller has locked."""

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        match, *_ = signature(function).bind(*args, **kwargs).arguments.values()
        log = _at("board.fights.log")
        is_left_alone = log.is_changing(match) or not match.seats.exists()
        with nullcontext() if is_left_alone else log.saved_afterwards(match):
            return function(*args, **kwargs)

    return call


def saving_at(path: str) -> Callable[..., Any]:
    return saving(_at(path))


@contextmanager
def locked(model: Any, match_id: int) -> Iterator[Any]:
    with _at("django.db.transaction:atomic")():
        yield _at("board.fights.games:load")(_at("board.threads.posting:lock")(match_id).match)


def open_match(model: Any, *, game: str, player: Any, title: str, words: str, **fields: Any) -> Any:
    _at("board.access:check_may_post")(player, words)
    forum = _at("board.models:Forum").objects.get(game=game)
    thread = forum.threads.create(title=title, author=player)
    lapses = _at("board.time:now")() + _at("board.models.log:PROPOSAL_LIFE")
    return model.objects.create(thread=thread, game=game, **{"deadline": lapses, **fields})


def stand(
    match: Any, status: str, summary: str, *, deadline: Any = None, prompts: Any = None
) -> None:
    if status in match.OPEN:
        match.status, match.deadline, match.ended_at = status, deadline, None
    else:
        life("close")(match, status, summary)


def stand_encounter(encounter: Any, *, restart_clock: bool = False, deadline: Any = None) -> None:
    if encounter.is_open:
        full = _at("gank.services.fighting:full_clock")(encounter)
        encounter.deadline = full if restart_clock else deadline or encounter.deadline


def start(war: Any, opening: Any) -> None:
    life("_freeze_opening")(war, _at("jimothy.rules.record:RECORD").dump(opening))
    war.deadline = opening.opening.deadline


def end(match: Any, state: Any) -> None:
    match.set_state(state)
    game(match).lock_sheets(match)
    life("_end")(match)


def set_deadline(match: Any, deadline: Any, *, freeze: bool) -> None:
    if freeze and match.game == "jimothy" and match.state and match.deadline:
        limit = match.belligerent(match.position().turn).nation.defense_forces
        _at("jimothy.services.deadlines:extend_with_limit")(match, deadline, limit)
    else:
        game(match).set_deadline(match, deadline)


def check_running(encounter: Any) -> None:
    if encounter.status != encounter.Status.RUNNING:
        raise Refusal("The encounter has not begun." if encounter.is_open else "The fight is over.")


def clear_draw_offers(seats: Iterable[Any]) -> None:
    for seat in seats:
        seat.offers_draw = False
        seat.save(update_fields=["offers_draw"])


def enemy_sides(seat: Any, others: Iterable[Any]) -> list[int]:
    sides = [each.side for each in others if each.side != seat.side]
    return [2 + list(dict.fromkeys(sides)).index(side) for side in sides]


def publish(ruling: Any, parties: list[Any]) -> Any:
    ruling.role = ruling.role.lower()
    return _at("board.moderation.rulings:publish")(ruling, parties)


def set_up(player: Any, sides: Any, accepted: Any, **terms: Any) -> Any:
    with _at("jimothy.services.proposing:setting_up")(player, sides, accepted, **terms) as war:
        return war


def mark_seen(war_id: int, proof: str) -> None:
    with locked(None, war_id) as war:
        saving_at("jimothy.services.proposing:mark_seen")(war, proof)


def grant(moderator: Any, character: Any, service: str, *arguments: Any) -> None:
    with _at("board.fights.sheets:locked")(character) as current:
        _at("gank.services.life:check_may_reward")(moderator, current)
        _at(f"gank.services.{service}")(current, *arguments)


def line(change: Any) -> Any:
    return _at("gank.models:LedgerLine")(**asdict(change))


def reckon(build: Any, catalogue: Any) -> Any:
    reckoning = _at("gank.rules.building:reckon")(build, catalogue.offers)
    return replace(reckoning, lines=[line(each) for each in reckoning.lines])


def app_config(name: str) -> type:
    return type(f"{name.title()}Config", (_at("django.apps:AppConfig"),), {"name": name})


class OldGame:
    """Its states are JSON, and its rulings are under `overrule`."""

    def __init__(self, game: Any) -> None:
        self.game, codec = game, game.model.codec
        self.overrule = _at(f"{game.slug}.services.overruling")
        self.settle, self.leave = saving(life("time_out")), saving(life("leave"))
        self.health = lambda state: game.health(codec.load(state))
        self.opening_state = lambda match: codec.dump(game.opening_state(match))
        self.before_order = prepare
        self.rematch = lambda match, submission: _at("board.fights.rematches:rematch")(submission)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.game, name)


def prepare(order: Any) -> None:
    match = _at("board.fights.games:load")(order.seat.match)
    game(match).look_up(match, order.seat.name, moving=True)


def _reverse_result(match: Any, *, reopening: bool) -> None:
    if reopening and (why := life("why_no_reopening")(match)):
        raise Refusal(why)
    life("reverse_result")(match)


RULINGS = {
    "correct_health": saving(
        lambda match, name, health: life("impose")(
            match, partial(game(match).health_correction, match, name, health)
        )
    ),
    "draw": saving(
        lambda match: life("impose")(
            match, partial(game(match).ending, _at("board.fights.games:Ending").DRAW)
        )
    ),
    "forfeit": partial(saving_at, "board.fights.lifecycle:forfeit"),
    "resume": partial(saving_at, "board.fights.lifecycle:resume"),
    "reverse_result": _reverse_result,
    "set_deadline": saving(set_deadline),
    "sheets": lambda match: game(match).sheets(match),
    "void": partial(saving_at, "board.fights.lifecycle:void"),
}
