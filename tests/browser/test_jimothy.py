import json
from pathlib import Path

from playwright.sync_api import expect

from broadside.replay import replay
from tests.server import broadside

SOURCE = json.loads(
    (Path(__file__).parents[1] / "records/jimothy-source-advanced.json").read_text()
)
RAISE_TO_LEVEL_3 = """
from jimothy.models import Nation
from jimothy.rules.stat_block import StatBlock
from jimothy.nations import ledger
for nation in Nation.objects.filter(name__in=["Grenadia", "Tusk Reach"]):
    ledger.write_line(nation, StatBlock(3, 30, 0), "Raised for the authors' example")
    nation.save()
"""


def test_the_authors_advanced_war_plays_out(site, new_tab):
    raised = broadside(site.data_dir, "shell", "-c", RAISE_TO_LEVEL_3)
    assert raised.returncode == 0, raised.stderr
    grenadia, tusk = new_tab().sign_in("grenadia"), new_tab().sign_in("tusk")
    grenadia.go("/jimothy/nations/grenadia/").press("Switch advanced combat on")
    grenadia.go("/jimothy/nations/tusk_reach/").follow("Declare war on Tusk Reach")
    grenadia.press("Declare war")
    tusk.go(grenadia.page.url).play("Accept the war")

    for move, damage in zip(SOURCE["moves"], [3, 10, 3, 11, 27], strict=True):
        tab = grenadia if move["by"] == "Grenadia" else tusk
        tab.pick("Attack")
        tab.fill("Defense Forces", move["defense_forces"])
        if move.get("special"):
            tab.page.get_by_label("Make it the special attack").check()
        expect(tab.page.locator("#outcome .headline")).to_contain_text(f"{damage} damage")
        tab.play("Attack", "For the realm!")
        expect(tab.page.locator(".post .headline").last).to_contain_text(f"{damage} damage")

    tusk.sees("Victory for Grenadia", ".standing")
    tusk.sees("Grenadia is now level 4 with 35 HP.")
    tusk.page.get_by_text("Stats, rules and terms").click()
    record = tusk.page.get_by_role("link", name="Download the record").get_attribute("href")
    assert replay(tusk.page.request.get(record).json()) == replay(SOURCE)
