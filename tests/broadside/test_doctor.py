"""The checks of an installation. Those of a real proxy are in `tests/hosting`."""

import socket
from contextlib import suppress
from datetime import timedelta
from io import StringIO

import pytest
from allauth.socialaccount.providers.discord.views import DiscordOAuth2Adapter
from django.core.management import CommandError, call_command

from board.fights import outages
from tests.board.steps import change_settings, start_thread
from tests.peers import Webhook
from tests.server import free_port


def doctor(*arguments):
    said = StringIO()
    with suppress(CommandError):
        call_command("doctor", *arguments, stdout=said)
    return said.getvalue()


def problems(governor, **fields):
    page = governor.get("/admin/").follow("Health and backups")
    return page.submit("Run every check", **fields).texts("#findings .problem")


def test_a_sound_site_with_nothing_switched_on_calls_nothing(governor, monkeypatch):
    calls = []
    monkeypatch.setattr(socket.socket, "connect", lambda _, address: calls.append(address))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *given, **_: calls.append(given))
    assert doctor().endswith("All is well.\n")
    assert problems(governor) == []
    assert calls == []


def test_the_page_is_for_the_governor(officer):
    assert "Health and backups" not in officer.get("/admin/")
    assert officer.get("/admin/health/").status == officer.post("/admin/health/").status == 403


def test_a_test_mail_is_really_sent_but_not_by_opening_the_page(governor, mail):
    governor.get("/admin/health/")
    assert mail.received == []
    assert problems(governor, mail_to="pat@example.com") == []
    assert "A test was sent to pat@example.com" in governor.get("/admin/health/")
    assert "A test was sent to sam@example.com" in doctor("--mail-to", "sam@example.com")
    assert mail.subjects("pat") == mail.subjects("sam") == ["[Broadside] A test"]


def test_the_mail_servers_error_is_shown_with_what_to_do(governor, smtp):
    [unheard] = problems(governor, mail_to="pat@example.com")
    assert "Connection refused" in unheard
    assert "Check the host and the port in EMAIL_URL" in unheard
    with smtp:
        smtp.refusal = lambda _: "553 That sender is not yours"
        [refused] = problems(governor, mail_to="pat@example.com")
    assert "That sender is not yours" in refused
    assert "BROADSIDE_FROM_EMAIL" in refused


def test_a_problem_is_a_failing_exit(governor, settings):
    settings.PUBLIC_URL = f"http://127.0.0.1:{free_port()}"
    with pytest.raises(CommandError, match="1 problem"):
        call_command("doctor", stdout=StringIO())
    assert "does not answer" in doctor()


def test_another_site_at_the_address_is_found_out(governor, settings):
    with Webhook() as other:
        settings.PUBLIC_URL, other.status = other.url, 200
        [problem] = problems(governor)
    assert "but not as this site" in problem


def test_what_a_proxy_sends_is_shown_to_the_doctor_alone(visitor):
    assert visitor.get("/healthz", **{"X-Broadside-Doctor": "a guess"}).text == "ok"


def test_a_webhook_is_asked_about_and_nothing_is_posted_or_given_away(governor, webhook):
    assert problems(governor) == []
    webhook.status = 404
    [problem] = problems(governor)
    assert "Make a new webhook" in problem
    assert webhook.received == []
    assert webhook.url not in doctor()


def test_wrong_keys_for_discord_are_found(governor, monkeypatch):
    change_settings(governor, "Discord", discord_client_id="9" * 18, discord_secret="hush")
    with Webhook() as discord:
        monkeypatch.setattr(DiscordOAuth2Adapter, "access_token_url", discord.url)
        discord.status = 401
        [problem] = problems(governor)
    assert "Copy the client ID and the secret again" in problem


def test_nationstates_is_checked_once_it_is_on(governor, settings):
    settings.NATIONSTATES_URL = f"http://127.0.0.1:{free_port()}/api"
    assert "NationStates" not in doctor()
    settings.NATIONSTATES_CONTACT = "operator@example.test"
    assert "PROBLEM NationStates" in doctor()


def test_a_stopped_scheduler_is_found(wait, time_machine, governor):
    outages.beat()
    assert "Scheduler: It is running" in doctor()
    time_machine.shift(timedelta(minutes=10))
    assert "PROBLEM Scheduler: It last ran 10\xa0minutes ago" in doctor()


def test_a_clock_that_has_gone_back_is_found(wait, time_machine, governor, tusk):
    start_thread(tusk, "Today")
    time_machine.shift(timedelta(days=-1))
    assert "PROBLEM Clock" in doctor()


def test_backups_that_have_stopped_are_found(wait, governor):
    wait(days=3)
    assert "PROBLEM Backups: There is none yet" in doctor()
