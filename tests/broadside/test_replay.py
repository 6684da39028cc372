import json
import subprocess
import sys
from pathlib import Path

import pytest

from broadside.replay import LARGEST_RECORD, replay_file
from tests.server import broadside

RECORDS = Path(__file__).parent.parent / "records"
EXAMPLES = sorted(path for path in RECORDS.glob("*.json") if ".expected" not in path.name)
BASIC = RECORDS / "jimothy-source-basic.json"


def part_like(actual, expected):
    """A result may have further keys."""
    if isinstance(expected, dict):
        return {key: part_like(actual[key], value) for key, value in expected.items()}
    if isinstance(expected, list):
        return [part_like(a, e) for a, e in zip(actual, expected, strict=True)]
    return actual


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_a_worked_example_gives_its_result(path):
    expected = json.loads(path.with_suffix(".expected.json").read_text())
    assert part_like(replay_file(path), expected) == expected


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("{", "", "not JSON"),
        ('"format": 1', '"format": 2', "format"),
        ('"jimothy"', '"chess"', "game"),
        ('"max_hp": 20, ', "", "nations > 1 > max_hp"),
        ('"attack"', '"parley"', "parley"),
        ('"advanced": false', '"advanced": true', "advanced combat needs level 3"),
        ('"level": 1', '"level": -1', "level"),
        ('"level": 1', '"level": true', "level"),
        ('"10200"', '"NaN"', "finite"),
        ('"10200"', '"1e999999999"', "digits"),
        ("12:00:00Z", "12:00:00", "offset"),
        ('"side": 2', '"side": 1', "two sides"),
        ('"name": "Grenadia"', '"name": "Tusk Reach"', "Two fighters"),
    ],
)
def test_a_file_that_is_no_record_says_why(tmp_path, old, new, words):
    (tmp_path / "bad.json").write_text(BASIC.read_text().replace(old, new, 1))
    assert words in replay_file(tmp_path / "bad.json")["error"]


def test_a_record_past_the_limit_is_refused(tmp_path):
    (tmp_path / "big.json").write_text(BASIC.read_text() + " " * LARGEST_RECORD)
    assert replay_file(tmp_path / "big.json") == {"error": "A record is at most 5 MB."}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_record_saved_on_windows_reads_the_same(tmp_path, encoding):
    (tmp_path / "saved.json").write_text(BASIC.read_text(), encoding, newline="\r\n")
    assert replay_file(tmp_path / "saved.json") == replay_file(BASIC)


def test_the_command_prints_a_line_a_file_and_touches_no_data(tmp_path):
    late = RECORDS / "jimothy-one-second-late.json"
    done = broadside(tmp_path / "data", "replay", BASIC, tmp_path / "absent.json", late)
    result, error, refused = map(json.loads, done.stdout.splitlines())
    assert (result["damage"], refused["refused"]["move"]) == ([10, 9, 11], 2)
    assert "Cannot read" in error["error"]
    assert done.returncode == 1
    assert broadside(tmp_path / "data", "replay", BASIC).returncode == 0
    assert not (tmp_path / "data").exists()


def test_the_rules_load_no_django():
    program = "import sys, broadside.replay; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
