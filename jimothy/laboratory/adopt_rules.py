"""Adopting new house rules as a ruling, and overturning that ruling."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet
from django.template.defaultfilters import yesno
from django.utils.text import Truncator

from accounts.models import User
from board import roles
from board.models import Ruling
from board.moderation import rulings
from board.moderation.record_changes import recorded
from board.moderation.snapshots import Change, Overturn, Snapshot
from board.records import Json
from board.referee import Refusal, listed
from jimothy.models import HouseRulesVersion, Region
from jimothy.regions import services as regions
from jimothy.regions.describe_rules import differences, in_words
from jimothy.rules.house_rules import HouseRules

ASPECT = "house_rules"
RUNNING_WARS = "Wars that have started keep their rules."


def adopt(*, governor: User, rules: HouseRules, reason: str) -> Ruling:
    note = f"Adopted from the laboratory: {_changes_to(_next_version(asdict(rules)))}."
    return change(governor=governor, version=_next_version(asdict(rules), note), reason=reason)


def change(*, governor: User, version: HouseRulesVersion, reason: str) -> Ruling:
    roles.check_governor(governor, "changes the house rules")
    with recorded(home := Region.home() or Region(), aspect=ASPECT):
        if why := why_no_change(version):
            raise Refusal(why)
        summary = f"The house rules change: {_changes_to(version)}"
        regions.change_house_rules(governor=governor, version=version)
        return rulings.issue(
            moderator=governor, summary=summary, reason=reason, about=home, aspect=ASPECT
        )


def why_no_change(version: HouseRulesVersion) -> str | None:
    if Region.home() is None:
        return "Name the site’s home region first."
    return None if _changes_to(version) else "These are already the house rules."


def latest_rulings() -> QuerySet[Ruling]:
    """The latest adoptions and their overturns. The rulebook shows their reasons."""
    home = Region.home() or Region()
    made = Ruling.objects.filter(subject=rulings.subject_of(home, ASPECT))
    return made.select_related("moderator", "post")[: rulings.MOST_SHOWN]


def figures_in_force() -> dict[str, str]:
    return in_words(HouseRulesVersion.in_force().figures)


def _terms(version: HouseRulesVersion) -> dict[str, Any]:
    fields = (each.name for each in version._meta.fields if each.editable)
    return {name: getattr(version, name) for name in fields if name not in ("id", "note")}


def _other_terms(version: HouseRulesVersion) -> dict[str, object]:
    """The settings that are not part of `HouseRules`, formatted for display."""
    others = _terms(version).keys() - asdict(version.figures).keys()
    values = {name.replace("_", " "): getattr(version, name) for name in sorted(others)}
    return {
        name: yesno(it) if isinstance(it, bool) else it or "none" for name, it in values.items()
    }


def _changes_to(version: HouseRulesVersion) -> str:
    current = HouseRulesVersion.in_force()
    before = _other_terms(current)
    changes = list(map(str, differences(current.figures, version.figures)))
    changes += [
        f"{name} from {before[name]} to {it}"
        for name, it in _other_terms(version).items()
        if it != before[name]
    ]
    return listed(changes) if changes else ""


def _next_version(terms: Mapping[str, Any], note: str = "") -> HouseRulesVersion:
    """An unsaved copy of the version in force, with `terms` changed."""
    note = Truncator(note).chars(HouseRulesVersion.NOTE_LENGTH)
    return HouseRulesVersion(**_terms(HouseRulesVersion.in_force()) | dict(terms), note=note)


class FiguresInForce(Snapshot[Region]):
    """Wars refer to old versions, so reverting a change creates a new version."""

    code, model, under, aspect = "house rules", Region, {Region: "pk"}, ASPECT

    def read(self, row: Region) -> Json:
        return _terms(HouseRulesVersion.in_force())

    def describe(self, row: Region) -> Mapping[str, object]:
        others = _other_terms(HouseRulesVersion.in_force())
        return {**figures_in_force(), **{name.capitalize(): it for name, it in others.items()}}

    def revert(self, row: Region, change: Change, overturn: Overturn) -> None:
        now = _terms(HouseRulesVersion.in_force())
        due = {name: change.was[name] for name in change.fields if now[name] == change.left[name]}
        if any(now[name] != change.was[name] for name in change.fields if name not in due):
            overturn.notes.append("A figure that has been changed again since stays as it now is.")
        if not due:
            return
        rules = _next_version(due)
        if rules.minimum_damage > rules.damage_cap:
            raise Refusal("The minimum damage would be above the cap. Change one of them first.")
        regions.put_in_force(_next_version(due, f"{overturn.cause}: {_changes_to(rules)}."))
        overturn.notes.append(RUNNING_WARS)
