"""Choices for getting into an encounter, and for its host."""

from collections.abc import Iterator

from django import forms
from django.http import QueryDict

from accounts.models import User
from board.fights.choice import Choice, Submission
from board.fights.common_choices import OTHER
from board.models import Post
from board.records import MOST_FIGHTERS
from gank.characters.forms.fields import BySidesField, CharacterField
from gank.encounters import matchmaking, proposing
from gank.encounters.choices.base import EncounterChoice
from gank.encounters.progress import can_begin
from gank.models import Combatant, Encounter

LASTING = "It is lasting: damage and Absolution reach the sheet."


class Accept(EncounterChoice):
    action, label, service = "accept", "Accept the invitation", proposing.accept
    seat: Combatant

    def prepare(self) -> None:
        assert self.seat.character
        self.hint = LASTING if self.encounter.lasting else "It is a spar: no sheet changes."
        if not self.encounter.state and (forecast := matchmaking.forecast_of(self.encounter)):
            self.hint += f" {forecast}."
        self.why_not = proposing.why_cannot_fight(
            self.seat.character, lasting=self.encounter.lasting
        )


class BackOut(EncounterChoice):
    action, goes_stale, service = "decline", False, proposing.back_out
    seat: Combatant

    def prepare(self) -> None:
        self.label, self.menu = ("Leave", OTHER) if self.seat.accepted else ("Decline", "")


class Join(EncounterChoice):
    action, label = "join", "Join the encounter"

    character = forms.TypedChoiceField(coerce=int)

    def __init__(self, encounter: Encounter, player: User, data: QueryDict) -> None:
        seated = [each.character_id for each in encounter.combatants if each.character_id]
        self.is_seated = any(each.player_id == player.pk for each in encounter.combatants)
        own = player.characters.in_lobby().active()
        self.own = own.exclude(pk__in=seated).in_bulk()
        super().__init__(encounter, None, data)

    def prepare(self) -> None:
        lasting = self.encounter.lasting
        unfit = {
            pk: proposing.why_cannot_fight(each, lasting=lasting) for pk, each in self.own.items()
        }
        self.offer("character", {str(pk): self.own[pk].name for pk in unfit if not unfit[pk]})
        self.offer_sides()
        self.hint = LASTING if lasting else ""
        if self.is_seated:
            self.label, self.menu = "Bring in another character", OTHER
        fit = [self.own[pk].name for pk in unfit if not unfit[pk]]
        if len(fit) == 1:
            self.label = f"Bring in {fit[0]} too" if self.is_seated else f"Join as {fit[0]}"
        if all(unfit.values()):
            which = "another" if self.is_seated else "a"
            self.why_not = next(iter(unfit.values()), f"Make {which} character first.")

    @property
    def button(self) -> str:
        picked = self.own.get(self.is_valid() and self.cleaned_data["character"])
        return f"Join as {picked}" if picked else self.label

    def play(self, submission: Submission) -> Post:
        character = self.own[self.cleaned_data["character"]]
        return proposing.join(submission, character=character, side=self.cleaned_data["side"])


class Invite(EncounterChoice):
    action, label, menu, service = "invite", "Invite a character", OTHER, proposing.invite

    character = CharacterField()

    def prepare(self) -> None:
        self.offer_sides()


class Begin(EncounterChoice):
    action, label, service = "begin", "Begin the encounter", proposing.begin

    def prepare(self) -> None:
        if self.encounter.narrator_id and len(self.encounter.joined) > 2:
            self.fields["by_sides"] = BySidesField()
        if self.encounter.joined != self.encounter.combatants:
            self.menu, self.hint = OTHER, "Those who have not answered can still come in late."


class Cancel(EncounterChoice):
    action, label, menu, service = "cancel", "Call it off", OTHER, proposing.cancel
    hint, goes_stale = "There is no fight, and it cannot be reopened.", False


def for_seat(encounter: Encounter, seat: Combatant, data: QueryDict) -> Iterator[Choice]:
    if not seat.accepted:
        yield Accept(encounter, seat, data)
    yield BackOut(encounter, seat, data)


def for_player(encounter: Encounter, player: User, data: QueryDict) -> Iterator[Choice]:
    hosting = encounter.host_id == player.pk and encounter.state is None
    if hosting and can_begin(encounter):
        yield Begin(encounter, None, data)
    if len(encounter.combatants) < MOST_FIGHTERS:
        if encounter.open_to_all:
            yield Join(encounter, player, data)
        if proposing.may_invite(encounter, player) and not encounter.campaign_id:
            yield Invite(encounter, None, data)
    if hosting:
        yield Cancel(encounter, None, data)
