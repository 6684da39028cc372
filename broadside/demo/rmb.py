"""The demo's RMB war, which is counted from pasted posts."""

from datetime import timedelta

from accounts.models import User
from board.time import backdated
from jimothy.models import HouseRulesVersion
from jimothy.rmb import line_ups, pasting
from jimothy.rmb.reader import audit, split_paste

POSTS = """Marrowgate: Our lamplighters march on your windmills for 7 damage. Current HP: 20

Thistle Down: Sails at full tilt! 8 dmg, 13 hp left

Grenadia: Is anybody selling seats for this?

Marrowgate: We take 8 damage and answer with the big wick, dealing [b]7 damage[/b]. HP: 13

Thistle Down: Flour everywhere. Eight damage. Current HP: 6

Marrowgate: One last lantern, thrown with feeling, for 7 damage. Current HP: 4"""


@backdated(timedelta(days=3))
def fill(officer: User) -> None:
    line_up = line_ups.as_they_stand({"marrowgate": 1, "thistle_down": 2})
    messages = split_paste.split(POSTS, line_up)
    checked = audit.of_a_paste(messages, line_up, HouseRulesVersion.in_force().figures)
    posts = pasting.rows(messages, checked)
    pasting.count(player=officer, posts=posts, checked=checked, read_until=None)
