"""The limits that only a real server has."""

import socket
from contextlib import ExitStack

import pytest

from tests.hosting.sites import Remote, Site, players
from tests.server import eventually

MB = 1024 * 1024


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("limits")).seed()
    with site.server(BROADSIDE_STREAMS="2", BROADSIDE_SIGN_UPS_PER_HOUR="1") as site.running:
        yield site


def announce(site, length):
    """Says that a body is coming, and sends none."""
    line = socket.create_connection(("127.0.0.1", site.running.port), timeout=60)
    line.sendall(b"POST /preview/ HTTP/1.1\r\nHost: localhost\r\n")
    line.sendall(b"Content-Type: application/x-www-form-urlencoded\r\n")
    line.sendall(b"Cookie: csrftoken=%s\r\nContent-Length: %d\r\n\r\n" % (b"t" * 32, length))
    return line


def test_a_huge_request_is_refused_unread(site):
    with announce(site, 41 * MB) as line:
        assert line.recv(1000).startswith(b"HTTP/1.1 413")


def test_a_huge_request_of_unstated_length_is_refused(site):
    reply = Remote(site.running.url).client.post(
        "/preview/", content=(b"x" * MB for _ in range(41))
    )
    assert (reply.status_code, "at most 40 MB" in reply.text) == (413, True)
    assert "<h1>That is too large</h1>" in reply.text


def test_too_much_text_is_refused_by_name(site):
    assert "2.5 MB" in Remote(site.running.url).post("/preview/", {"text": "x" * 3 * MB})


def test_too_large_a_picture_is_refused_with_the_lore_kept(site):
    player, url = players(site.running.url, site.wars[0])[0], "/jimothy/nations/south0/edit/"
    form = dict(player.get(url).select("main form")[0].form_values()) | {"text": "Old songs."}
    reply = player.client.post(url, data=form, files={"flag": ("flag.png", b"x" * 31 * MB)})
    assert "at most 30 MB" in reply.text
    assert "Old songs." in reply.text


def test_senders_who_stall_keep_no_page_from_others(site):
    with ExitStack() as stack:
        for _ in range(12):
            stack.enter_context(announce(site, 100))
        assert Remote(site.running.url).get("/").status == 200


def test_past_the_last_stream_a_page_polls_until_one_is_free(site):
    [war], reader = site.wars, Remote(site.running.url)

    def status():
        with reader.client.stream("GET", f"{war['url']}stream/") as reply:
            return reply.status_code

    with reader.watching(war), reader.watching(war):
        assert status() == 503
        assert reader.get(f"{war['url']}updates/").select("article")
    eventually(lambda: status() == 200)


def test_with_no_proxy_set_a_header_changes_no_address(site):
    callers = [
        Remote(site.running.url, headers={"X-Forwarded-For": f"127.0.1.{n}"}) for n in (1, 2)
    ]
    assert [each.post("/accounts/signup/", {}).status for each in callers] == [200, 429]
