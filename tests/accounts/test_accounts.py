import re
import time

import pytest
from allauth.mfa.totp.internal import auth as totp

from accounts.models import User
from tests.factories import PASSWORD, UserFactory, fresh
from tests.surfer import Surfer

NEW = "another perfectly good password"
PLAYERS = "/admin/accounts/user/"


def sign_up(name, **fields):
    page = Surfer().get("/accounts/signup/")
    return page.submit("Sign Up", username=name, password1=PASSWORD, password2=PASSWORD, **fields)


def sign_in(login, password=PASSWORD):
    return Surfer().get("/accounts/login/").submit("Sign In", login=login, password=password)


def act_on(moderator, action, player):
    page = moderator.get(PLAYERS)
    return page.submit("Go", action=action, _selected_action=player.user.pk)


def test_a_player_needs_no_email(db):
    assert "To do" in sign_up("pat")
    assert "To do" in sign_in(" PAT ")


def test_a_player_signs_in_by_email(db):
    sign_up("pat", email="pat@example.test")
    assert "To do" in sign_in("Pat@Example.test")


def test_a_name_is_taken_in_any_case(db):
    sign_up("pat")
    assert "already exists" in sign_up("PAT").error


def test_guessing_passwords_is_rate_limited(db):
    UserFactory(username="pat")
    for _ in range(5):
        sign_in("pat", "wrong")
    assert "Too many failed" in sign_in("pat").error


def test_a_player_changes_password_and_signs_out(tusk):
    page = tusk.get(tusk.user).follow("Change password")
    page.submit("Change Password", oldpassword=PASSWORD, password1=NEW, password2=NEW)
    assert "Sign up and play" in tusk.get(tusk.user).submit("Sign out")
    assert "To do" in sign_in("tusk", NEW)


def test_a_password_is_reset_by_email(visitor, settings, mailoutbox):
    settings.SENDS_MAIL = True
    UserFactory(username="pat").emailaddress_set.create(email="pat@example.test", verified=True)
    visitor.get("/accounts/password/reset/").submit("Send the link", email="pat@example.test")
    link = re.search(r"/accounts/password/reset/key/\S+", mailoutbox[0].body)[0]
    visitor.get(link).submit("Change Password", password1=NEW, password2=NEW)
    assert "To do" in sign_in("pat", NEW)


def test_with_no_mail_a_moderator_issues_the_link(visitor, officer, tusk):
    assert "Ask an officer" in visitor.get("/accounts/login/").follow("Forgot")
    link = act_on(officer, "issue_reset_links", tusk).texts("dd code")[0]
    visitor.get(link).submit("Change Password", password1=NEW, password2=NEW)
    assert "To do" in sign_in("tusk", NEW)
    assert "That link no longer works" in Surfer().get(link)


@pytest.mark.parametrize("target", ["governor", "officer"])
def test_an_officer_gets_no_link_to_a_moderators_account(officer, request, target):
    page = act_on(officer, "issue_reset_links", request.getfixturevalue(target))
    assert "not below you" in page.error


def test_the_governor_appoints_and_dismisses_officers(governor, tusk):
    act_on(governor, "appoint_officers", tusk)
    assert tusk.get("/").follow("Moderate").status == 200
    act_on(governor, "dismiss_officers", tusk)
    assert tusk.get("/admin/").status == 403


def test_an_officer_appoints_nobody(officer, tusk):
    act_on(officer, "appoint_officers", tusk)
    officer.post(f"{PLAYERS}{officer.user.pk}/change/", {"is_superuser": "on"})
    assert not fresh(tusk.user).is_moderator
    assert User.objects.filter(is_superuser=True).count() == 1


def test_the_admin_signs_in_through_allauth(visitor):
    assert visitor.get("/admin/").url.startswith("/accounts/login/")


def test_an_unconfirmed_address_gets_no_reset_link(visitor, settings, mailoutbox):
    settings.SENDS_MAIL = True
    sign_up("squatter", email="pat@example.test")
    mailoutbox.clear()
    form = visitor.get("/accounts/password/reset/")
    page = form.submit("Send the link", email="pat@example.test")
    assert mailoutbox == []
    assert page.text == form.submit("Send the link", email="nobody@example.test").text


def test_an_address_keeps_others_out_only_once_it_is_confirmed(db):
    sign_up("squatter", email="pat@example.test")
    assert "To do" in sign_up("pat", email="Pat@example.test")
    assert User.objects.get(username="pat").emailaddress_set.update(verified=True) == 1
    assert "An account has this address" in sign_up("third", email="pat@example.test").error


def test_the_email_page_keeps_to_the_content_security_policy(db):
    page = sign_up("pat", email="pat@example.test").surfer.get("/accounts/email/")
    assert "pat@example.test is not confirmed" in page
    assert not page.select("[style]")
    assert "new@example.test" in page.submit("Use this address", email="new@example.test")


@pytest.mark.parametrize(("age", "is_taken"), [(0, True), (30, True), (90, False)])
def test_a_two_factor_code_is_good_for_the_next_half_minute(wait, tusk, age, is_taken):
    secret = totp.generate_totp_secret()
    totp.TOTP.activate(tusk.user, secret)
    code = totp.format_hotp_value(totp.hotp_value(secret, int(time.time() - age) // 30))
    assert ("To do" in sign_in("tusk").submit("Sign In", code=code)) == is_taken


def test_every_time_zone_on_offer_is_a_place(tusk):
    zones = tusk.get("/accounts/preferences/").texts("[name=time_zone] option")
    assert "Europe/Oslo" in zones
    assert not {"localtime", "Factory"} & set(zones)
