"""The governor's adoption of a trial, which is a ruling, and how it is put back."""

from collections.abc import Mapping
from dataclasses import asdict, replace

from django.db.models import QuerySet
from django.utils.text import Truncator

from accounts.models import User
from board.models import Ruling
from board.moderation import rulings
from board.moderation.parts import Change, Overturn, Part
from board.moderation.recording import recorded
from board.records import Json
from board.referee import NotAllowed, Refusal, listed
from jimothy.laboratory.wording import differences, in_words
from jimothy.models import HouseRulesVersion, Region
from jimothy.rules.house_rules import HouseRules
from jimothy.services import regions

ASPECT = "house_rules"
RUNNING_WARS = "Wars that have started keep their rules."


def adopt(*, governor: User, rules: HouseRules, reason: str) -> Ruling:
    if not governor.is_governor:
        raise NotAllowed("Only the governor changes the house rules.")
    if (home := Region.home()) is None:
        raise Refusal("Name the site’s home region first.")
    with recorded(home, aspect=ASPECT):
        if not (changes := _changes_to(rules)):
            raise Refusal("These are already the house rules.")
        version = _successor(rules, f"Adopted from the laboratory: {changes}.")
        regions.change_house_rules(governor=governor, version=version)
        summary = f"The house rules change: {changes}"
        return rulings.issue(
            moderator=governor, summary=summary, reason=reason, about=home, aspect=ASPECT
        )


def lately() -> QuerySet[Ruling]:
    """The latest adoptions and their overturns, for the rulebook to give the reasons."""
    home = Region.home() or Region()
    made = Ruling.objects.filter(subject=rulings.subject_of(home, ASPECT))
    return made.select_related("moderator", "post")[: rulings.MOST_SHOWN]


def figures_in_force() -> dict[str, str]:
    return in_words(HouseRulesVersion.in_force().figures)


def _changes_to(rules: HouseRules) -> str:
    changes = differences(HouseRulesVersion.in_force().figures, rules)
    return listed(map(str, changes)) if changes else ""


def _successor(rules: HouseRules, note: str) -> HouseRulesVersion:
    """Unsaved. Who may play, and who may decline, stay as they are."""
    current = HouseRulesVersion.in_force()
    kept = {
        each.name: getattr(current, each.name) for each in current._meta.fields if each.editable
    }
    note = Truncator(note).chars(HouseRulesVersion.NOTE_LENGTH)
    return HouseRulesVersion(**kept | asdict(rules) | {"id": None, "note": note})


class FiguresInForce(Part[Region]):
    """Every version is kept, since wars are fought under it. So to go back is a new version."""

    code, model, under, aspect = "house rules", Region, {Region: "pk"}, ASPECT

    def read(self, row: Region) -> Json:
        return asdict(HouseRulesVersion.in_force().figures)

    def describe(self, row: Region) -> Mapping[str, object]:
        return figures_in_force()

    def revert(self, row: Region, change: Change, overturn: Overturn) -> None:
        current = HouseRulesVersion.in_force()
        now = asdict(current.figures)
        due = {name: change.was[name] for name in change.fields if now[name] == change.left[name]}
        if any(now[name] != change.was[name] for name in change.fields if name not in due):
            overturn.notes.append("A figure that has been changed again since stays as it now is.")
        if not due:
            return
        rules = replace(current.figures, **due)
        if rules.minimum_damage > rules.damage_cap:
            raise Refusal("The minimum damage would be above the cap. Change one of them first.")
        regions.put_in_force(_successor(rules, f"{overturn.cause}: {_changes_to(rules)}."))
        overturn.notes.append(RUNNING_WARS)
