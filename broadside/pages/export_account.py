"""A player's download of all their data."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth.decorators import login_required
from django.core import serializers
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import User, signed_in
from board import access, rate_limits
from board.forms.too_often import refused_if_too_often
from board.markup.quotations import own_words
from board.models import Entry, Newcomer, Order, Picture, PostImage, Revision
from gank.models import Alteration, Combatant, Feat, LedgerLine, Proposal, Swag
from jimothy.models import LevelChange, StatBlockImport

Rows = list[dict[str, Any]]

ROWS_AT_ONCE, PICTURES_AT_ONCE = 250, 5
# They would give the cast's hidden scores away.
NO_MARGINS: dict[str, object] = {"clash": None, "more_clashes": []}


@never_cache
@require_safe
@login_required
@refused_if_too_often
def export(request: HttpRequest) -> HttpResponseBase:
    player = signed_in(request)
    rate_limits.use(rate_limits.EXPORTS, player.pk)
    download = {"Content-Disposition": 'attachment; filename="broadside.json"'}
    return StreamingHttpResponse(_as_json(_lists(player)), "application/json", headers=download)


def _tables(player: User) -> dict[str, QuerySet[Any]]:
    pictures = [
        *access.readable(player, player.characters.all()).values_list("picture", flat=True),
        *player.nations.values_list("uploaded_flag", flat=True),
    ]
    # These may be in a campaign that the player can no longer read.
    in_forums: dict[str, QuerySet[Any]] = {
        "threads": player.threads.all(),
        "posts": player.posts.all(),
        "earlier_versions": Revision.objects.filter(post__author=player, post__deleted_at=None),
        "moves": player.entry_set.all(),
        "seats": player.seats.all(),
        "reports_disputes_and_appeals": player.cases.all(),
        "characters": player.characters.all(),
        "character_ledgers": LedgerLine.objects.filter(character__owner=player),
        "swag": Swag.objects.filter(character__owner=player),
        "feats": Feat.objects.filter(character__owner=player),
        "alterations": Alteration.objects.filter(character__owner=player),
        "proposals": Proposal.objects.filter(character__owner=player),
        "tournaments": player.entrants.all(),
        "handouts": player.handouts.all(),
    }
    return {
        "account": User.objects.filter(pk=player.pk),
        "email_addresses": EmailAddress.objects.filter(user=player),
        "discord_accounts": SocialAccount.objects.filter(user=player),
        "application": Newcomer.objects.filter(player=player),
        "held_posts": player.held_texts.all(),
        "claims_to_nations": player.claims.all(),
        **{name: access.readable(player, rows) for name, rows in in_forums.items()},
        "standing_orders": Order.objects.filter(seat__player=player),
        "notifications": player.notifications.all(),
        "read_markers": player.markers.all(),
        "punishments": player.punishments.all(),
        # Words that a moderator picked out of a page may be anybody's.
        "removed_words": player.removals.exclude(source=""),
        "nations": player.nations.all(),
        "level_changes": LevelChange.objects.filter(nation__owner=player),
        "stat_block_imports": StatBlockImport.objects.filter(nation__owner=player),
        "open_challenges": player.challenges.all(),
        "campaigns": player.memberships.all(),
        "invitations_and_requests": player.candidacies.all(),
        "pictures_for_posts": player.post_images.filter(is_deleted=False),
        "pictures": Picture.objects.filter(pk__in=filter(None, pictures)),
    }


def _lists(player: User) -> Iterator[tuple[str, Iterable[Rows]]]:
    """The name of each list in the file, with its rows in batches."""

    def without_secrets(name: str, row: dict[str, Any]) -> dict[str, Any]:
        if name == "account":
            del row["password"]
        elif name == "removed_words":
            row["was"] = own_words(row["was"])
        return row

    def serialized(name: str, rows: QuerySet[Any]) -> Iterator[Rows]:
        for batch in _batches(rows):
            if name == "moves":
                _hide_the_casts_numbers(batch)
            found = serializers.serialize("python", batch)
            yield [without_secrets(name, {"id": it["pk"], **it["fields"]}) for it in found]

    for name, rows in _tables(player).items():
        yield name, serialized(name, rows)
    yield "in_campaigns_that_you_have_left", _own_posts_in_closed_forums(player)
    devices = [  # without their addresses and keys, which are secrets
        {"name": each.name, "push_service": each.origin, "added_at": each.added_at}
        for each in player.devices.all()
    ]
    yield "devices", [devices]


def _hide_the_casts_numbers(moves: list[Entry]) -> None:
    """It is asked for each batch, since a slow download can outlast the start of a fight."""
    secret = Combatant.objects.filter(is_hidden=True, fight__in={it.fight_id for it in moves})
    with_hidden_numbers = set(secret.values_list("fight", flat=True))
    for move in moves:
        if move.fight_id in with_hidden_numbers:
            move.state, move.outcome = None, move.outcome | NO_MARGINS


def _own_posts_in_closed_forums(player: User) -> Iterator[Rows]:
    """The player's posts in forums that they can no longer read, without the quotations."""
    closed = player.posts.filter(thread__forum__in=access.closed_forums(player)).exclude(text="")
    for batch in _batches(closed):
        yield [{"created_at": it.created_at, "text": own_words(it.text)} for it in batch]


def _batches(rows: QuerySet[Any]) -> Iterator[list[Any]]:
    """Each is a query of its own, since no cursor may stay open while the file is sent."""
    size = PICTURES_AT_ONCE if rows.model in (Picture, PostImage) else ROWS_AT_ONCE
    links = (it for it in rows.model._meta.many_to_many if it.serialize)
    keys = (Prefetch(it.name, it.related_model._base_manager.only("pk")) for it in links)
    rest = rows = rows.order_by("pk").prefetch_related(*keys)
    while batch := list(rest[:size]):
        yield batch
        rest = rows.filter(pk__gt=batch[-1].pk) if len(batch) == size else rows.none()


def _as_json(lists: Iterable[tuple[str, Iterable[Rows]]]) -> Iterator[str]:
    """An object of lists, with a line for each row."""
    for place, (name, batches) in enumerate(lists):
        yield f'{"," if place else "{"}\n"{name}": ['
        for number, rows in enumerate(batches):
            lines = ",".join(f"\n {json.dumps(it, cls=DjangoJSONEncoder)}" for it in rows)
            yield f",{lines}" if number else lines
        yield "]"
    yield "\n}\n"
