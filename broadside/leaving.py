"""Taking one's data away, and taking oneself away."""

from typing import Any

from allauth.account.models import EmailAddress
from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.core import serializers
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts import services
from accounts.models import User, signed_in
from board import access
from board.fights import lifecycle, log
from board.fights.sheets import locked
from board.locks import in_turns
from board.models import Match, Order, Picture, Revision, Thread
from board.referee import Refusal
from board.threads import editing, posting, quotations
from board.web.form_pages import form_page, posted
from gank.models import Alteration, Character, Feat, LedgerLine, Swag
from gank.services.campaigns.leaving import leave_all
from jimothy.models import LevelChange, StatBlockImport
from jimothy.services import nations


@never_cache
@require_safe
@login_required
def export(request: HttpRequest) -> HttpResponse:
    player = signed_in(request)
    pictures = [
        *access.readable(player, player.characters.all()).values_list("picture", flat=True),
        *player.nations.values_list("uploaded_flag", flat=True),
    ]
    tables: dict[str, QuerySet[Any]] = {
        "account": User.objects.filter(pk=player.pk),
        "email_addresses": EmailAddress.objects.filter(user=player),
        "threads": player.threads.all(),
        "posts": player.posts.all(),
        "earlier_versions": Revision.objects.filter(
            post__in=access.readable(player, player.posts.all())
        ),
        "moves": access.readable(player, player.entry_set.all(), "match"),
        "seats": player.seats.all(),
        "standing_orders": Order.objects.filter(seat__player=player),
        "notices": player.notices.all(),
        "read_markers": player.markers.all(),
        "reports_disputes_and_appeals": player.cases.all(),
        "punishments": player.punishments.all(),
        "removed_words": player.removals.all(),
        "nations": player.nations.all(),
        "level_changes": LevelChange.objects.filter(nation__owner=player),
        "stat_block_imports": StatBlockImport.objects.filter(nation__owner=player),
        "characters": player.characters.all(),
        "character_ledgers": LedgerLine.objects.filter(character__owner=player),
        "swag": Swag.objects.filter(character__owner=player),
        "feats": Feat.objects.filter(character__owner=player),
        "alterations": Alteration.objects.filter(character__owner=player),
        "open_challenges": player.challenges.all(),
        "tournaments": player.entrants.all(),
        "campaigns": player.memberships.all(),
        "invitations_and_requests": player.candidacies.all(),
        "handouts": player.handouts.all(),
        "pictures_for_posts": player.illustrations.all(),
        "pictures": Picture.objects.filter(pk__in=filter(None, pictures)),
    }
    data = {name: _as_json(access.readable(player, rows)) for name, rows in tables.items()}
    data["in_campaigns_that_you_have_left"] = _own_words_out_of_reach(player)
    data["devices"] = [  # without their addresses and keys, which are secrets
        {"name": each.name, "push_service": each.origin, "added_at": each.added_at}
        for each in player.devices.all()
    ]
    del data["account"][0]["password"]
    download = {"Content-Disposition": 'attachment; filename="broadside.json"'}
    return JsonResponse(data, headers=download, json_dumps_params={"indent": 1})


def _as_json(rows: QuerySet[Any]) -> list[dict[str, Any]]:
    return [{"id": row["pk"], **row["fields"]} for row in serializers.serialize("python", rows)]


def _own_words_out_of_reach(player: User) -> list[dict[str, Any]]:
    """Their prose is still theirs, and what it quotes is not."""
    closed = player.posts.filter(thread__forum__in=access.closed_forums(player)).exclude(text="")
    return [
        {"created_at": at, "text": quotations.own_words(text)}
        for at, text in closed.order_by("pk").values_list("created_at", "text")
    ]


class LeavingForm(forms.Form):
    name = forms.CharField(label="Type your name to confirm")
    password = forms.CharField(widget=forms.PasswordInput, strip=False)
    erase_talk = forms.BooleanField(label="Also erase my out-of-character posts", required=False)

    def __init__(self, player: User, *args: Any) -> None:
        super().__init__(*args)
        self.player = player
        if not player.has_usable_password():
            del self.fields["password"]

    def clean_name(self) -> None:
        if self.cleaned_data["name"].casefold() != self.player.username.casefold():
            raise forms.ValidationError("That is not your name here.")

    def clean_password(self) -> None:
        if not self.player.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("That is not your password.")


@login_required
def delete(request: HttpRequest) -> HttpResponse:
    player = signed_in(request)

    def save(data: dict[str, Any]) -> str:
        delete_account(player=player, erase_talk=data["erase_talk"])
        logout(request)
        messages.success(request, "Your account is deleted.")
        return "home"

    response = form_page(
        request,
        LeavingForm(player, posted(request)),
        save,
        title="Delete your account",
        intro="Your name, address, pictures and lore go, and you forfeit any running fight. "
        "Your turns stay, unsigned, so that fights can still be read. "
        "A campaign that you narrate passes to another member. "
        "Your name stays where a title, the referee or another player used it.",
        button="Delete it for good",
    )
    if not request.user.is_authenticated:
        response.set_cookie("departed", str(player.pk), samesite="Lax")  # drafts.js forgets theirs
    return response


def delete_account(*, player: User, erase_talk: bool) -> None:
    """In short steps, the account last. If it is cut short, asking again finishes it."""
    _check_not_the_only_governor(player)
    Order.objects.filter(seat__player=player).delete()
    leave_all(player)
    _leave_fights(player)
    if erase_talk:
        editing.erase_talk_of(player)
    with transaction.atomic():
        _check_not_the_only_governor(player)
        leave_all(player)
        _leave_fights(player)  # any that began meanwhile
        _clear_sheets(player)
        for rows in (player.notices, player.devices, player.markers, player.illustrations):
            rows.all().delete()
        player.removals.filter(Q(stand_in="") | Q(source="user.username")).update(was="")
        services.anonymise(player)
        posting.raise_edition(Thread.objects.filter(pk__in=player.posts.values("thread")))


def _check_not_the_only_governor(player: User) -> None:
    governors = User.objects.filter(is_superuser=True, is_active=True)
    if player.is_governor and not governors.exclude(pk=player.pk).exists():
        raise Refusal("A site needs a governor, and you are its only one.")


def _leave_fights(player: User) -> None:
    involved = Q(seats__player=player) | Q(thread__author=player)
    fights = Match.objects.filter(involved, status__in=Match.OPEN).distinct().order_by("pk")
    for pk in in_turns(fights.values_list("pk", flat=True)):
        with log.changing(Match, pk) as current:
            if current.is_open:
                lifecycle.leave(current, player)


def _clear_sheets(player: User) -> None:
    for nation in player.nations.all():
        with locked(nation) as current:
            current.lore = current.lore_html = ""
            current.verified = current.joined_association = False
            nations.set_flag(current, "uploaded_flag", b"")
    Picture.objects.filter(
        pk__in=list(player.characters.values_list("picture", flat=True))
    ).delete()
    player.characters.update(notes="", sex="", orientation="")
    player.characters.filter(status=Character.Status.ACTIVE).update(status=Character.Status.RETIRED)
