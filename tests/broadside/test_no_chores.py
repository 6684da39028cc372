from io import StringIO

import pytest
from allauth.mfa.totp.internal import auth as totp
from django.core.cache import cache
from django.core.management import CommandError, call_command
from django.db import connection

from accounts.models import Session
from tests.factories import player
from tests.surfer import Surfer

NEW = "another perfectly good password"


def test_expired_sign_ins_and_counts_are_cleared(wait, tusk):
    cache.set("soon", 1, 60)
    wait(days=400)
    cache.set("later", 1, 60)
    lately = player("lately")
    call_command("tick")
    assert Session.objects.get().pk == lately.client.session.session_key
    with connection.cursor() as cursor:
        cursor.execute("SELECT cache_key FROM cache")
        assert cursor.fetchall() == [(cache.make_key("later"),)]


def test_one_command_lets_a_locked_out_governor_back_in(governor, visitor):
    totp.TOTP.activate(governor.user, totp.generate_totp_secret())
    call_command("reset_sign_in", stdout=(said := StringIO()))
    link = said.getvalue().split()[-1]
    visitor.get(link).submit("Change Password", password1=NEW, password2=NEW)
    page = Surfer().get("/admin/").submit("Sign In", login="governor", password=NEW)
    assert "Health and backups" in page
    assert "That link no longer works" in Surfer().get(link)


def test_it_asks_which_of_several_governors(governor):
    player("second", is_staff=True, is_superuser=True)
    with pytest.raises(CommandError, match="Name one of them"):
        call_command("reset_sign_in")
    with pytest.raises(CommandError, match="Nobody who can sign in is called third"):
        call_command("reset_sign_in", "third")
    call_command("reset_sign_in", "Second", stdout=(said := StringIO()))
    assert "off for second" in said.getvalue()
