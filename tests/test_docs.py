import json
import re
from pathlib import Path

import pytest

from broadside.replay import replay

CHECKOUT = Path(__file__).parent.parent


def read(name):
    return (CHECKOUT / name).read_text()


def test_hosting_lists_every_setting():
    name = r"(BROADSIDE_\w+|\w+_URL)"
    in_code = set(re.findall(rf'env\.\w+\(\s*"{name}"', read("broadside/settings.py")))
    assert set(re.findall(rf"^\| `{name}`", read("docs/hosting.md"), re.M)) == in_code != set()


def test_the_example_records_replay_as_shown():
    blocks = re.findall(r"```json(.*?)```", read("docs/records.md"), re.S)
    war, result_of_war, encounter, result_of_encounter = map(json.loads, blocks)
    results = json.loads(json.dumps([replay(war), replay(encounter)]))
    assert results == [result_of_war, result_of_encounter]


@pytest.mark.parametrize("game", ["Jimothy", "Gank"])
def test_records_lists_every_move(game):
    section = read("docs/records.md").split(f"## {game}")[1].split("\n## ")[0]
    first_column = re.findall(r"^\| (`.*?) \|", section.split("| Type |")[1], re.M)
    in_code = re.findall(r'type: Literal\["(\w+)"\]', read(f"{game.lower()}/rules/moves.py"))
    assert set(re.findall(r"\w+", " ".join(first_column))) == set(in_code)
