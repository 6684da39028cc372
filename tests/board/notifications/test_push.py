import json
import time
from datetime import timedelta

import pytest
from allauth.account.models import EmailAddress
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.http import http_date

from accounts.models import Session
from board import chores
from board.inbox import send_push
from board.models import Device, Forum, Notification, Outgoing, PushKey
from board.models.outbox import MOST_TRIES
from board.notifications import devices
from board.notifications.notify import UNSUBSCRIBE, notify
from board.threads import members, posting
from board.time import now
from broadside.server import environment
from tests.factories import PASSWORD, fresh
from tests.moves import make_move
from tests.peers import Silence
from tests.push_service import PushService, Subscriber
from tests.surfer import Surfer

URL, PREFERENCES = "/accounts/devices/", "/accounts/preferences/"
TITLE = "“Tusk Reach v. Grenadia”"


@pytest.fixture
def service(settings):
    with PushService() as service:
        settings.SENDS_PUSH, settings.PUSH_ORIGINS = True, [service.url]
        yield service


@pytest.fixture
def phone(service, grenadia):
    return turn_on(service, grenadia)


def turn_on(service, player, **headers):
    subscriber = service.subscribe(json.loads(player.get(URL).html)["key"])
    assert player.post(URL, subscriber.fields, **headers).status == 200
    return subscriber


def tell(player, text="Your turn", kind=Notification.Kind.TURN, link="/inbox/"):
    notify([fresh(player.user)], kind, text, link)
    send_push.send_due()


def test_a_challenge_a_turn_and_the_result_are_pushed(phone, war, tusk, grenadia):
    for player in (tusk, grenadia, tusk):
        send_push.send_due()
        make_move(player, war, "Attack")
    send_push.send_due()
    challenge, turn, result = phone.messages
    assert "Answer the declaration" in challenge["body"]
    assert (turn["body"], turn["waiting"]) == (f"Attack: Grenadia, in {TITLE}", 1)
    assert turn["url"] == f"/threads/{war.pk}/#composer"
    assert (result["body"], result["waiting"]) == (f"{TITLE} is over. Victory for Tusk Reach.", 0)
    assert "#post-" in result["url"]
    assert not Outgoing.objects.exists()


def test_gank_asks_and_pushes_too(service, encounter, tusk, grenadia):
    phone = turn_on(service, grenadia)
    assert tusk.play(encounter, "Attack").select("#push[data-offer]")
    send_push.send_due()
    assert phone.messages[-1]["url"] == f"/threads/{encounter.pk}/#composer"


def test_a_reminder_is_pushed_and_kept_only_until_the_deadline(wait, service, war, tusk):
    phone, war = turn_on(service, tusk), fresh(war)
    wait(seconds=war.remind_at.timestamp() - time.time() + 1)
    send_push.send_due()
    assert phone.bodies[0].startswith("Time is running out")
    left = (war.deadline - war.remind_at).total_seconds()
    assert int(phone.headers[0]["TTL"]) == pytest.approx(left, abs=3)


def test_other_kinds_and_prose_that_is_handed_back_are_not_pushed(phone, grenadia):
    tell(grenadia, kind=Notification.Kind.REPLY)
    tell(grenadia, "Stopped.\n\nYou had written: a secret")
    tell(grenadia, "🐘" * 5000)
    assert phone.bodies == ["Stopped.", "🐘" * 300 + "…"]


def test_it_is_off_unless_the_operator_turns_it_on(war, tusk, settings):
    assert tusk.get(URL).status == 404
    assert not tusk.play(war, "Attack").select("#push, script[src*=push]")
    assert "Notifications" not in tusk.get(PREFERENCES)
    settings.SENDS_PUSH = True
    assert "Notifications" in tusk.get(PREFERENCES)


def test_a_real_move_brings_the_offer_and_arriving_or_practice_does_not(service, war, tusk):
    practice = tusk.post("/jimothy/nations/tusk_reach/practise/")
    for page in (tusk.get("/"), tusk.get(war), practice.play("Attack")):
        assert not page.select("#push")
    assert "Add to Home Screen" in tusk.play(war, "Attack").texts("#push[data-offer]")[0]
    assert not tusk.get(war).select("#push")


def test_a_device_that_has_it_is_not_asked(phone, war, tusk, grenadia):
    make_move(tusk, war, "Attack")
    assert not grenadia.play(war, "Attack").select("#push")


def test_a_thread_page_asks_nothing_about_push(phone, war, grenadia):
    with CaptureQueriesContext(connection) as queries:
        grenadia.get(war)
    for model in (Device, PushKey):
        assert not [it for it in queries if model._meta.db_table in it["sql"]]


def test_the_kinds_are_chosen_as_for_email(phone, grenadia):
    grenadia.get(PREFERENCES).submit("Save", no_email_for=["result"])
    tell(grenadia)
    tell(grenadia, "Over", Notification.Kind.RESULT)
    assert phone.bodies == ["Over"]
    assert fresh(grenadia.user).no_email_for == ["turn", "reminder"]  # the unlisted stay on


@pytest.mark.parametrize("push_first", [True, False])
def test_stopping_the_emails_leaves_push(service, settings, grenadia, push_first):
    settings.SENDS_MAIL = True
    EmailAddress.objects.create(user=grenadia.user, email="g@example.com", verified=True)
    phone = push_first and turn_on(service, grenadia)
    grenadia.get(f"/unsubscribe/{UNSUBSCRIBE.sign(grenadia.user.pk)}/").submit("Stop them")
    phone = phone or turn_on(service, grenadia)
    tell(grenadia)
    assert (phone.bodies, Outgoing.objects.count()) == (["Your turn"], 0)
    grenadia.get(PREFERENCES).submit("Save", no_email=False)
    tell(grenadia)
    assert Outgoing.objects.get().channel == "email"


def test_each_device_is_told_until_it_is_turned_off(service, phone, grenadia):
    agent = {"User-Agent": "Mozilla/5.0 (Linux; Android 15) Chrome/140 Safari/537"}
    second = turn_on(service, Surfer(grenadia.user), **agent)
    tell(grenadia, "One")
    page = grenadia.get(PREFERENCES)
    assert page.texts("#devices b") == ["A browser", "Chrome on Android"]
    page.submit("Turn off")
    tell(grenadia, "Two")
    assert (phone.bodies, second.bodies) == (["One"], ["One", "Two"])


def test_nobody_else_turns_a_device_off(phone, tusk):
    tusk.post(f"{URL}{Device.objects.get().pk}/remove/")
    assert Device.objects.exists()


def test_devices_are_limited_and_a_renewal_takes_no_new_place(service, phone, grenadia):
    for _ in range(devices.MOST_DEVICES - 1):
        turn_on(service, Surfer(grenadia.user))
    assert "at most 10 devices" in Surfer(grenadia.user).post(URL, service.subscribe("").fields)
    turn_on(service, grenadia)
    assert Device.objects.count() == devices.MOST_DEVICES


def test_signing_out_turns_this_device_off(service, phone, grenadia):
    other = turn_on(service, Surfer(grenadia.user))
    grenadia.get("/accounts/logout/").submit("Sign Out")
    tell(grenadia)
    assert (phone.bodies, other.bodies) == ([], ["Your turn"])


@pytest.mark.parametrize(("name", "left"), [("grenadia", 1), ("tusk", 0)])
def test_after_a_sign_in_runs_out_only_the_same_player_keeps_it(phone, grenadia, tusk, name, left):
    del grenadia.client.cookies["sessionid"]
    page = grenadia.get("/accounts/login/").submit("Sign In", login=name, password=PASSWORD)
    tell(grenadia)
    assert (page.error, Device.objects.count(), len(phone.bodies)) == ("", left, left)


def test_an_expired_sign_in_turns_its_device_off(service, phone, grenadia):
    other = turn_on(service, Surfer(grenadia.user))
    Session.objects.filter(pk=grenadia.client.session.session_key).update(expire_date=now())
    tell(grenadia)
    assert (phone.bodies, other.bodies) == ([], ["Your turn"])
    assert Device.objects.count() == 2  # the date may be wrong, and the chores check that first
    chores.clear_expired()
    assert Device.objects.count() == 1


def test_a_subscription_that_changes_hands_takes_no_pushes_with_it(phone, grenadia, tusk):
    notify([grenadia.user], Notification.Kind.TURN, "Hers", "/inbox/")
    tusk.post(URL, phone.fields)
    tell(tusk, "His")
    assert phone.bodies == ["His"]


def test_a_new_password_turns_other_devices_off(service, phone, grenadia):
    turn_on(service, Surfer(grenadia.user))
    new = dict.fromkeys(["password1", "password2"], "the second long walk")
    grenadia.post("/accounts/password/change/", {"oldpassword": PASSWORD} | new)
    tell(grenadia)
    assert (Device.objects.count(), phone.bodies) == (1, ["Your turn"])


def test_devices_are_exported_without_secrets_and_deleted_with_the_account(
    service, phone, grenadia
):
    turn_on(service, Surfer(grenadia.user))
    exported = grenadia.get("/accounts/export/").html
    assert len(json.loads(exported)["devices"]) == 2
    assert not any(secret in exported for secret in phone.fields.values())
    grenadia.get("/accounts/delete/").submit("Delete it", name="grenadia", password=PASSWORD)
    assert not Device.objects.exists()


def test_a_push_goes_with_the_notification_of_one_who_leaves(phone, grenadia):
    forum = Forum.objects.get(slug="talk")
    post = posting.start_thread(player=grenadia.user, forum=forum, title="Plot", text="Hush.")
    notify([grenadia.user], Notification.Kind.TURN, "Plot", post)
    assert Outgoing.objects.exists()
    members.remove(forum, grenadia.user)
    send_push.send_due()
    assert phone.bodies == []


@pytest.mark.parametrize(
    ("endpoint", "is_known"),
    [
        ("https://fcm.googleapis.com/fcm/send/a:b", True),
        ("https://updates.push.services.mozilla.com/wpush/v2/a", True),
        ("https://web.push.apple.com/a", True),
        ("https://wns2-par02p.notify.windows.com/w/?token=a%2b", True),
        ("http://fcm.googleapis.com/a", False),
        ("https://fcm.googleapis.com:8443/a", False),
        ("https://fcm.googleapis.com.example.org/a", False),
        ("https://fcm.googleapis.com@example.org/a", False),
        ("https://example.org/.push.apple.com/a", False),
        ("https://example.org\\.push.apple.com/a", False),
    ],
)
def test_which_addresses_are_known(endpoint, is_known):
    assert devices.is_known_service(endpoint) == is_known


def test_the_operator_lists_hosts(monkeypatch):
    monkeypatch.setenv("HOSTS", "*.Example.org, http://127.0.0.1:9/")
    assert environment.origins("HOSTS", "") == ["https://*.example.org", "http://127.0.0.1:9"]
    monkeypatch.setenv("HOSTS", "*")
    with pytest.raises(SystemExit, match="must list hosts"):
        environment.origins("HOSTS", "")


@pytest.mark.parametrize(
    "fault", [{"endpoint": ""}, {"p256dh": "B" + "A" * 86}, {"auth": "short"}, {"auth": "é"}]
)
def test_a_faulty_subscription_is_refused(service, tusk, fault):
    assert tusk.post(URL, service.subscribe("").fields | fault).status == 400


def test_a_service_off_the_list_is_refused_and_not_called(service, phone, settings, grenadia, tusk):
    settings.PUSH_ORIGINS = []
    assert "does not know" in tusk.post(URL, service.subscribe("").fields)
    tell(grenadia)
    assert (service.received, Outgoing.objects.count()) == ([], 0)


@pytest.mark.parametrize(("status", "kept"), [(404, 0), (410, 0), (403, 1), (307, 1)])
def test_a_final_answer_is_not_tried_again_or_followed(service, phone, grenadia, status, kept):
    service.status, service.headers = status, {"Location": f"{service.url}/elsewhere"}
    tell(grenadia)
    assert (len(service.received), Outgoing.objects.count()) == (1, 0)
    assert Device.objects.count() == kept


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_holds_back_later_pushes_too(wait, service, phone, grenadia, as_date):
    service.status = 429
    service.headers = {"Retry-After": http_date(time.time() + 600) if as_date else "600"}
    tell(grenadia, "One")
    service.status, service.headers = 201, {}
    wait(seconds=598)
    tell(grenadia, "Two")
    assert len(service.received) == 1
    wait(seconds=3)
    send_push.send_due()
    assert phone.bodies == ["One", "Two"]


def test_a_failing_service_is_tried_again_and_then_given_up(wait, service, phone, grenadia):
    service.status = 500
    tell(grenadia)
    for tries in range(MOST_TRIES):
        wait(seconds=30 * 2**tries)
        send_push.send_due()
    assert (len(service.received), Outgoing.objects.count()) == (MOST_TRIES, 0)


def test_a_silent_service_costs_the_others_one_wait(phone, settings, monkeypatch, tusk, grenadia):
    monkeypatch.setattr(send_push, "SECONDS_TO_ANSWER", 0.5)
    with Silence() as silence:
        settings.PUSH_ORIGINS += [f"http://{silence.address}"]
        tusk.post(URL, Subscriber(f"http://{silence.address}/a", "").fields)
        for _ in range(3):
            notify([tusk.user], Notification.Kind.TURN, "Stuck", "/inbox/")
        tell(grenadia)
    assert phone.bodies == ["Your turn"]
    assert sorted(Outgoing.objects.values_list("tries", flat=True)) == [0, 0, 1]


def test_microsofts_throttling_is_tried_again_and_a_reason_is_logged(
    wait, service, phone, grenadia, caplog
):
    service.status, service.body = 406, b'{"reason": "Too many for /push/0"}'
    tell(grenadia, "One")
    assert ("Too many" in caplog.text, "/push/0" in caplog.text) == (True, False)
    service.status = 201
    wait(minutes=1)
    send_push.send_due()
    assert phone.bodies == ["One"]


def test_a_token_is_kept_for_hours(wait, phone, grenadia):
    wait(seconds=-time.time() % (24 * 3600) + 1)
    for hours in (0, 1, 6):
        wait(hours=hours)
        tell(grenadia)
    first, second, third = (each["Authorization"] for each in phone.headers)
    assert first == second != third


def test_a_push_is_kept_for_at_most_28_days(phone, grenadia):
    notify(
        [fresh(grenadia.user)], Notification.Kind.TURN, "Go", "/inbox/", now() + timedelta(days=60)
    )
    send_push.send_due()
    assert phone.headers[0]["TTL"] == str(28 * 24 * 3600)


def test_chromiums_other_host_is_known():
    assert devices.is_known_service("https://jmt17.google.com/fcm/send/abc")
