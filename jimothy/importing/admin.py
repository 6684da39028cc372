from typing import Any

from django.contrib import admin

from accounts.admin_queues import Queue, not_their_own
from board.moderation import snapshots
from board.moderation.admin.spam import RemoveSpammer
from board.moderation.admin.tools import Tool, ToolAdmin
from board.moderation.snapshots import Root
from board.referee import Refusal
from jimothy.importing import claims
from jimothy.models import Claim

CLAIMS = Claim.objects.select_related("nation", "player")


@admin.register(Claim)
class ClaimAdmin(ToolAdmin):
    queues_hold_up_players = True
    list_display = ["nation", "player", "code", "message", "asked_at"]
    fields = ["nation", "player", "how_to_check", "message", "take_care"]
    list_select_related = ["nation", "player"]
    search_fields = ["nation__name", "player__username"]
    queues = [Queue("Claims to nations", CLAIMS, not_their_own("player"))]

    def how_to_check(self, claim: Claim) -> str:
        return (
            f"They were asked to send the number {claim.code} from {claim.nation} on NationStates, "
            "by telegram or on the regional board."
        )

    def take_care(self, claim: Claim) -> str:
        if not claim.nation.claim_token:
            return f"This would take it from {claim.nation.owner}."
        others = [str(each.player) for each in claim.nation.claims.exclude(pk=claim.pk)]
        return f"It is also claimed by {', '.join(others)}." if others else "Nobody else claims it."


class ApproveClaim(Tool):
    model, slug, label, service = Claim, "approve", "Confirm that it is theirs", claims.approve
    default_reason = "It is theirs on NationStates."
    about = "This also lets their account in, and ends its limits as a new account."

    def check_in_bulk(self) -> None:
        nation = self.row.nation
        if not nation.claim_token or nation.claims.count() > 1:
            raise Refusal(f"Another player has or claims {nation}, so settle that one by itself.")

    def facts(self) -> dict[str, object]:
        return snapshots.facts([Root.of(self.row.nation)])

    def run(self, **data: Any) -> str:
        super().run(**data)
        return "admin:index"


class RefuseClaim(ApproveClaim):
    slug, label, service = "refuse", "Refuse the claim", claims.refuse
    about, default_reason, in_bulk = "", "", True

    def check_in_bulk(self) -> None:
        return None

    def prepare(self) -> None:
        self.fields["reason"].help_text = "Only its player reads this."


class RemoveClaimant(RemoveSpammer):
    model, slug, label, lookup = Claim, "spam", "Remove its player as a spammer", "player"
