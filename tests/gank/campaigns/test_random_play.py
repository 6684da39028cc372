"""Members who press whatever a campaign's pages offer them."""

from collections import Counter
from random import Random
from urllib.parse import urljoin

import pytest

from board.models import Fight, FightTask
from gank.campaigns import services as campaigns
from gank.models import Character
from tests.factories import fresh
from tests.gank.campaigns.steps import in_the_cast, open_scene, seat
from tests.gank.steps import assert_ledger_adds_up
from tests.moves import make_move
from tests.seeds import LONG, SEEDS

LEAST_STEPS, MOST_STEPS = 70 if LONG else 30, 400
TO_REACH = [("scene", "clash"), ("scene", "fight"), ("scene", "undo"), ("fight", "attack")]
# How often a move or a button is picked, beside 3 for any other.
WEIGHTS = {
    "fight": 14,
    "undo": 8,
    "time": 4,
    "attack": 12,
    "allow": 20,
    "yield": 8,
    "damage": 8,
    "narrated_draw": 8,
    "close": 1,
    "send_off": 1,
    "Approve": 30,
    "Reopen": 60,
    "Retire": 1,
    "Leave": 1,
    "Remove": 1,
    "End": 1,
}
OUTSIDE_THE_CAMPAIGN = ("/gank/campaigns/", "/gank/")


def pick(dice, labelled):
    return dice.choices([it for _, it in labelled], [WEIGHTS.get(k, 3) for k, _ in labelled])[0]


def fill(dice, form, prefix=""):
    """Change some fields, fill in the empty ones, and return what a browser would send."""
    for field in form.inputs:
        if not (field.name or "").startswith(prefix) or field.name in (None, "choice"):
            continue
        kind, luck = field.get("type", field.tag), dice.random()
        if kind == "select" and field.value_options and luck < 0.5:
            field.value = dice.choice(field.value_options)
        elif kind == "checkbox" and luck < (0.5 if field.name.endswith("scores") else 0.08):
            field.checked = not field.checked
        elif kind == "radio" and luck < 0.5:
            field.checked = True
        elif kind == "number" and luck < 0.15:
            field.value = str(dice.choice([-1, 0, 2, 4, 12, 30, 10**12]))
        elif kind in ("text", "textarea") and not (field.value or "").strip() and luck < 0.9:
            field.value = dice.choice(["Brine", "outsider", *[f"Gull {dice.randrange(999)}"] * 6])
    data = {}
    for name, value in form.form_values():
        data.setdefault(name, []).append(value)
    return data


def move(dice, page, done):
    forms = page.select("form#composer")
    keys = [each.get("value") for each in page.select("#moves [name=choice]:not([disabled])")]
    if not forms:
        return page
    if not keys or dice.random() < 0.1:
        return page.surfer.post(page.url, fill(dice, forms[0]) | {"say": 1})
    where = "fight" if page.select(".fighters") else "scene"
    actions = [(each.rstrip("_0123456789"), each) for each in keys]
    missing = [it for it in actions if (where, it[0]) in TO_REACH and not done[where, it[0]]]
    key = pick(dice, missing or actions)
    data = fill(dice, forms[0], f"{key}-") | {"choice": key, "play": 1, "text": "And so."}
    after = page.surfer.post(page.url, data)
    done[where, key.rstrip("_0123456789")] += after.status == 200
    return after


def browse(dice, page):
    """Follows up to two of the campaign's links, and presses a button."""
    for _ in range(dice.choice([0, 1, 1, 2])):
        links = {each.get("href") for each in page.select("main a[href^='/gank/']")}
        if links := sorted(links - {*OUTSIDE_THE_CAMPAIGN}):
            page = page.surfer.get(dice.choice(links))
    buttons = page.select("main form[method=post] button[type=submit]")
    if not buttons:
        return page
    button = pick(dice, [(each.text_content().split()[0], each) for each in buttons])
    form = next(button.iterancestors("form"))
    data = fill(dice, form) | (
        {button.get("name"): button.get("value")} if button.get("name") else {}
    )
    url = urljoin(page.url, button.get("formaction") or form.get("action", ""))
    page = page.surfer.post(url, data)
    return page.submit("Confirm") if page.select("#effects") else page


def step(dice, campaign, players, done):
    members = [each for each in players if each.user.pk in campaign.members_by_id]
    narrators = [each for each in members if campaign.is_narrated_by(each.user)]
    awaited = [each for each in members if each.user.fight_tasks.exists()]
    player, luck = dice.choice([*members, *narrators * 4, *awaited * 2]), dice.random()
    fights = campaign.encounters.order_by("-pk")
    if (fights.filter(status__in=Fight.OPEN) and luck < 0.45) or (fights and luck < 0.1):
        return move(dice, player.get(fights[0]), done)
    if luck < 0.72:
        return move(dice, player.get(dice.choice(campaign.scenes.all())), done)
    if luck < 0.86:
        return browse(dice, player.get(dice.choice(campaign.characters.all())))
    return browse(dice, player.get(campaign))


def has_gone_far_enough(campaign, done):
    """Any change to a page changes what a seed picks, so play goes on until this holds."""
    has_a_result = campaign.encounters.filter(told_in__isnull=False).exists()
    return has_a_result and all(done[each] for each in TO_REACH)


@pytest.mark.usefixtures("stored_tasks_are_checked")
@pytest.mark.parametrize("seed", SEEDS)
def test_random_play_breaks_no_page_and_no_ledger(
    seed, wait, campaign, brine, sable, thug, narrator, tusk, grenadia
):
    dice, done, players = Random(seed), Counter(), [narrator, tusk, grenadia]
    captain = in_the_cast(campaign, narrator, "Captain", recurs=True, body=14)
    scene = open_scene(campaign, narrator, brine, sable, thug, captain)
    make_move(narrator, scene, "A night passes")  # so that there is something to undo
    for each in (tusk, grenadia):  # first, since nobody clashes in a scene while in a fight
        move(dice, each.get(scene), done)
    for number in range(MOST_STEPS):
        if number >= LEAST_STEPS and has_gone_far_enough(campaign, done):
            break
        wait(hours=80 if dice.random() < 0.03 else 1)
        page = step(dice, campaign := fresh(campaign), players, done)
        assert page.status in (200, 403, 404, 409)

        campaign = fresh(campaign)
        assert campaign.narrators
        assert not FightTask.objects.exclude(player__in=list(campaign.members_by_id))
        for each in Character.objects.all():
            assert_ledger_adds_up(each)
            assert abs(each.integrity) <= each.natural_integrity
        if campaign.is_ended:
            senior = campaign.narrators[0].player
            campaigns.set_ended(player=senior, campaign=campaign, is_ended=False)
        seat(campaign, *(each for each in players if each.user.pk not in campaign.members_by_id))

    assert has_gone_far_enough(campaign, done), done
    assert "Fog rolls in." in narrator.get(campaign).follow("Read the chronicle")
