import json
import subprocess
import sys

from tests.jimothy.rmb.pastes import WAR


def run(tmp_path, posts, roster="Nation,Level\nTusk Reach,1\nGrenadia,1"):
    (tmp_path / "posts").write_text(posts, encoding="utf-16")
    (tmp_path / "roster").write_text(roster)
    command = [sys.executable, "-c", "from broadside.cli import main; main()"]
    command += ["audit", "posts", "--roster", "roster"]
    no_database = {"DATABASE_URL": "nonsense"}
    done = subprocess.run(command, cwd=tmp_path, env=no_database, capture_output=True, check=False)
    return done.returncode, json.loads(done.stdout)


def test_the_command_prints_one_line_and_exits_1_for_a_mistake(tmp_path):
    status, result = run(tmp_path, WAR)
    assert (status, result["winners"]) == (0, ["Tusk Reach"])
    second = {"post": 3, "by": "Grenadia", "damage": 6, "hp": 9, "special": False}
    assert result["attacks"][1] == second
    assert run(tmp_path, WAR.replace("HP: 9", "HP: 8"))[0] == 1


def test_the_command_says_what_it_expected(tmp_path):
    assert "Start each post with" in run(tmp_path, "Dear diary")[1]["error"]
    assert "gives its damage" in run(tmp_path, "Grenadia: Hello")[1]["note"]
    assert run(tmp_path, WAR, "Grenadia,1") == (
        2,
        {"error": "The roster must name two or more nations."},
    )
