"""A form that is sent twice acts once, and both senders land on the same page of success."""

import re
from pathlib import Path

import pytest
from allauth.account.models import EmailConfirmationHMAC
from django.apps import apps
from django.contrib import admin

from accounts.models import User
from board.forms import idempotency
from board.models import IdempotencyKey, Post, Punishment, Ruling, Thread
from gank.models import Character, Encounter, Swag
from jimothy.models import War
from tests.factories import PASSWORD, fresh, preview_ruling
from tests.moves import make_move
from tests.surfer import Surfer

TEMPLATES = Path(__file__).parents[3] / "templates"


def twice(page, button, **fields):
    first, second = (page.submit(button, **fields) for _ in range(2))
    assert (first.status, first.error) == (second.status, second.error) == (200, "")
    assert first.url == second.url != page.url
    assert first.texts("[role=status], .success") == second.texts("[role=status], .success")
    return second


def test_no_form_in_any_template_lacks_the_token():
    forms = [
        (path.name, form)
        for path in [*TEMPLATES.rglob("*.html"), *TEMPLATES.rglob("*.jinja")]
        for form in re.findall(r'<form[^>]*method="post".*?</form>', path.read_text(), re.S)
    ]
    assert len(forms) > 20
    assert [name for name, form in forms if "csrf_token" not in form] == []


def test_the_libraries_own_forms_carry_it_too(governor, visitor):
    models = filter(admin.site.is_registered, apps.get_models())
    lists = [f"/admin/{m._meta.app_label}/{m._meta.model_name}/" for m in models]
    urls = ["/accounts/logout/", "/accounts/password/change/", "/admin/board/forum/add/", *lists]
    pages = [*map(governor.get, urls), *map(visitor.get, ["/accounts/login/", "/accounts/signup/"])]
    forms = [form for page in pages for form in page.select("form[method=post]")]
    tokens = [form.fields.get("once") for form in forms]
    assert len(set(tokens) - {None}) == len(forms) >= len(pages)


def test_a_thread_is_started_once(tusk):
    twice(tusk.get("/forums/talk/new/"), "Start", title="Ahoy", text="Once.")
    assert Thread.objects.count() == 1


def test_a_move_is_played_once_and_its_prose_does_not_come_back(war, tusk):
    page = twice(tusk.get(war), "Post the move", text="Fire!")
    assert (page.texts(".post .prose"), page.texts("textarea")) == (["Fire!"], [""])


def test_a_purchase_is_made_once(tusk, brine):
    asked = (
        tusk.get(brine).follow("Trade scores").submit("Buy it", purchase="+integrity", score="body")
    )
    twice(asked, "Confirm")
    assert fresh(brine).body == 13


def test_swag_is_given_once_and_dropped_once(tusk, brine, sable):
    for name, button, fields in (("A hat", "Give", {"to": "Sable"}), ("A boot", "Drop", {})):
        page = tusk.get(brine).follow("Add swag").submit("Add", name=name).follow("Give or drop")
        twice(page.submit(button, **fields), "Confirm")
    assert list(Swag.objects.values_list("name", "character")) == [("A hat", sable.pk)]


def test_a_character_a_war_and_an_encounter_are_made_once(tusk, tusk_reach, grenadia_nation, sable):
    twice(tusk.get("/gank/characters/new/?build=bruiser"), "Make the character", name="Newt")
    twice(tusk.get("/jimothy/declare/"), "Declare war", enemies="Grenadia")
    twice(tusk.get("/gank/encounters/new/"), "Open the encounter", opponents="Sable")
    assert [model.objects.count() for model in (Character, War, Encounter)] == [2, 1, 1]


def test_a_moderator_confirms_once(officer, tusk):
    twice(preview_ruling(officer, tusk.user, "Warn", kind="mute"), "Confirm")
    extending = officer.get("/admin/").follow("Extend every clock")
    twice(extending.submit("Preview", reason="An outage."), "Confirm")
    assert (Punishment.objects.count(), Ruling.objects.count()) == (1, 2)


def test_a_reset_link_is_issued_once(officer, tusk):
    page = twice(officer.get(f"/admin/accounts/user/{tusk.user.pk}/change/"), "Issue a password")
    assert len(page.select("dd code")) == admin.models.LogEntry.objects.count() == 1


@pytest.mark.parametrize("first_reply_arrives", [True, False])
def test_a_newcomer_who_taps_twice_is_signed_in(db, first_reply_arrives):
    surfer = Surfer()
    surfer.client.cookies["sessionid"] = "left-over-from-last-year"
    page, cookies = surfer.get("/accounts/signup/"), None
    for _ in range(2):
        if cookies and not first_reply_arrives:
            surfer.client.cookies.clear()
            surfer.client.cookies.load(cookies)
        cookies = {name: morsel.value for name, morsel in surfer.client.cookies.items()}
        landed = page.submit("Sign Up", username="pat", password1=PASSWORD, password2=PASSWORD)
    assert (landed.texts(".you a")[-1], User.objects.filter(username="pat").count()) == ("pat", 1)


def test_another_browser_is_not_signed_in_by_a_repeated_form(tusk):
    page = Surfer().get("/accounts/login/")
    page.submit("Sign In", login="tusk", password=PASSWORD)
    page.surfer = Surfer()
    assert page.submit("Sign In", login="tusk", password=PASSWORD).texts(".you a")[-1] == "Sign up"


def test_a_form_sent_again_much_later_says_so(wait, thread, tusk):
    page = tusk.get(thread)
    page.submit("Post", text="Hear, hear.")
    wait(seconds=70)
    assert "had already been sent" in page.submit("Post", text="Hear, hear.")
    assert fresh(thread).post_count == 2


def test_other_words_in_the_same_form_are_a_new_post(thread, tusk):
    page = tusk.get(thread)
    page.submit("Post", text="One.")
    assert page.submit("Post", text="Two.").texts(".prose") == ["First.", "One.", "Two."]


def test_a_draft_is_posted_once_from_whichever_page(wait, thread, tusk):
    def is_posted():
        return tusk.get("/drafts/1-2-3.json").response.json()["posted"]

    assert not is_posted()
    for token in ("first tab", "second tab"):
        tusk.post(thread.get_absolute_url(), {"text": "Mine.", "once": token, "draft": "1-2-3"})
        wait(seconds=70)
    assert (is_posted(), Post.objects.filter(text="Mine.").count()) == (True, 1)


@pytest.mark.parametrize("url", ["/threads/{thread}/", "/forums/talk/new/", "/jimothy/declare/"])
def test_a_draft_that_met_an_expired_sign_in_does_not_count_as_posted(thread, visitor, url):
    visitor.post(url.format(thread=thread.pk), {"text": "Mine.", "once": "x", "draft": "1-2-3"})
    assert visitor.get("/drafts/1-2-3.json").response.json() == {"posted": False}


def test_a_refused_form_can_be_sent_again(tusk, brine, encounter, grenadia):
    brine.swag.create(name="Cutlass", entry_id=1)
    page = tusk.get(brine)
    assert "stay as they are" in page.submit("Equip Cutlass").error
    make_move(grenadia, encounter, "Yield")
    assert "Cutlass is equipped" in page.submit("Equip Cutlass")


def test_a_form_whose_process_died_is_handed_back_and_not_guessed_at(wait, thread, tusk):
    page = tusk.get(thread)
    page.submit("Post", text="Hear, hear.")
    IdempotencyKey.objects.update(reply=None)
    wait(seconds=70)
    again = page.submit("Post", text="Hear, hear.")
    assert (again.status, again.texts("#kept")) == (409, ["Hear, hear."])
    assert fresh(thread).post_count == 2


def test_old_keys_are_deleted(wait, thread, tusk):
    tusk.get(thread).submit("Post", text="Hear, hear.")
    wait(days=idempotency.KEPT_FOR.days - 1)
    assert IdempotencyKey.objects.count() == 1
    wait(days=2)
    assert IdempotencyKey.objects.count() == 0


@pytest.mark.parametrize("headers", [{}, {"HX-Request": "true"}])
@pytest.mark.parametrize("more", [{}, {"draft": "1-2-3"}])
def test_a_form_with_no_token_is_refused_and_its_text_is_kept(thread, tusk, more, headers):
    page = tusk.post(thread.get_absolute_url(), {"text": "Mine.", "once": []} | more, **headers)
    assert (page.status, page.texts("#kept"), fresh(thread).post_count) == (403, ["Mine."], 1)


def test_a_purchase_with_no_token_is_not_made(tusk, brine):
    form = {"purchase": "+integrity", "score": "body", "once": []}
    assert tusk.post(f"{brine.get_absolute_url()}spend/", form).status == 403
    assert fresh(brine).body == 18


def test_the_drafts_that_a_post_grew_from_count_as_posted(thread, tusk):
    url = thread.get_absolute_url()
    tusk.post(url, {"text": "Half and whole.", "draft": "2", "earlier_draft": "1"})
    assert tusk.get("/drafts/1.json").response.json() == {"posted": True}
    tusk.post(url, {"text": "Half", "draft": "1"})
    assert fresh(thread).post_count == 2


def test_an_error_message_from_another_form_does_not_release_the_key(tusk, brine):
    page, token = tusk.get("/forums/talk/new/"), tusk.client.cookies["csrftoken"].value
    tusk.client.post(
        f"{brine.get_absolute_url()}rest/", {"csrfmiddlewaretoken": token, "once": "x"}
    )
    for _ in range(2):
        page.submit("Start", title="Ahoy", text="Once.")
    assert Thread.objects.count() == 1


def test_an_address_is_confirmed_once_by_someone_who_is_not_signed_in(tusk, visitor):
    address = tusk.user.emailaddress_set.create(email="tusk@example.test")
    twice(visitor.get(f"/accounts/confirm-email/{EmailConfirmationHMAC(address).key}/"), "Confirm")
