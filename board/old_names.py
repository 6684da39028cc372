"""Serves the functions and classes of earlier releases under the names that they had then.

None of our own code uses these. The table names today's code in strings, so that importing this
module loads nothing else, and the rules still load no Django.
"""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, replace
from functools import partial, wraps
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from inspect import signature
from operator import attrgetter
from pkgutil import resolve_name as _at
from types import ModuleType
from typing import Any

from board.referee import Refusal


def _life(name: str) -> Any:
    return _at(f"board.fights.lifecycle:{name}")


def _is_last_to_agree(match: Any, seat: Any) -> Any:
    return _at("board.fights.draws:is_last_to_agree")(match, seat)


def _game(match: Any) -> Any:
    return _at("board.fights.games:of")(match)


def _saving(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a function whose first argument is a fight that its caller has locked."""

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        match, *_ = signature(function).bind(*args, **kwargs).arguments.values()
        log = _at("board.fights.log")
        is_left_alone = log.is_changing(match) or not match.seats.exists()
        with nullcontext() if is_left_alone else log.saved_afterwards(match):
            return function(*args, **kwargs)

    return call


def _saving_at(path: str) -> Callable[..., Any]:
    return _saving(_at(path))


@contextmanager
def _locked(model: Any, match_id: int) -> Iterator[Any]:
    with _at("django.db.transaction:atomic")():
        yield _at("board.fights.games:load")(_at("board.threads.posting:lock")(match_id).match)


def _open_match(
    model: Any, *, game: str, player: Any, title: str, words: str, **fields: Any
) -> Any:
    _at("board.access:check_may_post")(player, words)
    forum = _at("board.models:Forum").objects.get(game=game)
    thread = forum.threads.create(title=title, author=player)
    lapses = _at("board.time:now")() + _at("board.models.log:PROPOSAL_LIFE")
    return model.objects.create(thread=thread, game=game, **{"deadline": lapses, **fields})


def _stand(
    match: Any, status: str, summary: str, *, deadline: Any = None, prompts: Any = None
) -> None:
    if status in match.OPEN:
        match.status, match.deadline, match.ended_at = status, deadline, None
    else:
        _life("close")(match, status, summary)


def _stand_encounter(encounter: Any, *, restart_clock: bool = False, deadline: Any = None) -> None:
    if encounter.is_open:
        full = _at("gank.services.fighting:full_clock")(encounter)
        encounter.deadline = full if restart_clock else deadline or encounter.deadline


def _start(war: Any, opening: Any) -> None:
    _life("_freeze_opening")(war, _at("jimothy.rules.record:RECORD").dump(opening))
    war.deadline = opening.opening.deadline


def _end(match: Any, state: Any) -> None:
    match.set_state(state)
    _game(match).lock_sheets(match)
    _life("_end")(match)


def _set_deadline(match: Any, deadline: Any, *, freeze: bool) -> None:
    if freeze and match.game == "jimothy" and match.state and match.deadline:
        limit = match.belligerent(match.position().turn).nation.defense_forces
        _at("jimothy.services.deadlines:extend_with_limit")(match, deadline, limit)
    else:
        _game(match).set_deadline(match, deadline)


def _check_running(encounter: Any) -> None:
    if encounter.status != encounter.Status.RUNNING:
        raise Refusal("The encounter has not begun." if encounter.is_open else "The fight is over.")


def _clear_draw_offers(seats: Iterable[Any]) -> None:
    for seat in seats:
        seat.offers_draw = False
        seat.save(update_fields=["offers_draw"])


def _enemy_sides(seat: Any, others: Iterable[Any]) -> list[int]:
    sides = [each.side for each in others if each.side != seat.side]
    return [2 + list(dict.fromkeys(sides)).index(side) for side in sides]


def _publish(ruling: Any, parties: list[Any]) -> Any:
    ruling.role = ruling.role.lower()
    return _at("board.moderation.rulings:publish")(ruling, parties)


def _set_up(player: Any, sides: Any, accepted: Any, **terms: Any) -> Any:
    with _at("jimothy.services.proposing:setting_up")(player, sides, accepted, **terms) as war:
        return war


def _mark_seen(war_id: int, proof: str) -> None:
    with _locked(None, war_id) as war:
        _saving_at("jimothy.services.proposing:mark_seen")(war, proof)


def _grant(moderator: Any, character: Any, service: str, *arguments: Any) -> None:
    with _at("board.fights.sheets:locked")(character) as current:
        _at("gank.services.life:check_may_reward")(moderator, current)
        _at(f"gank.services.{service}")(current, *arguments)


def _line(change: Any) -> Any:
    return _at("gank.models:LedgerLine")(**asdict(change))


def _reckon(build: Any, catalogue: Any) -> Any:
    reckoning = _at("gank.rules.building:reckon")(build, catalogue.offers)
    return replace(reckoning, lines=[_line(each) for each in reckoning.lines])


def _app_config(name: str) -> type:
    return type(f"{name.title()}Config", (_at("django.apps:AppConfig"),), {"name": name})


class _OldGame:
    """Its states are JSON, and its rulings are under `overrule`."""

    def __init__(self, game: Any) -> None:
        self.game, codec = game, game.model.codec
        self.overrule = _at(f"{game.slug}.services.overruling")
        self.settle, self.leave = _saving(_life("time_out")), _saving(_life("leave"))
        self.health = lambda state: game.health(codec.load(state))
        self.opening_state = lambda match: codec.dump(game.opening_state(match))
        self.before_order = _prepare
        self.rematch = lambda match, submission: _at("board.fights.rematches:rematch")(submission)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.game, name)


def _prepare(order: Any) -> None:
    match = _at("board.fights.games:load")(order.seat.match)
    _game(match).look_up(match, order.seat.name, moving=True)


def _reverse_result(match: Any, *, reopening: bool) -> None:
    if reopening and (why := _life("why_no_reopening")(match)):
        raise Refusal(why)
    _life("reverse_result")(match)


_RULINGS = {
    "correct_health": _saving(
        lambda match, name, health: _life("impose")(
            match, partial(_game(match).health_correction, match, name, health)
        )
    ),
    "draw": _saving(
        lambda match: _life("impose")(
            match, partial(_game(match).ending, _at("board.fights.games:Ending").DRAW)
        )
    ),
    "forfeit": partial(_saving_at, "board.fights.lifecycle:forfeit"),
    "resume": partial(_saving_at, "board.fights.lifecycle:resume"),
    "reverse_result": _reverse_result,
    "set_deadline": _saving(_set_deadline),
    "sheets": lambda match: _game(match).sheets(match),
    "void": partial(_saving_at, "board.fights.lifecycle:void"),
}

# By old module and then old name. "*" marks a module that is gone, and says where the names not
# listed went. A string is today's name, a partial makes the thing, and anything else is the thing.
OLD_NAMES: dict[str, dict[str, Any]] = {
    "board.charts": {"*": "board.web.charts"},
    "board.clock": {"*": "board.ticker", "settle": "board.fights.lifecycle:settle_if_overdue"},
    "board.composer": {"*": "board.fights.composer", "Choice": "board.fights.choice:Choice"},
    "board.drawing": {
        "*": "board.threads.page_cache",
        "panel": lambda thread, draw: _at("board.threads.page_cache:cached_part")(
            thread, "panel", draw
        ),
        "posts": "board.threads.page_cache:cached_posts",
    },
    "board.embeds": {"*": "board.web.embeds"},
    "board.feeds": {"*": "board.threads.feeds"},
    "board.fields": {"*": "board.web.fields"},
    "board.games": {
        "get": lambda slug: _OldGame(_at("board.fights.games:get")(slug)),
        "every": lambda: [_OldGame(each) for each in _at("board.fights.games:every")()],
        "*": "board.fights.games",
        "Overrule": "board.fights.games:Game",
        "load_in": lambda thread, slug: _at("board.fights.games:load")(thread.match),
        "model_of": lambda match_id: (
            _game(_at("board.models:Match").objects.get(pk=match_id)).model
        ),
    },
    "board.inbox": {
        "Task": "board.fights.games:Task",
        "waiting": lambda request: _at("board.context_processors:site")(request)["waiting"],
    },
    "board.middleware": {"*": "board.moderation.suspension"},
    "board.notices.events": {
        "*": "board.fights.notices",
        "disputed": "board.moderation.cases:notify_of_dispute",
        "posted": "board.threads.posting:notify_readers",
        "prompted": lambda match, seat: [
            _at("board.fights.notices:asked")(each) for each in match.prompts.filter(seat=seat)
        ],
        "remind": "board.inbox.tasks:remind",
        "ruled": "board.moderation.rulings:notify_parties",
    },
    "board.notices.telling": {
        "*": "board.notices.notifying",
        "note": lambda player, kind, text, path: _at("board.notices.notifying:notify_on_site")(
            player, kind, text, path
        ),
        "tell": lambda players, kind, text, path, deadline=None, *, in_public="": _at(
            "board.notices.notifying:notify"
        )(players, kind, text, path, deadline, in_public=in_public),
    },
    "board.pictures": {"*": "board.web.pictures"},
    "board.restrictions": {"*": "board.access"},
    "board.search": {"*": "board.threads.search"},
    "board.services": {"*": None},
    "board.services.cases": {
        "*": "board.moderation.cases",
        "may_dispute": "board.access:may_dispute",
        "open_disputes": "board.models:Case.open_disputes",
        "why_no_appeal": "board.access:why_no_appeal",
    },
    "board.services.courtesies": {
        "*": "board.fights.courtesies",
        "enemy_sides": _enemy_sides,
        "rematch": "board.fights.rematches:rematch",
        "why_no_rematch": "board.fights.rematches:why_no_rematch",
    },
    "board.services.housekeeping": {
        "*": "board.moderation.on_threads",
        "mark_hidden": "board.moderation.on_posts:mark_hidden",
        "put": "board.moderation.on_threads:set_field",
        "set_hidden": "board.moderation.on_posts:set_hidden",
    },
    "board.services.log": {
        "*": "board.fights.log",
        "Submission": "board.fights.choice:Submission",
        "append": partial(_saving_at, "board.fights.log:append"),
        "clear_draw_offers": _clear_draw_offers,
        "locked": _locked,
        "open_match": _open_match,
        "stand": _saving(_stand),
        "stop_clock": "board.fights.clock:stop",
        "versus": "board.fights.log:title_from_sides",
        "withdraw_orders": "board.fights.standing_orders:withdraw",
    },
    "board.markup": {"DISPATCH": "board.markup:POST"},
    "board.markup.dialect": {
        "DEEPEST_NESTING": "board.markup.writer:DEEPEST_NESTING",
        "with_quoted_options": lambda text: re.sub(
            r"""(?i)\[(quote|spoiler|url)=(?!')([^\[\]"\n]*)]""", r'[\1="\2"]', text
        ),
    },
    "board.markup.dispatches": {"*": "board.markup.tags", "DISPATCH": "board.markup:POST"},
    "board.markup.posts": {
        "*": "board.markup.tags",
        "url": lambda tag, inner, options, *_: _at("board.markup.tags:link")(
            inner, options.get("url", "")
        ),
    },
    "board.services.orders": {"*": "board.fights.standing_orders"},
    "board.services.overruling": {
        "*": "board.moderation.on_fights",
        "add_time": _saving(
            lambda match, hours, *, freeze=False: _set_deadline(
                match, _at("board.fights.clock:later_by")(match, hours), freeze=freeze
            )
        ),
    },
    "board.services.posts": {
        "*": "board.threads.posting",
        "check_may_post": "board.access:check_may_post",
        "check_unlocked": "board.access:check_unlocked",
        "may_edit": "board.access:may_edit",
        "redraw": "board.threads.posting:raise_edition",
        "touch": "board.threads.posting:raise_version",
    },
    "board.services.punishments": {
        "*": "board.moderation.on_players",
        "end": "board.moderation.on_players:end_punishment",
        "lift": "board.moderation.on_players:lift_punishment",
    },
    "board.services.reading": {"*": "board.threads.reading"},
    "board.services.rulings": {"*": "board.moderation.rulings", "publish": _publish},
    "board.services.undo": {
        "*": "board.fights.undo",
        "return_to": partial(_saving_at, "board.fights.undo:return_to"),
        "undo_from": partial(_saving_at, "board.fights.undo:undo_from"),
    },
    "board.services.verdicts": {"*": "board.moderation.settling"},
    "gank.apps": {"*": "gank", "GankConfig": partial(_app_config, "gank")},
    "gank.building": {
        "*": "gank.rules.building",
        "added_up": lambda character, lines: character.add(lines),
        "entry_line": lambda reason, entry, count, catalogue: _line(
            _at("gank.rules.building:gaining")(
                reason, catalogue.offers[entry.slug], count, catalogue.offers
            )
        ),
        "integrity_line": lambda reason, amount: _line(
            _at("gank.rules.building:more_integrity")(reason, amount)
        ),
        "points_for": lambda entry: 0 if entry.paid_in_id else entry.price or 0,
        "rank_faults": lambda bought, ranks, catalogue: _at("gank.rules.building:rank_faults")(
            [catalogue.offers[each.slug] for each in bought], ranks, catalogue.offers
        ),
        "ready_made": "gank.services.characters:ready_made",
        "ready_made_build": "gank.services.characters:ready_made_build",
        "reckon": _reckon,
        "skill_line": lambda reason, amount: _line(
            _at("gank.rules.building:more_skill_points")(reason, amount)
        ),
    },
    "gank.catalogue": {"*": "gank.services.catalogue"},
    "gank.services.aftermath": {
        "*": "gank.services.rewards",
        "lock_characters": "gank.services.rewards:lock_sheets",
        "record_result": _saving(lambda encounter, fight: _end(encounter, fight)),
    },
    "gank.services.characters": {
        "retire": "gank.services.farewells:retire",
        "locked": lambda character: _at("board.fights.sheets:locked")(character),
        "write": "gank.services.characters:write_to_ledger",
    },
    "gank.services.feats": {
        "grant": lambda *, moderator, character, circumstance, scores: _grant(
            moderator, character, "feats:add_deed", circumstance, scores
        )
    },
    "gank.services.fighting": {
        "check_running": _check_running,
        "offer_draw": "board.fights.draws:offer_draw",
        "only_one_against_a_draw": lambda encounter, seat: _at(
            "board.fights.draws:is_last_to_agree"
        )(encounter, seat),
        "play": _saving(lambda encounter, move, *, by=None: _life("play")(encounter, move, by=by)),
        "play_unasked": _saving(lambda encounter: _life("_play_unasked")(encounter)),
    },
    "gank.services.gathering": {
        "*": "gank.services.proposing",
        "call_off": _saving(
            lambda encounter, headline, *, by=None: _life("call_off")(encounter, headline, by=by)
        ),
        "come_in": partial(_saving_at, "gank.services.proposing:come_in"),
        "leave": _saving(lambda encounter, player: _life("leave")(encounter, player)),
        "start": partial(_saving_at, "gank.services.proposing:start"),
    },
    "gank.services.overruling": {
        "*": "gank.services.rewards",
        **_RULINGS,
        "in_a_line": "gank.services.sheets:in_a_line",
        "pardon": lambda punishment: None,
    },
    "gank.services.rulings": {"*": "gank.services.on_characters"},
    "gank.services.standing": {"*": "gank.services.progress", "stand": _saving(_stand_encounter)},
    "gank.sheets": {"*": "gank.services.sheets"},
    "gank.services.swag": {
        "grant": lambda *, moderator, character, item: _grant(
            moderator, character, "swag:hand_over", item, moderator
        )
    },
    "jimothy.apps": {"*": "jimothy", "JimothyConfig": partial(_app_config, "jimothy")},
    "jimothy.card": {"*": "jimothy.services.card", "draw": "jimothy.services.card:render"},
    "jimothy.eligibility": {"*": "jimothy.services.eligibility"},
    "jimothy.fields": {"*": "jimothy.forms.fields"},
    "jimothy.forces": {"*": "jimothy.services.forces"},
    "jimothy.models.nations": {"Region.standing": property(attrgetter("relation"))},
    "jimothy.models.wars": {
        "War.answer_by": property(lambda war: war.deadline if war.state is None else None)
    },
    "jimothy.names": {"*": "jimothy.nationstates.names"},
    "jimothy.orders": {
        "*": "jimothy.choices.orders",
        "obey": "jimothy.services.orders:obey",
        "prepare": _prepare,
    },
    "jimothy.rules.state": {"State": "jimothy.rules.state:WarState"},
    "jimothy.services.deadlines": {"settle": _saving(lambda war: _life("time_out")(war))},
    "jimothy.services.declarations": {
        "*": "jimothy.services.proposing",
        "call_off": _saving(
            lambda war, headline, *, by=None: _life("call_off")(war, headline, by=by)
        ),
        "check_sides": "jimothy.services.eligibility:check_sides",
        "is_barred": lambda war: bool(_at("jimothy.services.proposing:why_barred")(war)),
        "mark_seen": _mark_seen,
        "set_up": _set_up,
    },
    "jimothy.services.fighting": {
        "answer_in_practice": _saving(lambda war, turn: _life("_play_unasked")(war)),
        "offer_peace": "board.fights.draws:offer_draw",
        "only_one_against_peace": lambda war, seat: _is_last_to_agree(war, seat),
        "play": _saving(lambda war, move, *, by=None: _life("play")(war, move, by=by)),
        "start": _saving(_start),
    },
    "jimothy.services.ledger": {
        "lock_nations": "jimothy.services.ledger:lock_sheets",
        "new_stat_blocks": "jimothy.services.rewards:new_stat_blocks",
        "record_result": _saving(lambda war, state: _end(war, state)),
        "recount": "jimothy.services.rewards:recount",
        "write": "jimothy.services.ledger:write_line",
    },
    "jimothy.services.nations": {
        "locked": lambda nation: _at("board.fights.sheets:locked")(nation)
    },
    "jimothy.services.overruling": {
        "*": "jimothy.services.rewards",
        **_RULINGS,
        "pardon": "jimothy.services.penalties:give_back",
    },
    "jimothy.services.regions": {
        "tell_owner": lambda nation, news: _at("board.notices.notifying:notify")(
            [nation.owner], "ruling", news, nation.get_absolute_url()
        )
    },
    "jimothy.services.rulings": {"*": "jimothy.services.on_nations"},
    "jimothy.services.standing": {
        "*": "jimothy.services.progress",
        "stand": _saving(lambda war: None),
    },
    "jimothy.sharing": {"*": "jimothy.services.sharing"},
}


def _look_up(module: str, name: str) -> Any:
    names = OLD_NAMES[module]
    if name == "__all__":
        moved = vars(_at(names.get("*") or module)) if names.get("*", module) else {}
        return [each for each in (*moved, *names) if each.isidentifier() and each[0] != "_"]
    if name not in names and (not names.get("*") or name.startswith("__")):
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    found = names.get(name) or f"{names['*']}:{name}"
    return (
        _at(found) if isinstance(found, str) else found() if isinstance(found, partial) else found
    )


class _Gone(Loader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(_look_up, module.__name__)
        for name in (name for name in OLD_NAMES[module.__name__] if "." in name):
            owner, attribute = name.split(".")
            setattr(getattr(module, owner), attribute, OLD_NAMES[module.__name__][name])


class _StillHere(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _Gone().exec_module(module)


class _Finder(MetaPathFinder):
    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name not in OLD_NAMES:
            return None
        if "*" in OLD_NAMES[name]:
            return ModuleSpec(name, _Gone(), is_package=True)
        if (spec := PathFinder.find_spec(name, path)) and spec.origin:
            spec.loader = _StillHere(name, spec.origin)
        return spec


sys.meta_path.insert(0, _Finder())
