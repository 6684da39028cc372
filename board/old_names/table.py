"""Each released name that has moved or changed, and what serves it now."""

import re
from functools import partial
from operator import attrgetter
from pkgutil import resolve_name as _at
from typing import Any

from board.old_names import shims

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
        "get": lambda slug: shims.OldGame(_at("board.fights.games:get")(slug)),
        "every": lambda: [shims.OldGame(each) for each in _at("board.fights.games:every")()],
        "*": "board.fights.games",
        "Overrule": "board.fights.games:Game",
        "load_in": lambda thread, slug: _at("board.fights.games:load")(thread.match),
        "model_of": lambda match_id: (
            shims.game(_at("board.models:Match").objects.get(pk=match_id)).model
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
        "posted": "board.threads.readers:notify_of",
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
        "enemy_sides": shims.enemy_sides,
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
        "append": partial(shims.saving_at, "board.fights.log:append"),
        "clear_draw_offers": shims.clear_draw_offers,
        "locked": shims.locked,
        "open_match": shims.open_match,
        "stand": shims.saving(shims.stand),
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
        "add_time": shims.saving(
            lambda match, hours, *, freeze=False: shims.set_deadline(
                match, _at("board.fights.clock:later_by")(match, hours), freeze=freeze
            )
        ),
    },
    "board.services.posts": {
        "*": "board.threads.posting",
        "check_may_post": "board.access:check_may_post",
        "check_unlocked": "board.access:check_unlocked",
        "edit": "board.threads.editing:edit",
        "erase": "board.threads.editing:erase",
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
    "board.services.rulings": {"*": "board.moderation.rulings", "publish": shims.publish},
    "board.services.undo": {
        "*": "board.fights.undo",
        "return_to": partial(shims.saving_at, "board.fights.undo:return_to"),
        "undo_from": partial(shims.saving_at, "board.fights.undo:undo_from"),
    },
    "board.services.verdicts": {"*": "board.moderation.settling"},
    "gank.apps": {"*": "gank", "GankConfig": partial(shims.app_config, "gank")},
    "gank.building": {
        "*": "gank.rules.building",
        "added_up": lambda character, lines: character.add(lines),
        "entry_line": lambda reason, entry, count, catalogue: shims.line(
            _at("gank.rules.building:gaining")(
                reason, catalogue.offers[entry.slug], count, catalogue.offers
            )
        ),
        "integrity_line": lambda reason, amount: shims.line(
            _at("gank.rules.building:more_integrity")(reason, amount)
        ),
        "points_for": lambda entry: 0 if entry.paid_in_id else entry.price or 0,
        "rank_faults": lambda bought, ranks, catalogue: _at("gank.rules.building:rank_faults")(
            [catalogue.offers[each.slug] for each in bought], ranks, catalogue.offers
        ),
        "ready_made": "gank.services.characters:ready_made",
        "ready_made_build": "gank.services.characters:ready_made_build",
        "reckon": shims.reckon,
        "skill_line": lambda reason, amount: shims.line(
            _at("gank.rules.building:more_skill_points")(reason, amount)
        ),
    },
    "gank.catalogue": {"*": "gank.services.catalogue"},
    "gank.services.aftermath": {
        "*": "gank.services.rewards",
        "lock_characters": "gank.services.rewards:lock_sheets",
        "record_result": shims.saving(lambda encounter, fight: shims.end(encounter, fight)),
    },
    "gank.services.characters": {
        "retire": "gank.services.farewells:retire",
        "locked": lambda character: _at("board.fights.sheets:locked")(character),
        "write": "gank.services.characters:write_to_ledger",
    },
    "gank.services.feats": {
        "grant": lambda *, moderator, character, circumstance, scores: shims.grant(
            moderator, character, "feats:add_deed", circumstance, scores
        )
    },
    "gank.services.fighting": {
        "check_running": shims.check_running,
        "offer_draw": "board.fights.draws:offer_draw",
        "only_one_against_a_draw": lambda encounter, seat: _at(
            "board.fights.draws:is_last_to_agree"
        )(encounter, seat),
        "play": shims.saving(
            lambda encounter, move, *, by=None: shims.life("play")(encounter, move, by=by)
        ),
        "play_unasked": shims.saving(lambda encounter: shims.life("_play_unasked")(encounter)),
    },
    "gank.services.gathering": {
        "*": "gank.services.proposing",
        "call_off": shims.saving(
            lambda encounter, headline, *, by=None: shims.life("call_off")(
                encounter, headline, by=by
            )
        ),
        "come_in": partial(shims.saving_at, "gank.services.proposing:come_in"),
        "leave": shims.saving(lambda encounter, player: shims.life("leave")(encounter, player)),
        "start": partial(shims.saving_at, "gank.services.proposing:start"),
    },
    "gank.services.overruling": {
        "*": "gank.services.rewards",
        **shims.RULINGS,
        "in_a_line": "gank.services.sheets:in_a_line",
        "pardon": lambda punishment: None,
    },
    "gank.services.rulings": {"*": "gank.services.on_characters"},
    "gank.services.standing": {
        "*": "gank.services.progress",
        "stand": shims.saving(shims.stand_encounter),
    },
    "gank.sheets": {"*": "gank.services.sheets"},
    "gank.services.swag": {
        "grant": lambda *, moderator, character, item: shims.grant(
            moderator, character, "swag:hand_over", item, moderator
        )
    },
    "jimothy.apps": {"*": "jimothy", "JimothyConfig": partial(shims.app_config, "jimothy")},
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
        "prepare": shims.prepare,
    },
    "jimothy.rules.state": {"State": "jimothy.rules.state:WarState"},
    "jimothy.services.deadlines": {"settle": shims.saving(lambda war: shims.life("time_out")(war))},
    "jimothy.services.declarations": {
        "*": "jimothy.services.proposing",
        "call_off": shims.saving(
            lambda war, headline, *, by=None: shims.life("call_off")(war, headline, by=by)
        ),
        "check_sides": "jimothy.services.eligibility:check_sides",
        "is_barred": lambda war: bool(_at("jimothy.services.proposing:why_barred")(war)),
        "mark_seen": shims.mark_seen,
        "set_up": shims.set_up,
    },
    "jimothy.services.fighting": {
        "answer_in_practice": shims.saving(lambda war, turn: shims.life("_play_unasked")(war)),
        "offer_peace": "board.fights.draws:offer_draw",
        "only_one_against_peace": lambda war, seat: shims.is_last_to_agree(war, seat),
        "play": shims.saving(lambda war, move, *, by=None: shims.life("play")(war, move, by=by)),
        "start": shims.saving(shims.start),
    },
    "jimothy.services.ledger": {
        "lock_nations": "jimothy.services.ledger:lock_sheets",
        "new_stat_blocks": "jimothy.services.rewards:new_stat_blocks",
        "record_result": shims.saving(lambda war, state: shims.end(war, state)),
        "recount": "jimothy.services.rewards:recount",
        "write": "jimothy.services.ledger:write_line",
    },
    "jimothy.services.nations": {
        "locked": lambda nation: _at("board.fights.sheets:locked")(nation)
    },
    "jimothy.services.overruling": {
        "*": "jimothy.services.rewards",
        **shims.RULINGS,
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
        "stand": shims.saving(lambda war: None),
    },
    "jimothy.sharing": {"*": "jimothy.services.sharing"},
}
