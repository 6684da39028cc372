from hypothesis import strategies as st

from jimothy.rules.house_rules import HouseRules

HOUSE_RULES = st.builds(
    HouseRules,
    damage_divisor=st.sampled_from([1, 500, 1000, 3000]),
    damage_cap=st.sampled_from([4, 5, 40]),
    cap_applies_to=st.sampled_from(["attack", "base", "total"]),
    minimum_damage=st.sampled_from([0, 0, 1, 3]),
    special_wait=st.integers(0, 4),
    special_multiplier=st.integers(1, 7),
    turn_hours=st.just(72),
)
