import pytest

from broadside.server import environment

SITE = "https://wars.example.org"


@pytest.fixture
def behind_a_proxy(settings, db):
    settings.SITE_URL = settings.PUBLIC_URL = SITE
    settings.SECURE_SSL_REDIRECT = True


def test_an_unknown_host_is_named(visitor, behind_a_proxy, settings):
    settings.SECURE_SSL_REDIRECT = False
    page = visitor.get("/", Host="<b>.example.org")
    assert page.status == 400
    assert f"asked for as “<b>.example.org”. Its address is {SITE}." in page
    assert "2.5 MB" not in page


@pytest.mark.parametrize(
    ("origin", "cause"),
    [("null", "Referrer-Policy: no-referrer"), (SITE, f"The form was sent from {SITE}")],
)
def test_a_refused_origin_is_named_and_the_prose_is_kept(tusk, origin, cause):
    page = tusk.post("/preview/", {"text": "An hour's work."}, Origin=origin)
    assert (page.status, page.typed) == (403, "An hour's work.")
    assert cause in page
    assert "expired" not in page


@pytest.mark.parametrize(
    ("headers", "cause"),
    [
        ({"X-Forwarded-For": "192.0.2.7"}, "does not send the X-Forwarded-Proto header"),
        ({"X-Forwarded-Proto": "https"}, "add that address to BROADSIDE_PROXIES"),
    ],
)
def test_a_redirect_that_would_never_end_is_explained(visitor, behind_a_proxy, headers, cause):
    assert cause in visitor.get("/", **headers)


def test_plain_http_is_still_sent_to_https(client, behind_a_proxy):
    assert client.get("/", headers={"X-Forwarded-Proto": "http"}).status_code == 301


@pytest.mark.parametrize("typed", [SITE, "wars.example.org/", "wars.example.org:443", "a b"])
def test_a_domain_that_is_more_than_a_name_is_refused(monkeypatch, typed):
    monkeypatch.setenv("BROADSIDE_DOMAIN", typed)
    with pytest.raises(SystemExit, match="must be only a name"):
        environment.domain("BROADSIDE_DOMAIN")


def test_a_domain_gives_the_address(monkeypatch):
    monkeypatch.setenv("BROADSIDE_DOMAIN", " Wars.Example.org ")
    assert environment.domain("BROADSIDE_DOMAIN") == SITE


def test_backups_are_not_turned_off_by_a_word_that_is_not_understood(monkeypatch):
    monkeypatch.setenv("BROADSIDE_BACKUPS", "daily")
    with pytest.raises(SystemExit, match="must be on or off"):
        environment.on_unless_off("BROADSIDE_BACKUPS")
