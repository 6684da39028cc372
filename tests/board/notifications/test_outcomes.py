"""Notifications about reports, appeals and mentions."""

import pytest

from board.models import Case, Outgoing, Ruling
from tests.board.steps import make_post, notifications
from tests.factories import answer, fresh, rule
from tests.posts import say


@pytest.mark.parametrize(("slug", "words"), [("hide", "acted on it"), ("dismiss", "no ruling")])
def test_a_reporter_hears(slug, words, thread, tusk, grenadia, officer):
    post = make_post(tusk, thread, "Rude.")
    grenadia.get(f"/posts/{post.pk}/report/").submit("Report it", text="Rude.")
    answer(officer, Case.objects.get(), slug)
    assert words in notifications(grenadia)[0]


def test_an_officer_hears_of_an_appeal_and_an_overturn(thread, tusk, officer, governor):
    rule(officer, make_post(tusk, thread, "Rude."), "Hide")
    ruling = Ruling.objects.get()
    tusk.get(f"/rulings/{ruling.pk}/appeal/").submit("Appeal", text="It was not.")
    rule(governor, ruling, "Overturn it")
    overturned, appealed = notifications(officer)
    assert ("is overturned" in overturned, "is appealed" in appealed) == (True, True)


def test_a_mention_does_not_silence_a_followers_mail(thread, tusk, grenadia, settings):
    settings.SENDS_MAIL, user = True, fresh(grenadia.user)
    user.emailaddress_set.create(email="grenadia@example.com", verified=True)
    user.no_email_for = ["mention"]
    user.save()
    grenadia.get(thread).submit("Follow")
    say(tusk, thread, "Look, @grenadia.")
    assert "new post" in Outgoing.objects.get().payload["subject"]


def test_a_name_in_code_tells_nobody(thread, tusk, grenadia):
    say(tusk, thread, "[code]@grenadia[/code] [code]One\n@grenadia\nTwo[/code]")
    assert notifications(grenadia) == []
