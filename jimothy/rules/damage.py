"""From Defense Forces to damage, in exact arithmetic and with the working shown."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache

from jimothy.rules.house_rules import HouseRules
from jimothy.rules.state import Army


class Blow(StrEnum):
    ORDINARY = "ordinary"
    ADVANCED = "advanced"  # an ordinary attack by a nation on advanced combat
    SPECIAL = "special"


@dataclass(frozen=True)
class Damage:
    amount: int
    working: tuple[str, ...]


def blow_of(army: Army, special: bool) -> Blow:
    if special:
        return Blow.SPECIAL
    return Blow.ADVANCED if army.nation.advanced else Blow.ORDINARY


def round_half_up(value: Fraction) -> int:
    return (2 * value.numerator + value.denominator) // (2 * value.denominator)


def written(value: Decimal | Fraction) -> str:
    """A figure as the slip prints it. Long ones are cut, so that 0.499999 never shows as 0.5."""
    over, under = value.as_integer_ratio()
    kept, cut = divmod(abs(over) * 100_000, under)
    whole, decimals = divmod(kept, 100_000)
    text = f"{'−' if over < 0 else ''}{whole:,}.{decimals:05}".rstrip("0").rstrip(".")
    return f"{text}…" if cut else text


@lru_cache(maxsize=4096)  # a nation strikes the same blow on most turns of a war
def damage(defense_forces: Decimal, blow: Blow, modifier: int, rules: HouseRules) -> Damage:
    """Round, cap, take an advanced nation's third, raise to the minimum, add the modifier."""
    cap = rules.damage_cap
    amount, working = _rounded_strength(defense_forces, blow, rules)
    if amount > cap and rules.cap_applies_to != "base":
        amount = cap
        working.append(f"Capped at {cap}")
    if blow is Blow.ADVANCED:
        third = round_half_up(Fraction(amount, 3))
        working.append(f"Advanced combat: a third of {amount}, rounded, is {third}")
        amount = third
    if amount < rules.minimum_damage:
        amount = rules.minimum_damage
        working.append(f"Raised to the minimum of {amount}")
    if modifier:
        working.append(f"{amount} + {modifier} damage modifier = {amount + modifier}")
        amount += modifier
    if amount > cap and rules.cap_applies_to == "total":
        amount = cap
        working.append(f"The total is capped at {cap}")
    return Damage(amount, tuple(working))


def possible(blow: Blow, modifier: int, rules: HouseRules) -> range:
    """The damage that a nation may state: from its modifier to what any Defense Forces give."""
    past_the_cap = Decimal((rules.damage_cap + 1) * rules.damage_divisor)
    most = damage(past_the_cap, blow, modifier, rules).amount
    return range(min(modifier, most), most + 1)


def forces_behind(amount: int, blow: Blow, modifier: int, rules: HouseRules) -> Decimal:
    """Defense Forces that deal this much with nothing rounded or capped away."""
    forces = Decimal(max(amount - modifier, 0) * rules.damage_divisor)
    if blow is Blow.SPECIAL:
        return round(forces / rules.special_multiplier, 2)
    return 3 * forces if blow is Blow.ADVANCED else forces


def _rounded_strength(
    defense_forces: Decimal, blow: Blow, rules: HouseRules
) -> tuple[int, list[str]]:
    """A special attack multiplies the strength first, so it is rounded only once."""
    strength = Fraction(max(defense_forces, Decimal(0))) / rules.damage_divisor
    forces = f"Defense Forces {written(defense_forces)}"
    if defense_forces < 0:
        working = [f"{forces} count as 0"]
    else:
        working = [f"{forces} ÷ {rules.damage_divisor:,} = {written(strength)}"]
    if strength > rules.damage_cap and rules.cap_applies_to == "base":
        strength = Fraction(rules.damage_cap)
        working.append(f"Strength is capped at {rules.damage_cap}")
    if blow is Blow.SPECIAL:
        times = rules.special_multiplier
        working.append(
            f"Special attack: {times} × {written(strength)} = {written(times * strength)}"
        )
        strength *= times
    amount = round_half_up(strength)
    if amount != strength:
        working[-1] += f", rounded to {amount}"
    return amount, working
