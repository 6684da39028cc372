"""A player's download of all their data."""

from typing import Any

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth.decorators import login_required
from django.core import serializers
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import User, signed_in
from board import access, rate_limits
from board.downloads import download_view
from board.forms.too_often import refused_if_too_often
from board.markup.quotations import own_words
from board.models import Newcomer, Order, Picture, Revision
from gank.models import Alteration, Combatant, Feat, LedgerLine, Proposal, Swag
from jimothy.models import LevelChange, StatBlockImport

# They would give the cast's hidden scores away.
NO_MARGINS: dict[str, object] = {"clash": None, "more_clashes": []}


@download_view
@never_cache
@require_safe
@login_required
@refused_if_too_often
def export(request: HttpRequest) -> HttpResponse:
    player = signed_in(request)
    rate_limits.use(rate_limits.EXPORTS, player.pk)
    pictures = [
        *access.readable(player, player.characters.all()).values_list("picture", flat=True),
        *player.nations.values_list("uploaded_flag", flat=True),
    ]
    # These may be in a campaign that the player can no longer read.
    in_forums: dict[str, QuerySet[Any]] = {
        "threads": player.threads.all(),
        "posts": player.posts.prefetch_related("recipients"),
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
    tables: dict[str, QuerySet[Any]] = {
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
    data = {name: _as_json(rows) for name, rows in tables.items()}
    secret = Combatant.objects.filter(is_hidden=True, fight__entries__player=player)
    with_hidden_numbers = set(secret.values_list("fight", flat=True))
    for entry in (it for it in data["moves"] if it["fight"] in with_hidden_numbers):
        entry["state"], entry["outcome"] = None, entry["outcome"] | NO_MARGINS
    for removal in data["removed_words"]:
        removal["was"] = own_words(removal["was"])
    data["in_campaigns_that_you_have_left"] = _own_posts_in_closed_forums(player)
    data["devices"] = [  # without their addresses and keys, which are secrets
        {"name": each.name, "push_service": each.origin, "added_at": each.added_at}
        for each in player.devices.all()
    ]
    del data["account"][0]["password"]
    download = {"Content-Disposition": 'attachment; filename="broadside.json"'}
    return JsonResponse(data, headers=download, json_dumps_params={"indent": 1})


def _as_json(rows: QuerySet[Any]) -> list[dict[str, Any]]:
    return [{"id": row["pk"], **row["fields"]} for row in serializers.serialize("python", rows)]


def _own_posts_in_closed_forums(player: User) -> list[dict[str, Any]]:
    """The player's posts in forums that they can no longer read, without the quotations."""
    closed = player.posts.filter(thread__forum__in=access.closed_forums(player)).exclude(text="")
    return [
        {"created_at": at, "text": own_words(text)}
        for at, text in closed.order_by("pk").values_list("created_at", "text")
    ]
