import re
from datetime import UTC, datetime
from email.message import Message
from email.policy import SMTP

from allauth.account.models import EmailAddress
from django.core.mail import EmailMessage
from django.db import transaction
from django.test import Client

from board import blocking
from board.models import Notification, Outgoing
from board.models.outbox import MOST_TRIES
from board.notifications import discord, send_mail
from board.notifications.notify import notify
from tests.board.steps import notifications
from tests.factories import declare, fresh, rule
from tests.moves import make_move

TITLE = "“Tusk Reach v. Grenadia”"


def preferences(player):
    return player.get(player.user).follow("Preferences")


def test_my_turn_and_the_result_reach_the_site_and_the_mail(war, mail, tusk, grenadia):
    for player in (tusk, grenadia, tusk):
        make_move(player, war, "Attack")
    send_mail.send_due()
    expected = [f"Attack: Grenadia, in {TITLE}", f"{TITLE} is over. Victory for Tusk Reach."]
    assert mail.subjects("grenadia") == [f"[Broadside] {words}" for words in expected]
    assert notifications(grenadia)[:2] == expected[::-1]
    link = re.search(r"http://127.0.0.1:8000(/threads/\S+)", mail.received[0].get_content())[1]
    assert "10 damage to Grenadia" in grenadia.get(link)


def test_a_deadline_across_the_change_to_summer_time(
    wait, time_machine, tusk_reach, grenadia_nation, mail, tusk, grenadia
):
    time_machine.move_to(datetime(2027, 3, 26, 12, tzinfo=UTC), tick=False)
    for player in (tusk, grenadia):
        player.client.force_login(player.user)
    preferences(grenadia).submit("Save", time_zone="Europe/London")
    war = declare(tusk_reach, grenadia_nation)
    make_move(grenadia, war, "Accept the war")
    make_move(tusk, war, "Attack")
    for page in (grenadia.get(war), grenadia.get("/"), grenadia.get("/inbox/")):
        assert "29 Mar 2027, 13:00 BST (in 72 hours)" in page
    assert "29 Mar 2027, 12:00 UTC (in 72 hours)" in tusk.get(war)

    def reminders():
        send_mail.send_due()
        return [each for each in mail.received if "running out" in each["Subject"]]

    wait(hours=57, minutes=35)
    assert reminders() == []
    wait(minutes=2)
    wait(hours=14, minutes=23)
    [reminder] = reminders()
    assert "29 Mar 2027, 13:00 BST" in reminder.get_content()
    assert fresh(war).is_open
    wait(seconds=1)
    assert fresh(war).summary == "Victory for Tusk Reach"


def test_when_the_middle_nation_falls_all_name_the_same_next_player(
    tusk_reach, grenadia_nation, saltmarch, mail, tusk, grenadia, outsider
):
    war = declare(tusk_reach, grenadia_nation, saltmarch, free_for_all=True)
    for player in (grenadia, outsider):
        make_move(player, war, "Accept the war")
    Outgoing.objects.all().delete()
    page = tusk.play(war, "Attack", defense_forces="20000", target="Grenadia")
    send_mail.send_due()
    assert page.texts(".standing b") == ["Saltmarch to attack"]
    waiting = [each.get("/inbox/").texts(".waiting .button") for each in (tusk, grenadia, outsider)]
    assert waiting == [[], [], ["Attack"]]
    assert {each["To"]: each["Subject"].split(",")[0].strip() for each in mail.received} == {
        "grenadia@example.com": "[Broadside] 20 damage to Grenadia",
        "outsider@example.com": "[Broadside] Attack: Saltmarch",
    }


def test_a_dead_mail_server_delays_no_move_and_loses_no_mail(wait, war, smtp, tusk):
    make_move(tusk, war, "Attack")
    send_mail.send_due()
    with smtp:
        send_mail.send_due()
        assert smtp.received == []
        for _ in range(2):
            wait(minutes=1)
            send_mail.send_due()
    assert smtp.subjects("grenadia") == [f"[Broadside] Attack: Grenadia, in {TITLE}"]


def test_a_refused_message_holds_up_no_other_and_is_given_up(wait, thread, mail, outsider):
    mail.refusal = lambda envelope: "tusk@example.com" in envelope.rcpt_tos and "451 Not now"
    for name in ("tusk", "grenadia"):
        outsider.get(thread).submit("Post", text=f"@{name}")
    for _ in range(2):
        send_mail.send_due()
    assert len(mail.subjects("grenadia")) == 1
    for _ in range(MOST_TRIES):
        wait(days=2)
        send_mail.send_due()
    assert not Outgoing.objects.exists()


def test_a_move_that_is_rolled_back_sends_nothing(war, mail, tusk):
    with transaction.atomic():
        make_move(tusk, war, "Attack")
        transaction.set_rollback(True)
    send_mail.send_due()
    assert mail.received == []


def test_mail_goes_only_to_confirmed_addresses_that_want_it(war, mail, tusk, grenadia):
    EmailAddress.objects.filter(user=tusk.user).update(verified=False)
    preferences(grenadia).submit("Save", no_email_for=["result"])
    for player in (tusk, grenadia, tusk):
        make_move(player, war, "Attack")
    send_mail.send_due()
    assert [(each["To"], "is over" in each["Subject"]) for each in mail.received] == [
        ("grenadia@example.com", True)
    ]


def test_one_click_unsubscribes_but_a_link_checker_does_not(war, mail, tusk, grenadia, visitor):
    make_move(tusk, war, "Attack")
    send_mail.send_due()
    link = re.search(r"/unsubscribe/\S+/", mail.received[0].get_content())[0]
    assert mail.received[0]["List-Unsubscribe"].strip() == f"<http://127.0.0.1:8000{link}>"
    assert "Stop them" in visitor.get(link)
    assert fresh(grenadia.user).no_email_for == []
    assert visitor.post(link.replace(":", ":x")).status == 404
    Client(enforce_csrf_checks=True).post(link, {"List-Unsubscribe": "One-Click"})
    make_move(grenadia, war, "Surrender")
    send_mail.send_due()
    assert len(mail.subjects("grenadia")) == 1


def test_a_title_stays_text_in_a_mail(mail, tusk, grenadia):
    page = tusk.get("/forums/talk/new/")
    page.submit("Start", title="Tea & <cake>\r\nBcc: x@example.com", text="@GRENADIA, come.")
    send_mail.send_due()
    [message] = mail.received
    assert message["Bcc"] is None
    assert "tusk mentioned you in “Tea & <cake>" in message.get_content()


def test_a_ruling_is_told_to_the_players(war, officer, grenadia):
    rule(officer, war, "Void")
    assert any(each.startswith(f"A ruling in {TITLE}") for each in notifications(grenadia))


def test_discord_hears_of_declarations_results_and_opted_in_turns(
    webhook, tusk, grenadia, tusk_reach, grenadia_nation
):
    assert "15 to 20 digits" in preferences(grenadia).submit("Save", discord_id="gren#1").error
    preferences(grenadia).submit("Save", discord_id=" 123456789012345678 ")
    war = declare(tusk_reach, grenadia_nation)
    make_move(grenadia, war, "Accept the war")
    make_move(tusk, war, "Attack", defense_forces="20000")
    discord.send_due()
    declared, pinged, ended = webhook.received
    assert "declares war" in declared["content"]
    assert pinged["content"].startswith("<@123456789012345678> Answer the declaration")
    assert pinged["allowed_mentions"] == {"parse": [], "users": ["123456789012345678"]}
    assert "Victory for Tusk Reach" in ended["embeds"][0]["description"]


def test_users_text_pings_nobody_on_discord(webhook, tusk, brine):
    page = tusk.get("/gank/encounters/new/")
    page.submit("Open the encounter", title="@everyone <@42> [a](b) **", open_to_all=True)
    discord.send_due()
    [sent] = webhook.received
    assert sent["allowed_mentions"] == {"parse": [], "users": []}
    assert sent["content"].startswith("@\u200beveryone \\<@\u200b42\\> \\[a\\]\\(b\\) \\*\\*")


def test_a_failing_webhook_is_tried_again_and_not_logged(wait, webhook, war, caplog):
    webhook.status = 429
    discord.send_due()
    webhook.status = 204
    wait(minutes=1)
    discord.send_due()
    assert len(webhook.received) == 2
    assert not Outgoing.objects.exists()
    assert "status 429" in caplog.text
    assert webhook.url not in caplog.text


def test_a_5xx_is_final(wait, war, mail, tusk):
    mail.refusal = lambda envelope: "550 No such reader"
    make_move(tusk, war, "Attack")
    send_mail.send_due()
    assert not Outgoing.objects.exists()


def test_a_mails_headers_survive_signing(war, mail, tusk, settings):
    settings.SITE_URL = "https://a-rather-long-name.broadside.example.org"
    make_move(tusk, war, "Attack")
    send_mail.send_due()
    assert mail.received[0]["Message-ID"].endswith("@a-rather-long-name.broadside.example.org>")
    assert re.search(rb"\nList-Unsubscribe: <https://\S+>\r\n\S", mail.raw[0])


def sent_to_discord(webhook, *words):
    for each in words:
        discord.say(each, "/")
    discord.send_due()
    return [each["content"].split()[0] for each in webhook.received]


def test_discord_is_given_the_time_it_asks_for_and_keeps_its_order(db, wait, webhook):
    webhook.status, webhook.body = 429, b'{"retry_after": 600.5}'
    assert sent_to_discord(webhook, "one", "two") == ["one"]
    webhook.status, webhook.body = 204, b""
    wait(seconds=600)
    assert sent_to_discord(webhook, "three") == ["one"]
    wait(seconds=1)
    assert sent_to_discord(webhook) == ["one", "one", "two", "three"]


def test_a_burst_pauses_when_discords_allowance_is_spent(db, wait, webhook):
    webhook.headers = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "1.5"}
    assert sent_to_discord(webhook, "one", "two") == ["one"]
    wait(seconds=2)
    assert sent_to_discord(webhook) == ["one", "two"]


def test_a_deleted_webhook_is_never_called_again(db, wait, webhook, settings):
    webhook.status = 404
    assert sent_to_discord(webhook, "one", "two") == ["one"]
    wait(days=2)
    assert sent_to_discord(webhook, "three") == ["one"]

    webhook.status, settings.DISCORD_WEBHOOK = 204, f"{webhook.url}-new"
    assert sent_to_discord(webhook, "four") == ["one", "four"]


def test_discord_is_asked_to_confirm_and_a_forum_channel_gets_a_title(db, webhook, settings):
    settings.DISCORD_WEBHOOK += "?thread_id=7"
    sent_to_discord(webhook, "one")
    assert webhook.paths == ["/hook?thread_id=7&wait=true"]
    webhook.status, webhook.body = 400, b'{"code": 220001}'
    sent_to_discord(webhook, "A v. B-52: over")
    assert [it.get("thread_name") for it in webhook.received] == [None, None, "A v. B-52: over"]


def test_mail_takes_the_policy_that_django_6_passes(monkeypatch):
    monkeypatch.setattr(EmailMessage, "message", lambda _, *, policy: Message(policy))
    assert send_mail._Message().message(policy=SMTP).policy.linesep == "\r\n"


def test_the_badge_follows_the_database_and_not_a_player_loaded_earlier(tusk, grenadia):
    player = fresh(tusk.user)
    player.has_unread_notifications = True  # as it was before they read their inbox
    notify([player], Notification.Kind.TURN, "Hello", "/inbox/", sender=grenadia.user)
    assert fresh(player).has_unread_notifications
    blocking.set_blocked(player=player, other=grenadia.user, is_blocked=True)
    assert not fresh(player).has_unread_notifications
