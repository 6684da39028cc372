"""A session and its player are loaded together, and Django's checks still hold."""

from datetime import timedelta

import pytest

from accounts.models import Session, User
from board.time import now


def is_signed_in(surfer):
    return not surfer.get("/inbox/").response.redirect_chain


def change_password(user):
    user.set_password("another one")
    user.save()


@pytest.mark.parametrize(
    "end_it",
    [
        change_password,
        lambda user: User.objects.filter(pk=user.pk).update(is_active=False),
        lambda user: Session.objects.filter(player=user).update(expire_date=now() - timedelta(1)),
        lambda user: Session.objects.filter(player=user).delete(),
    ],
    ids=["new password", "deactivated", "expired", "deleted"],
)
def test_a_sign_in_ends(tusk, grenadia, end_it):
    assert is_signed_in(tusk)
    end_it(tusk.user)
    assert (is_signed_in(tusk), is_signed_in(grenadia)) == (False, True)


@pytest.mark.parametrize("key", ["x" * 32, "' OR '1'='1", "é" * 32, "x" * 5000])
def test_a_made_up_key_signs_nobody_in(tusk, key):
    tusk.client.cookies["sessionid"] = key
    assert not is_signed_in(tusk)
