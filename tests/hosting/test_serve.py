"""The real command, on real data folders."""

import re
import socket
import stat

import httpx
import pytest

from tests.hosting.sites import Remote
from tests.originals import demo, migrated
from tests.server import Server, broadside, free_port

A_TIE_AND_AN_EDIT = """
from gank.encounters.proposing import accept
from tests import factories, seed
cast = [factories.make_character(factories.player(name), name) for name in ("Mid", "Zed", "Abe")]
encounter = factories.open_encounter(*cast, free_for_all=True)
for character in cast[1:]:
    accept(seed.submission(encounter.pk, character))
CatalogueEntry.objects.filter(name="Pangolin").update(description="Edited by a moderator.")
print(encounter.get_absolute_url())
"""


def get(url):
    return httpx.get(url, trust_env=False)


def test_an_empty_folder_needs_no_configuration(tmp_path):
    with Server(tmp_path) as server:
        link = re.search(r"http\S+/setup/\S+", server.output)[0]
        assert "Found this site" in get(link).text
        assert get(f"{server.url}/static/site.css").headers["content-type"].startswith("text/css")
        assert "URLconf" not in get(f"{server.url}/nowhere/").text
    assert stat.S_IMODE((tmp_path / "secret-key").stat().st_mode) == 0o600
    with Server(tmp_path) as again:
        assert link.rsplit("/setup/")[1] in again.output


def test_the_demo_and_a_real_site_are_kept_apart(tmp_path):
    with Server(demo(tmp_path / "demo"), "--demo") as server:
        assert "broadside-demo" in server.output
    refused = broadside(tmp_path / "demo", "serve", "--port", free_port())
    assert "Serve it with --demo" in refused.stderr

    migrated(tmp_path / "real")
    broadside(
        tmp_path / "real", "createsuperuser", "--noinput", "--username=ada", "--email=a@b.test"
    )
    refused = broadside(tmp_path / "real", "serve", "--demo", "--port", free_port())
    assert "holds a real site" in refused.stderr


def test_the_demo_listens_on_loopback_only(tmp_path):
    assert "loopback only" in broadside(tmp_path, "serve", "--demo", "--host", "0.0.0.0").stderr


def test_a_taken_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"listen on 127.0.0.1:{port}" in broadside(tmp_path, "serve", "--port", port).stderr


def test_a_restart_keeps_a_tied_order_and_an_edited_catalogue(new_site):
    site = new_site("sqlite").seed(wars=0)
    url = site.do("shell", "-v0", "-c", A_TIE_AND_AN_EDIT).strip()
    for seed in "12":
        with site.server(PYTHONHASHSEED=seed) as server:
            reader = Remote(server.url)
            assert reader.get(url).texts(".fighters a") == ["Mid", "Zed", "Abe"]
            assert "Edited by a moderator." in reader.get("/rules/gank/")


@pytest.mark.parametrize(
    ("name", "value", "complaint"),
    [
        ("DATABASE_URL", "garbage", "must look like postgres://"),
        ("DATABASE_URL", "postgres://me:sec/ret@127.0.0.1/site", "Percent-encode"),
        ("DATABASE_URL", "sqlite://", "the name of a database"),
        ("EMAIL_URL", "127.0.0.1:25", "must look like smtp"),
        ("BROADSIDE_URL", "broadside.example.org", "must look like https://"),
        ("BROADSIDE_URL", "https://example.org/forum", "cannot live under a path"),
        ("BROADSIDE_DISCORD_WEBHOOK", "http://127.0.0.1:1:/secret", "must look like https://"),
        ("BROADSIDE_STREAMS", "lots", "must be a whole number"),
        ("BROADSIDE_DATA_DIR", __file__, "File exists"),
    ],
)
def test_a_wrong_setting_is_named_in_one_line(tmp_path, name, value, complaint):
    [line] = broadside(tmp_path, "check", **{name: value}).stderr.splitlines()
    assert name in line
    assert complaint in line
    assert "sec" not in line


def test_settings_are_read_as_people_type_them(tmp_path):
    typed = {
        "BROADSIDE_STREAMS": " 7,000 ",
        "BROADSIDE_POSTS_PER_MINUTE": "",
        "BROADSIDE_URL": "HTTPS://Example.org/ ",
    }
    read = broadside(tmp_path, "diffsettings", **typed).stdout
    for line in ("MOST_STREAMS = 7000", "PER_MINUTE = 30", "SITE_URL = 'https://example.org'"):
        assert line in read


def test_a_command_on_an_empty_folder_says_what_to_do(tmp_path):
    complaint = broadside(tmp_path, "extend_clocks", 1).stderr
    assert complaint.startswith("Cannot use the database")


def test_help_knows_our_own_commands(tmp_path):
    assert "--workers" in broadside(tmp_path, "help", "serve").stdout
