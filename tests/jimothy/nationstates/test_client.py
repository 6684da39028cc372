from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from jimothy.nationstates import client, rate_limit, responses
from jimothy.nationstates.responses import NotFound, Unavailable


def test_a_call_names_the_operator_and_reads_the_right_scale(api):
    facts = client.nation("tusk_reach")
    assert (facts.defense_forces, facts.full_name) == (Decimal(10200), "The Duché of Ice’s Edge")
    assert "operator@example.test" in api.requests[0]["agent"]
    assert (api.requests[0]["scale"], api.requests[0]["v"]) == ("46", "12")


def test_with_no_contact_nothing_is_called(api, settings, tusk):
    settings.NATIONSTATES_CONTACT = ""
    with pytest.raises(Unavailable, match="not linked"):
        client.nation("tusk_reach")
    assert tusk.get("/jimothy/verify/").status == 404
    assert api.requests == []


@pytest.mark.parametrize(
    "name", ["Café’s".encode("cp1252"), "Café\x92s".encode(), b"<![CDATA[Caf&eacute;&#146;s]]>"]
)
def test_odd_encodings(name):
    assert (
        responses.nation(b"<NATION><FULLNAME>%s</FULLNAME></NATION>" % name).full_name == "Café’s"
    )


def test_an_unknown_nation(api):
    api.reply = (404, b"<html>Not found</html>")
    with pytest.raises(NotFound):
        client.nation("nowhere")


def test_the_budget_runs_out_and_comes_back(api, time_machine, monkeypatch):
    monkeypatch.setattr(rate_limit, "REQUESTS", 2)
    client.nation("a"), client.nation("b")
    with pytest.raises(Unavailable, match="used its NationStates requests"):
        client.nation("c")
    time_machine.move_to(timezone.now() + timedelta(seconds=31))
    client.nation("d")
    assert [each["nation"] for each in api.requests] == ["a", "b", "d"]


@pytest.mark.parametrize(
    ("status", "headers"),
    [(429, {"Retry-After": "900"}), (200, {"RateLimit-Remaining": "0", "RateLimit-Reset": "900"})],
)
def test_the_reply_headers_are_obeyed(api, time_machine, status, headers):
    api.headers, api.reply = headers, (status, b"")
    for wait in (0, 890, 11):
        time_machine.move_to(timezone.now() + timedelta(seconds=wait))
        with pytest.raises(Unavailable):
            client.nation(f"after_{wait}")
    assert [each["nation"] for each in api.requests] == ["after_0", "after_11"]


def test_a_flag_elsewhere_is_not_fetched(api, settings):
    settings.NATIONSTATES_URL = api.url.replace("127.0.0.1", "localhost")
    with pytest.raises(Unavailable, match="not on NationStates"):
        client.flag(f"{api.url}/flag.png")
