"""House rules, and the changes between two sets of them, in words."""

from dataclasses import dataclass

from jimothy.rules.house_rules import HouseRules

LABELS = {
    "damage_divisor": "Damage divisor",
    "damage_cap": "Damage cap",
    "minimum_damage": "Minimum damage",
    "special_wait": "Special wait",
    "special_multiplier": "Special multiplier",
    "turn_hours": "Hours a turn",
    "cap_applies_to": "The cap covers",
}
COVERS = {"attack": "each attack", "base": "strength only", "total": "the modifier too"}


@dataclass(frozen=True)
class Difference:
    label: str
    was: str
    now: str

    def __str__(self) -> str:
        return f"{self.label.lower()} {self.now} (was {self.was})"


def in_words(rules: HouseRules) -> dict[str, str]:
    values = {label: getattr(rules, name) for name, label in LABELS.items()}
    return {label: COVERS.get(value) or f"{value:,}" for label, value in values.items()}


def differences(before: HouseRules, after: HouseRules) -> list[Difference]:
    was, now = in_words(before), in_words(after)
    return [Difference(label, was[label], now[label]) for label in was if was[label] != now[label]]
