"""Earning points: by victory, by a deed, and by training."""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import Q

from accounts.models import User
from board.fights.sheets import locked
from board.moderation.record_changes import recorded
from board.moderation.rulings import issue_on_sheet
from board.referee import Refusal, Slip, listed
from board.time import now
from gank.characters.between_fights import check_may_reward
from gank.characters.services import check_active, notify_approvers, owned, write_to_ledger
from gank.models import Character, Encounter, Feat, LedgerLine

COURSE = timedelta(days=7)
BETWEEN_VICTORIES = timedelta(days=7)
MOST_ASKED = 3


def why_no_victory_point(encounter: Encounter, character: Character, clashed: bool) -> str | None:
    opponents = _opponents(encounter, character)
    if not clashed:
        return "it was in no clash"
    if character.owner_id in opponents:
        return "one account played both sides"
    if encounter.campaign_id:  # where the opponent is always the narrator
        return None
    lately = character.feats.filter(kind=Feat.Kind.VICTORY, earned_at__gt=now() - BETWEEN_VICTORIES)
    if lately.filter(opponents__in=opponents).exists():
        return f"one was earned from the same opponent in the last {BETWEEN_VICTORIES.days} days"
    return None


def award_victory(encounter: Encounter, character: Character, scores: Sequence[str]) -> None:
    feat = character.feats.create(
        kind=Feat.Kind.VICTORY,
        circumstance=f"Won “{encounter}”",
        scores=list(scores),
        encounter=encounter,
    )
    feat.opponents.set(_opponents(encounter, character))


def _opponents(encounter: Encounter, character: Character) -> set[int]:
    side = next(each.side for each in encounter.joined if each.character_id == character.pk)
    return {each.player_id for each in encounter.joined if each.side != side}


def add_deed(
    character: Character,
    circumstance: str,
    scores: Sequence[str],
    *,
    status: Feat.Status = Feat.Status.EARNED,
    encounter: Encounter | None = None,
) -> Feat:
    """Add a deed, at most one for each circumstance. The caller holds the lock."""
    check_active(character)
    deeds = character.feats.filter(kind=Feat.Kind.DEED).exclude(status=Feat.Status.REFUSED)
    if deeds.filter(circumstance__iexact=circumstance).exists():
        raise Refusal(f"{character} already has a feat for that.")
    if encounter and deeds.filter(encounter=encounter).exists():
        raise Refusal(f"{character} already has a narrator's feat from this encounter.")
    return character.feats.create(
        kind=Feat.Kind.DEED,
        status=status,
        circumstance=circumstance,
        scores=list(scores),
        encounter=encounter,
    )


def deed_slip(name: str, circumstance: str, scores: Sequence[str]) -> Slip:
    lines = (f"“{circumstance}”", f"It used {listed(score.title() for score in scores)}")
    return Slip(headline=f"{name} earns a point", lines=lines)


def ask(*, player: User, character: Character, circumstance: str, scores: Sequence[str]) -> None:
    with owned(player, character) as character:
        _check_earns(character)
        check_has_a_judge(character)
        if character.feats.filter(status=Feat.Status.ASKED).count() >= MOST_ASKED:
            raise Refusal(f"At most {MOST_ASKED} feats can wait for {character.judge} at once.")
        add_deed(character, circumstance, scores, status=Feat.Status.ASKED)
        notify_approvers(character, f"{character} claims a feat")


def check_has_a_judge(character: Character) -> None:
    narrators = character.campaign.narrators if character.campaign else []
    if [each.player_id for each in narrators] == [character.owner_id]:
        raise Refusal("A narrator never rewards their own character, and you narrate alone.")


def judge(*, moderator: User, feat: Feat, approve: bool, reason: str) -> None:
    with recorded(feat.character), locked(feat.character) as character:
        check_may_reward(moderator, character)
        if not decide(feat, approve=approve):
            raise Refusal(f"That feat of {character} is not waiting for approval.")
        # A refused claim is not quoted, since it may be offensive.
        earns = f"a point: “{feat.circumstance}”" if approve else "no point for a feat"
        summary = f"{character} earns {earns}"
        issue_on_sheet(moderator, character, summary, reason, aspect=f"feat-{feat.pk}")


def decide(feat: Feat, *, approve: bool) -> bool:
    """Approve or refuse a claimed feat. Return False if it was not waiting for a decision."""
    status = Feat.Status.EARNED if approve else Feat.Status.REFUSED
    asked = Feat.objects.filter(pk=feat.pk, status=Feat.Status.ASKED)
    return bool(asked.update(status=status, earned_at=now()))


def train(*, player: User, character: Character, score: str) -> None:
    with owned(player, character) as character:
        _check_earns(character)
        if character.feats.filter(Q(earned_at__gt=now()) | Q(days_left__gt=0)).exists():
            raise Refusal(f"{character} is already training, and takes one course at a time.")
        ends = (
            {"days_left": COURSE.days} if character.campaign_id else {"earned_at": now() + COURSE}
        )
        character.feats.create(
            kind=Feat.Kind.TRAINING,
            circumstance=f"A week of training in {score.title()}",
            scores=[score],
            **ends,
        )


def _check_earns(character: Character) -> None:
    if character.is_cast:
        raise Refusal("The cast earn no points. A narrator gives them any numbers.")
    if character.approval != Character.Approval.APPROVED:
        raise Refusal(f"{character} earns nothing without a narrator’s approval.")


def place(*, player: User, feat: Feat, score: str) -> None:
    """The point goes into a score that the feat used, and adds 1 to Ranking Score."""
    with owned(player, feat.character) as character:
        current = character.feats.filter(pk=feat.pk).first()
        if current is None or not current.is_ready:
            raise Refusal("That point is not there to be placed.")
        if score not in current.scores:
            raise Refusal("The point must go into a score that the feat used.")
        current.status, current.placed_in = Feat.Status.PLACED, score
        current.save()
        numbers = {score: 1, "ranking": 1}
        line = LedgerLine(reason=feat.circumstance, numbers=numbers, encounter=feat.encounter)
        write_to_ledger(character, line)
        character.build_is_final = True


def unplace(character: Character, feat: Feat, cause: str) -> None:
    """Take back a placed point, without going below 0. The caller holds the lock, and saves."""
    if feat.placed_in:
        numbers = {name: -min(1, getattr(character, name)) for name in (feat.placed_in, "ranking")}
        write_to_ledger(character, LedgerLine(reason=cause, numbers=numbers))
        feat.status, feat.placed_in = Feat.Status.EARNED, ""
        feat.save()
