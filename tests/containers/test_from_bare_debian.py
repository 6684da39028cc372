"""Both short ways of docs/hosting.md, from the log's link to a played turn over HTTPS."""

import os
import re
import ssl
import subprocess
from contextlib import suppress

import httpx
import pytest
from PIL import Image

from tests.containers.build import DOMAIN, root_of
from tests.containers.conftest import CLIENTS
from tests.containers.installations import WithCompose, WithTheScript, compose_services
from tests.hosting.sites import Remote, hears
from tests.pictures import saved
from tests.released.players import PASSWORD, Player
from tests.server import eventually

PASSWORDS = dict.fromkeys(["password1", "password2"], PASSWORD)


def browser(site, address=CLIENTS[0], **headers):
    trust = ssl.create_default_context(cafile=site.trusted)
    transport = httpx.HTTPTransport(verify=trust, local_address=address)
    return Player(site, transport=transport, headers={"Origin": site.url} | headers)


def answers(site):
    with suppress(httpx.TransportError):
        return browser(site).get("/healthz").text == "ok"


def newcomer(site, name):
    player = browser(site)
    player.get("/accounts/signup/").submit("Sign Up", username=name, **PASSWORDS)
    player.get("/jimothy/found/").submit("Add the nation", name=name, defense_forces="1000")
    return player


@pytest.fixture(scope="module", params=[WithCompose, WithTheScript])
def site(request, authority, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("site"), authority).running() as site:
        try:
            eventually(lambda: answers(site), 180)
        finally:
            print(site.log.read_text())
        [link] = re.findall(rf"{site.url}/setup/\S+", site.log.read_text())
        site.governor = browser(site)
        site.governor.get(link).submit(
            "Open the site", username="ada", **PASSWORDS, region="Jimothy", open_to_all=True
        )
        site.north, site.south = newcomer(site, "north"), newcomer(site, "south")
        yield site


def test_plain_http_leads_to_the_issued_certificate(site):
    reply = browser(site).client.get(f"http://{DOMAIN}/")
    assert (reply.url, reply.status_code) == (f"{site.url}/", 200)
    issuer = reply.extensions["network_stream"].get_extra_info("ssl_object").getpeercert()["issuer"]
    assert "Pebble" in str(issuer)


def test_a_turn_is_played_and_streamed(site):
    war = site.north.get("/jimothy/declare/").submit("Declare war", enemies="south").url
    site.south.play(war, "Accept the war")
    with Remote(site.url).watching({"url": war.partition("?")[0]}) as stream:
        site.north.play(war, "Attack", "Through Caddy.", defense_forces="1000")
        assert hears(stream, "Through Caddy.")


def test_a_picture_of_30_mb_is_taken(site):
    picture = saved(Image.frombytes("RGB", (3200, 3200), os.urandom(3 * 3200**2)), "PNG")
    assert 30_000_000 < len(picture) < 30 * 1024**2
    form = site.north.get("/jimothy/nations/north/").follow("Edit")
    page = form.submit("Save", flag=("flag.png", picture))
    assert page.select("main img[src^='/pictures/']"), page.error


def test_limits_count_the_clients_own_address_whatever_it_claims(site):
    def sign_up(address, claim):
        form = browser(site, address, **{"X-Forwarded-For": claim}).get("/accounts/signup/")
        return form.submit("Sign Up").status

    assert [sign_up(CLIENTS[0], f"192.0.2.{n}") for n in range(3)] == [200, 200, 429]
    assert sign_up(CLIENTS[1], CLIENTS[0]) == 200


def test_nothing_runs_as_root(site):
    users = [re.search(r"Uid:\s+(\d+)", (it / "status").read_text())[1] for it in site.processes()]
    assert len(users) == 2
    assert "0" not in users


def test_the_doctor_finds_a_sound_site_that_has_backed_itself_up(site):
    said = site.run("doctor")
    assert said.returncode == 0, said.stdout
    assert f"{site.url} answers" in said.stdout
    form = site.governor.get("/admin/health/").follow("Daily")
    file = site.governor.client.get(form.submit("Continue", password=PASSWORD).url + "?file")
    assert file.content.startswith(b"SQLite format 3")
    assert int(file.headers["Content-Length"]) == len(file.content)


@pytest.mark.parametrize("site", [WithCompose], indirect=True)
def test_the_health_check_passes(site):
    _, *command = site.config["broadside"]["healthcheck"]["test"]
    assert subprocess.run(site.service("broadside", command)).returncode == 0


@pytest.mark.parametrize("site", [WithCompose], indirect=True)
def test_a_backup_is_piped_into_a_new_servers_volume(site, tmp_path):
    new = WithCompose(tmp_path, site.trusted)
    file = subprocess.check_output(site.command("backup", "-"))
    subprocess.run(new.command("restore", "-"), input=file, check=True)
    assert "off for ada" in new.run("reset_sign_in").stdout
    assert not list(root_of(new.container).glob("usr/src/broadside/.*"))


def test_postgresql_is_an_option_in_the_same_file(tmp_path):
    plain = compose_services(tmp_path, BROADSIDE_DOMAIN=DOMAIN)
    assert (set(plain), plain["broadside"]["environment"]["DATABASE_URL"]) == (
        {"broadside", "caddy"},
        "",
    )
    chosen = compose_services(
        tmp_path, BROADSIDE_DOMAIN=DOMAIN, COMPOSE_PROFILES="postgres", POSTGRES_PASSWORD="hush"
    )
    url = chosen["broadside"]["environment"]["DATABASE_URL"]
    assert url == "postgres://broadside:hush@postgres/broadside"
    assert chosen["postgres"]["environment"]["POSTGRES_PASSWORD"] == "hush"
