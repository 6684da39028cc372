"""Signing in with Discord, against a stand-in on loopback, and what the channel is sent."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest
from allauth.socialaccount.providers.discord.views import DiscordOAuth2Adapter

from accounts.models import User
from board.notifications import discord
from gank.campaigns import services as campaigns
from tests.board.moderation.steps import make_ruling
from tests.board.steps import change_settings
from tests.factories import fresh
from tests.moves import make_move
from tests.peers import Webhook

ID = "123456789012345678"
KEYS = {"discord_client_id": "987654321098765432", "discord_secret": "hush"}


@pytest.fixture
def stand_in(governor, monkeypatch):
    """One reply serves as both the token and the profile."""
    change_settings(governor, "Discord", **KEYS)
    with Webhook() as server:
        server.status, server.headers = 200, {"Content-Type": "application/json"}
        server.body = json.dumps({"access_token": "t", "id": ID, "username": "newt"}).encode()
        for name in ("access_token_url", "profile_url"):
            monkeypatch.setattr(DiscordOAuth2Adapter, name, server.url)
        yield server


def through_discord(page, button):
    """Presses the button, and comes back as Discord would send the browser back."""
    surfer, form = page.surfer, next(page._find("button", button).iterancestors("form"))
    leaving = surfer.client.post(form.get("action"), dict(form.form_values()))
    address = urlsplit(leaving["Location"])
    query = parse_qs(address.query)
    assert (address.netloc, query["scope"]) == ("discord.com", ["identify"])
    assert "https://discord.com" in page.response["Content-Security-Policy"]
    return surfer.get(query["redirect_uri"][0], {"code": "c", "state": query["state"][0]})


def sent(webhook):
    discord.send_due()
    return [each["embeds"][0] for each in webhook.received if "embeds" in each]


def test_it_is_offered_only_once_it_is_set_up(governor, visitor):
    assert visitor.post("/accounts/discord/login/").status == 404
    assert not visitor.get("/accounts/login/").select("[action*=discord]")
    change_settings(governor, "Discord", **KEYS)
    assert "hush" not in governor.get("/admin/accounts/sitesettings/discord/").html
    change_settings(governor, "Discord")  # with the secret left empty
    assert visitor.get("/accounts/login/").select("[action*=discord]")


def test_a_visitor_signs_up_and_later_signs_in(stand_in, visitor):
    form = through_discord(visitor.get("/accounts/signup/"), "Sign up with Discord")
    assert "site’s own" in form.submit("Sign Up", username="Referee").error
    assert "newt" in form.with_new_token().submit("Sign Up").texts(".you a")
    assert User.objects.get(username="newt").is_limited
    visitor.post("/accounts/logout/")
    assert "newt" in through_discord(visitor.get("/accounts/login/"), "Sign in with").texts(
        ".you a"
    )
    assert "Set a password" in visitor.get("/accounts/discord/").submit("Unlink Discord").error


def test_the_gate_applies_to_discord_too(stand_in, governor, visitor):
    change_settings(governor, "Who may sign up", sign_up="invitation")
    assert "is by invitation" in through_discord(visitor.get("/accounts/login/"), "Sign in with")
    change_settings(governor, "Who may sign up", sign_up="approval")
    form = through_discord(visitor.get("/accounts/login/"), "Sign in with")
    assert form.submit("Sign Up", message="Hello").select("#waiting")


def test_a_failure_at_discord_is_explained(stand_in, visitor):
    stand_in.status = 500
    assert "did not sign you in" in through_discord(visitor.get("/accounts/login/"), "Sign in with")


def test_pings_are_offered_after_a_first_move_and_need_no_id(
    stand_in, webhook, war, tusk, grenadia
):
    assert not tusk.get("/accounts/preferences/").select("[name=discord_id]")
    offer = tusk.play(war, "Attack", defense_forces="1000")
    linked = through_discord(offer.follow("Turn on pings"), "Link my Discord account")
    linked.submit("Ping me when it is my turn")
    make_move(grenadia, war, "Attack", defense_forces="1000")
    discord.send_due()
    assert webhook.received[-1]["content"].startswith(f"<@{ID}> Attack")
    tusk.get("/accounts/discord/").submit("Unlink Discord")
    assert fresh(tusk.user).discord_id == ""
    assert offer.select("#pings")
    assert not tusk.play(war, "Attack").select("#pings")


def test_a_result_is_an_embed(webhook, war, governor, tusk, grenadia):
    change_settings(governor, "Name and look", own_name="Ice", accent="#0000c0")
    make_move(tusk, war, "Attack")
    make_move(grenadia, war, "Surrender")
    [embed] = sent(webhook)
    assert embed["title"] == "“Tusk Reach v. Grenadia” is over"
    assert embed["fields"] == [
        {"name": "Won", "value": "Tusk Reach"},
        {"name": "Lost", "value": "Grenadia"},
    ]
    assert (embed["color"], embed["footer"]["text"]) == (0xC0, "Ice")
    assert governor.client.get(embed["image"]["url"])["Content-Type"] == "image/png"


def test_announcements_and_public_rulings_go_only_if_wanted(webhook, governor, tusk):
    def act():
        form = governor.get("/").follow("Make an announcement")
        form.submit(
            "Start the thread", title="@everyone *look*", text="A [spoiler]secret[/spoiler]."
        )
        make_ruling(governor, tusk.user, "Warn", kind="warning")
        make_ruling(governor, campaigns.start(player=tusk.user, name="Private").talk, "Lock")

    act()
    assert sent(webhook) == []
    change_settings(governor, "Discord", for_discord=["announcements", "rulings"])
    act()
    announcement, ruling = sent(webhook)
    assert announcement["title"] == "@\u200beveryone \\*look\\*"
    assert "secret" not in announcement["description"]
    assert (ruling["title"], ruling["description"]) == (
        "Warning\\: tusk, for 7 days",
        "For good cause.",
    )


@pytest.mark.parametrize(
    ("address", "is_taken"),
    [
        ("https://discord.com/api/webhooks/1/a-B_c?thread_id=2", True),
        ("http://127.0.0.1:9/api/webhooks/1/a", False),
        ("https://discord.com.example.org/api/webhooks/1/a", False),
    ],
)
def test_the_admin_takes_only_a_webhook_of_discords(governor, address, is_taken):
    page = governor.get("/admin/").follow("Connect Discord").submit("Save", own_webhook=address)
    assert bool(page.error) != is_taken
