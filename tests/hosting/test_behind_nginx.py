"""The nginx.conf of the docs, with only its names and ports changed."""

import shutil
import socket
import sqlite3
import subprocess
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import pytest
import trustme

from board.live.stream import MOST_PER_CLIENT
from tests.hosting.sites import Remote, Site, hears
from tests.hosting.test_outages import nearly_out
from tests.server import broadside, eventually, free_port

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
SPOOLS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
AUTHORITY = trustme.CA()


def configure(folder, port, server, mistakes=()):
    certificate = AUTHORITY.issue_cert("127.0.0.1")
    certificate.cert_chain_pems[0].write_to_path(folder / "fullchain.pem")
    certificate.private_key_pem.write_to_path(folder / "privkey.pem")
    text = (Path(__file__).parents[2] / "docs/nginx.conf").read_text()
    for old, new in {
        "listen 80": f"listen 127.0.0.1:{free_port()}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/letsencrypt/live/broadside.example.org": str(folder),
        "http://127.0.0.1:8000": server.url,
        **dict(mistakes),
    }.items():
        assert old in text
        text = text.replace(old, new)
    spools = " ".join(f"{name}_temp_path {name};" for name in SPOOLS)
    main = "daemon off; master_process off; pid pid; events {}"
    (folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {spools} {text} }}")


def listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


@contextmanager
def proxy(folder, port, server, mistakes=()):
    configure(folder, port, server, mistakes)
    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "log"]) as nginx:
        try:
            eventually(lambda: listens(port))
            yield
        finally:
            nginx.terminate()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    assert NGINX, "nginx is not installed"
    site, port = Site(tmp_path_factory.mktemp("nginx")).seed(), free_port()
    site.url = f"https://127.0.0.1:{port}"
    site.settings |= {"BROADSIDE_URL": site.url, "BROADSIDE_SIGN_UPS_PER_HOUR": "2"}
    with site.server() as site.running, proxy(site.folder, port, site.running):
        yield site


def caller(site, address, session="", **headers):
    return Remote(site.url, session, address, {"Origin": site.url} | headers)


def test_a_turn_is_posted_and_streamed_over_https(site):
    [war] = site.wars
    with caller(site, "127.0.0.2").watching(war) as stream:
        page = caller(site, "127.0.0.3", war["sessions"]["south0"]).get(war["url"])
        assert page.play("Attack", "Through the proxy.").status == 302
        assert hears(stream, "Through the proxy.")
    assert page.response.headers["Strict-Transport-Security"] == "max-age=2592000"
    assert "Secure" in page.response.headers["Set-Cookie"]


def test_rate_limits_see_the_real_client_whatever_it_claims(site):
    def sign_up(address, claim):
        claims = {"X-Forwarded-For": claim, "X-Real-IP": claim}
        return caller(site, address, **claims).post("/accounts/signup/", {}).status

    assert [sign_up("127.0.0.4", f"127.0.1.{n}") for n in range(3)] == [200, 200, 429]
    assert sign_up("127.0.0.5", "127.0.0.4") == 200


def test_one_address_cannot_take_all_the_streams(site):
    [war], greedy = site.wars, caller(site, "127.0.0.6")
    with ExitStack() as stack:
        held = [stack.enter_context(greedy.watching(war)) for _ in range(MOST_PER_CLIENT)]
        assert f"at most {len(held)} streams" in greedy.get(f"{war['url']}stream/")
        assert hears(stack.enter_context(caller(site, "127.0.0.7").watching(war)), "ping")


def test_check_deploy_is_clean(site):
    assert "no issues" in site.do("check", "--deploy", "--fail-level=WARNING")


def test_the_doctor_names_each_mistake_in_the_proxy(site):
    def said(*mistakes):
        port = free_port()
        folder = site.folder / f"nginx-{port}"
        folder.mkdir()
        AUTHORITY.cert_pem.write_to_path(folder / "ca.pem")
        settings = {"BROADSIDE_URL": f"https://127.0.0.1:{port}"}
        settings["SSL_CERT_FILE"] = str(folder / "ca.pem")
        with proxy(folder, port, site.running, mistakes):
            return broadside(site.folder, "doctor", **settings).stdout

    assert "PROBLEM" not in said()
    shown = said(
        ("proxy_set_header X-Forwarded-Proto $scheme;", "add_header Referrer-Policy no-referrer;"),
    )
    assert "Make the proxy send X-Forwarded-Proto" in shown
    assert "Origin: null" in shown


def test_clocks_stop_while_the_proxy_is_down(tmp_path):
    site, port = Site(tmp_path).seed(), free_port()
    AUTHORITY.cert_pem.write_to_path(tmp_path / "ca.pem")
    settings = {"BROADSIDE_URL": f"https://127.0.0.1:{port}", "SSL_CERT_FILE": f"{tmp_path}/ca.pem"}

    def heartbeat():
        with closing(sqlite3.connect(tmp_path / "broadside.sqlite3")) as database:
            return database.execute("SELECT reached_url FROM board_heartbeat").fetchone()[0]

    with site.server(**settings) as server:
        with proxy(tmp_path, port, server):
            eventually(heartbeat)
        eventually(lambda: "every clock is stopped" in server.output)
        nearly_out(site)()
        page = Remote(server.url, headers={"X-Forwarded-Proto": "https"}).get(site.wars[0]["url"])
        assert ("was down" in page, "to attack" in page) == (True, True)
