"""A campaign's characters: built there or copied in, and approved by a narrator."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from accounts.models import User
from board import permissions
from board.fights.sheets import check_owner, locked
from board.models import Notification, Picture
from board.notifications.notify import notify
from board.referee import NotAllowed, Refusal
from board.threads import posting
from gank.campaigns import common, scenes
from gank.catalogue.entries import Catalogue
from gank.characters import between_fights, feats
from gank.characters import services as characters
from gank.models import Alteration, Campaign, Character, Feat, LedgerLine
from gank.models.characters import INFO, NUMBERS
from gank.rules.building import Build

MOST_FOR_A_PLAYER = 5
Approval = Character.Approval


def build(*, player: User, campaign: Campaign, **choices: Any) -> Character:
    with locked(campaign) as campaign:
        _check_room(player, campaign)
        return _request_approval(characters.create(player=player, campaign=campaign, **choices))


def copy_in(*, player: User, campaign: Campaign, original: Character, name: str = "") -> Character:
    """Copy a lobby character in at full strength. The two sheets are then independent."""
    with locked(campaign) as campaign:
        _check_room(player, campaign)
        check_owner(player, original)
        if original.campaign_id or not original.is_active:
            raise Refusal("Only a character who plays in the lobby can be copied in.")
        kept = (*INFO, "standing_answer", "build", "build_is_final")
        permissions.check_game_is_on(campaign.game)
        characters.check_room(player)
        copy = Character(
            owner=player, campaign=campaign, **{it: getattr(original, it) for it in kept}
        )
        characters.set_name(copy, name or original.name)
        copy.picture = Picture.replacing(None, original.picture.data if original.picture else b"")
        numbers = {number: getattr(original, number) for number in NUMBERS} | {
            "integrity": original.natural_integrity,
            "skill_points": original.natural_skill_points,
        }
        line = LedgerLine(reason="Copied from the lobby", numbers=numbers, ranks=original.ranks)
        characters.write_to_ledger(copy, line)
        for item in original.swag.values("entry_id", "name", "equipped", "is_starting_pick"):
            copy.swag.create(**item)
        written = original.alterations.filter(status=Alteration.Status.DONE)
        for alteration in written.values("status", "text", "ability", "amount", "when"):
            copy.alterations.create(**alteration)
        return _request_approval(copy)


def faults_in_build(character: Character, catalogue: Catalogue) -> list[str]:
    """Return how the build breaks the campaign's rules, as one copied from the lobby may."""
    if not character.build:
        return []
    return list(catalogue.reckon(Build(**character.build)).faults)


def ask_again(*, player: User, character: Character) -> None:
    with characters.owned(player, character) as character:
        if character.approval != Approval.SENT_BACK:
            raise Refusal(f"{character} has not been sent back.")
        _request_approval(character)


def approve(*, player: User, character: Character, seen: str | None = None) -> None:
    """Approve a character. `seen` is the id of the newest ledger line that the narrator saw."""
    with _judged(player, character) as (campaign, character):
        _check_waits(character.approval == Approval.ASKED, character)
        if seen not in (None, str(character.ledger.values_list("pk", flat=True).first())):
            raise Refusal(f"{character} has changed since you opened the sheet. Look again.")
        character.approval, character.build_is_final = Approval.APPROVED, True
        character.sent_back_for = ""
        # A player who is already in the party may have chosen not to follow a scene.
        if not campaign.characters.party().filter(owner=character.owner).exists():
            scenes.follow_open_scenes(campaign, character.owner)
        common.note(campaign, f"{character} joins the party")
        _notify_owner(player, character, f"{player} has approved {character}")


def send_back(*, player: User, character: Character, reason: str) -> None:
    """Refuse a character, or withdraw the approval of one that has not fought."""
    with _judged(player, character, leaves_its_scenes=True) as (_, character):
        _check_waits(character.approval in (Approval.ASKED, Approval.APPROVED), character)
        has_fought = character.seats.exists()
        if character.is_cast or (has_fought and character.approval == Approval.APPROVED):
            raise Refusal(f"{character} has fought here, and can no longer be sent back.")
        character.approval, character.sent_back_for = Approval.SENT_BACK, reason
        has_grown = character.feats.filter(status=Feat.Status.PLACED).exists()
        character.build_is_final = has_fought or has_grown
        _notify_owner(player, character, f"{player} has sent {character} back: “{reason}”")


def set_stand_in(*, player: User, character: Character, stand_in: User | None) -> None:
    """Let another member take the character's turns in fights, while they are a member."""
    with characters.owned(player, character) as character:
        if character.campaign is None or character.is_cast:
            raise Refusal("That is for a player's character in a campaign.")
        if stand_in and stand_in.pk not in character.campaign.members_by_id:
            raise Refusal(f"{stand_in} is not a member.")
        if stand_in and stand_in != character.stand_in:
            words = f"You may now take the turns of {character}, in “{character.campaign}”"
            notify([stand_in], Notification.Kind.NEWS, words, character, sender=player)
        character.stand_in = stand_in


def judge_feat(*, player: User, feat: Feat, approve: bool) -> None:
    with _judged(player, feat.character) as (_, character):
        if approve:
            between_fights.check_not_the_narrators_own(player, character)
        _check_waits(feats.decide(feat, approve=approve), "That feat")
        verdict = "earns a point" if approve else "earns no point"
        character.ledger.create(reason=f"“{feat.circumstance}” {verdict}, says {player}")
        _notify_owner(player, character, f"{character} {verdict} for “{feat.circumstance}”")


def judge_alteration(*, player: User, alteration: Alteration, approve: bool) -> None:
    with _judged(player, alteration.character) as (_, character):
        asked = character.alterations.filter(pk=alteration.pk, status=Alteration.Status.ASKED)
        _check_waits(asked.exists(), "That alteration")
        summary = between_fights.decide_alteration(character, asked.get(), approve=approve)
        _notify_owner(player, character, summary)


@contextmanager
def _judged(
    player: User, character: Character, *, leaves_its_scenes: bool = False
) -> Iterator[tuple[Campaign, Character]]:
    if character.campaign is None:
        raise NotAllowed("That character is in no campaign.")
    with common.narrated(player, character.campaign) as campaign:
        posting.lock(campaign.talk_id or 0)
        if leaves_its_scenes:
            scenes.remove_from_scenes(campaign, character)
        with locked(character) as current:
            characters.check_active(current)
            yield campaign, current


def _check_waits(waits: bool, what: object) -> None:
    if not waits:
        raise Refusal(f"{what} is not waiting for a narrator.")


def _notify_owner(narrator: User, character: Character, words: str) -> None:
    if character.owner_id != narrator.pk:
        characters.notify_owner(character, words)


def _check_room(player: User, campaign: Campaign) -> None:
    permissions.check_member(player, campaign)
    own = campaign.characters.active().filter(owner=player, is_cast=False)
    if own.count() >= MOST_FOR_A_PLAYER:
        raise Refusal(f"A member plays at most {MOST_FOR_A_PLAYER} characters in a campaign.")


def _request_approval(character: Character) -> Character:
    character.approval = Approval.ASKED
    character.save()
    characters.notify_approvers(character, f"{character} awaits approval")
    return character
