"""Mail as providers take it: over TLS, with a password."""

import ssl

import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from broadside.server import environment
from tests.peers import MailServer


@pytest.mark.filterwarnings("ignore:Requiring AUTH")
@pytest.mark.parametrize(
    ("scheme", "password", "trusted", "fault"),
    [
        ("smtp+tls", "p%40ss", True, ""),
        ("smtp+ssl", "p%40ss", True, ""),
        ("smtp+tls", "wrong", True, "SMTPAuthenticationError"),
        ("smtp+ssl", "p%40ss", False, "CERTIFICATE_VERIFY_FAILED"),
    ],
)
def test_mail_over_tls(new_site, scheme, password, trusted, fault):
    site, authority = new_site("sqlite").seed(), trustme.CA()
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    (authority if trusted else trustme.CA()).cert_pem.write_to_path(site.folder / "ca.pem")
    starttls = {"tls_context": context, "require_starttls": True}
    implicit = {"ssl_context": context, "auth_require_tls": False}

    def authenticator(server, session, envelope, mechanism, given):
        return AuthResult(success=tuple(given) == (b"site", b"p@ss"), handled=False)

    tls = starttls if scheme == "smtp+tls" else implicit
    with MailServer(authenticator=authenticator, auth_required=True, **tls) as mail:
        site.settings["EMAIL_URL"] = f"{scheme}://site:{password}@127.0.0.1:{mail.port}"
        site.settings["SSL_CERT_FILE"] = str(site.folder / "ca.pem")
        site.do("sendtestemail", "reader@example.com")
        log = site.run("tick").stderr

    assert len(mail.received) == (0 if fault else 1), log
    assert fault in log


def test_port_465_is_tls_from_the_start_whatever_the_scheme(monkeypatch):
    monkeypatch.setenv("EMAIL_URL", "smtps://site:secret@mail.example.org:465")
    mail = environment.mail("EMAIL_URL")
    assert (mail["EMAIL_USE_SSL"], mail["EMAIL_USE_TLS"]) == (True, False)
