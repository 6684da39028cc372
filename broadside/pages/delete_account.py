"""A player's deleting of their own account."""

from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse

from accounts import services
from accounts.models import User, governors, signed_in
from board import jobs
from board.fights import lifecycle, log
from board.fights.sheets import locked
from board.forms.pages import form_page, posted
from board.images import post_images
from board.locks import in_turns
from board.models import Fight, Newcomer, Order, Picture, Thread
from board.moderation import player_rulings
from board.moderation.redaction import player_names
from board.referee import Refusal
from board.threads import deleting, posting, prose
from gank.campaigns.membership import leave_all
from gank.models import Character
from gank.models.characters import GOES_WITH_THE_ACCOUNT
from jimothy.nations import services as nations


class DeleteAccountForm(forms.Form):
    name = forms.CharField(label="Type your name to confirm")
    password = forms.CharField(widget=forms.PasswordInput, strip=False)
    erase_talk = forms.BooleanField(label="Also delete my posts that have no move", required=False)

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
        DeleteAccountForm(player, posted(request)),
        save,
        title="Delete your account",
        intro="Your name, address, pictures and lore go, and you forfeit any running fight. "
        "Your turns stay, unsigned, so that fights can still be read. "
        "A campaign that you narrate passes to another member. "
        "Nobody can take your name, and it stays only where a player typed it. "
        "A mute, a ban or a suspension goes on applying to your email address.",
        button="Delete it for good",
    )
    if not request.user.is_authenticated:
        # drafts.js reads this cookie, and deletes the player's drafts.
        response.set_cookie("departed", str(player.pk), samesite="Lax")
    return response


def delete_account(*, player: User, erase_talk: bool) -> None:
    _check_not_the_only_governor(player)
    with jobs.repeated_if_cut_short("delete_account", player=player.pk, erase_talk=erase_talk):
        _delete(player, erase_talk)


@jobs.register("delete_account", is_repeatable=True)
def _finish_deleting(player: int, erase_talk: bool) -> None:
    for undeleted in User.objects.filter(pk=player, is_active=True):
        with suppress(Refusal):  # they have become the only governor since
            _delete(undeleted, erase_talk)


def _delete(player: User, erase_talk: bool) -> None:
    """Works in short, repeatable steps. The account itself is deactivated last."""
    _check_not_the_only_governor(player)
    Order.objects.filter(seat__player=player).delete()
    leave_all(player)
    _leave_fights(player)
    if erase_talk:
        deleting.delete_talk_of(player)
    player_names.replace(player, services.departed_name(player))
    with transaction.atomic():
        _check_not_the_only_governor(player)
        player = User.objects.select_for_update(no_key=True).get(pk=player.pk)
        if not player.is_active:
            return
        player_rulings.update_barred_emails(player)
        services.anonymise(player)
        player.refresh_from_db()
        leave_all(player)
        _leave_fights(player)  # any that began meanwhile
        _clear_sheets(player)
        for rows in (
            player.notifications,
            player.devices,
            player.markers,
            player.held_texts,
            player.claims,
        ):
            rows.all().delete()
        Newcomer.objects.filter(player=player).delete()
        post_images.delete(player.post_images.all())
        player.removals.filter(Q(stand_in="") | Q(source="user.username")).update(was="")
        posting.raise_cache_version(Thread.objects.filter(pk__in=player.posts.values("thread")))


def _check_not_the_only_governor(player: User) -> None:
    if player.is_governor and not governors().exclude(pk=player.pk).exists():
        raise Refusal("A site needs a governor, and you are its only one.")


def _leave_fights(player: User) -> None:
    involved = Q(seats__player=player) | Q(thread__author=player)
    fights = Fight.objects.filter(involved, status__in=Fight.OPEN).distinct().order_by("pk")
    for pk in in_turns(fights.values_list("pk", flat=True)):
        with log.changing(Fight, pk) as current:
            if current.is_open:
                lifecycle.leave(current, player)


def _clear_sheets(player: User) -> None:
    for nation in player.nations.all():
        with locked(nation) as current:
            prose.set_text(current, "")
            prose.link(current)
            current.verified = current.joined_association = False
            nations.set_flag(current, "uploaded_flag", b"")
    portraits = list(player.characters.values_list("picture", flat=True))
    Picture.objects.filter(pk__in=portraits).delete()
    player.characters.update(**dict.fromkeys(GOES_WITH_THE_ACCOUNT, ""))
    player.characters.filter(status=Character.Status.ACTIVE).update(status=Character.Status.RETIRED)
