"""The admin's pages for players, held posts and invitation links."""

from functools import partial
from typing import Any

from django.contrib import admin
from django.db.models import Min, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string

from accounts.admin_access import ModeratorsEdit
from accounts.admin_queues import Queue
from accounts.models import User, signed_in
from board import access
from board.models import HeldText, Invitation, Newcomer
from board.moderation.admin.players import PlayerToolsAdmin
from board.moderation.admin.spam import RemoveSpammer
from board.moderation.admin.tools import ToolAdmin
from board.signup import gate, review

Status = User.Status
access.register_for_moderators(HeldText)

# One line for each account, since one decision settles all of its posts.
FIRSTS = HeldText.objects.values("player").annotate(first=Min("pk")).values("first")
HELD = HeldText.objects.filter(pk__in=FIRSTS).select_related("player", "thread")


@admin.register(User)
class PlayerAdmin(PlayerToolsAdmin):
    queues_hold_up_players = True
    actions = ["approve", "decline", "vouch", *PlayerToolsAdmin.actions]
    queues = [Queue("New accounts to approve", gate.applicants())]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return [*self.fields, *(["application"] if obj and not obj.is_admitted else [])]

    @admin.display(description="They wrote")
    def application(self, player: User) -> str:
        written = Newcomer.objects.filter(player=player).values_list("message", flat=True)
        return written.first() or "Nothing."

    def action_applies(self, action: str, row: User) -> bool:
        statuses = {
            "approve": (Status.WAITING, Status.DECLINED),
            "decline": (Status.WAITING,),
            "vouch": (Status.WAITING, Status.NEW),
        }
        return super().action_applies(action, row) and row.status in statuses.get(action, Status)

    @admin.action(description="Approve the account", permissions=["view"])
    def approve(self, request: HttpRequest, players: QuerySet[User]) -> HttpResponse | None:
        answer = partial(review.answer, moderator=signed_in(request), is_approved=True)
        return self.act_on_each(request, players, lambda it: answer(player=it), "Approved")

    @admin.action(description="Decline the account", permissions=["view"])
    def decline(self, request: HttpRequest, players: QuerySet[User]) -> HttpResponse | None:
        answer = partial(review.answer, moderator=signed_in(request), is_approved=False)
        return self.act_on_each(request, players, lambda it: answer(player=it), "Declined")

    @admin.action(description="Vouch, and end its limits", permissions=["view"])
    def vouch(self, request: HttpRequest, players: QuerySet[User]) -> HttpResponse | None:
        vouch = partial(review.vouch, moderator=signed_in(request))
        return self.act_on_each(request, players, lambda it: vouch(player=it), "Vouched for")


@admin.register(HeldText)
class HeldTextAdmin(ToolAdmin):
    queues_hold_up_players = True
    list_display = ["__str__", "text", "at"]
    fields = ["player", "description", "reason", "text", "others"]
    list_select_related = ["player", "thread"]
    search_fields = ["player__username", "text"]
    actions = ["publish", "send_back"]
    queues = [Queue("Posts held for review", HELD)]

    @admin.display(description="Also held")
    def others(self, held: HeldText) -> str:
        texts = held.player.held_texts.exclude(pk=held.pk)
        return render_to_string("admin/_held.html", {"texts": texts})

    @admin.action(description="Post it all, and vouch for its writer", permissions=["view"])
    def publish(self, request: HttpRequest, texts: QuerySet[HeldText]) -> HttpResponse | None:
        writers = User.objects.filter(pk__in=texts.values("player"))
        vouch = partial(review.vouch, moderator=signed_in(request))
        return self.act_on_each(request, writers, lambda it: vouch(player=it), "Vouched for")

    @admin.action(description="Send it back to its writer", permissions=["view"])
    def send_back(self, request: HttpRequest, texts: QuerySet[HeldText]) -> HttpResponse | None:
        send_back = partial(review.send_back, moderator=signed_in(request))
        return self.act_on_each(request, texts, lambda it: send_back(held=it), "Sent back")


class RemoveWriter(RemoveSpammer):
    model, slug, label, lookup = HeldText, "spam", "Remove its writer as a spammer", "player"


@admin.register(Invitation)
class InvitationAdmin(ModeratorsEdit):
    list_display = ["note", "url", "uses", "places", "last_day", "is_withdrawn"]
    fields = ["note", "places", "last_day", "is_withdrawn"]
    search_fields = ["note"]
    actions = ["withdraw"]

    @admin.action(description="Withdraw the link", permissions=["view"])
    def withdraw(self, request: HttpRequest, links: QuerySet[Invitation]) -> None:
        links.update(is_withdrawn=True)
        self.message_user(request, "Nobody else can sign up by that.")

    def response_add(self, request: HttpRequest, obj: Invitation, *args: Any) -> HttpResponse:
        self.message_user(request, f"Send this link: {obj.url}")
        return redirect("admin:board_invitation_changelist")
