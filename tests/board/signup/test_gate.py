import pytest

from accounts.models import User
from board.models import Invitation
from tests.board.steps import change_settings, notifications, sign_up, start_thread
from tests.factories import PASSWORD
from tests.surfer import Surfer

NEW = {"username": "newt", "password1": PASSWORD, "password2": PASSWORD}


def gate(governor, sign_up):
    return change_settings(governor, "Who may sign up", sign_up=sign_up)


def is_kept_out(surfer):
    surfer.post("/accounts/signup/", NEW)
    return not User.objects.filter(username="newt").exists()


def test_anyone_may_sign_up_at_first(governor):
    assert start_thread(sign_up("newt"), "Hello").texts("h1") == ["Hello"]


def test_a_robot_that_fills_in_every_field_gets_no_account(governor, visitor):
    form = visitor.get("/accounts/signup/")
    assert form.select("[hidden] [name=website]")
    form.submit("Sign Up", website="example.org", **NEW)
    assert not User.objects.filter(username="newt").exists()


def test_a_closed_site_takes_nobody_even_with_a_link(governor, visitor):
    link = Invitation.objects.create(note="Friends").url
    visitor.get(link)
    gate(governor, "closed")
    assert visitor.get("/accounts/signup/").texts("h1") == ["Sign-up is closed"]
    assert (is_kept_out(visitor), visitor.get(link).status) == (True, 403)


def test_by_invitation_only_the_link_lets_people_in(governor, visitor):
    [link] = gate(governor, "invitation").texts(".copy textarea")
    assert "is by invitation" in visitor.get("/").follow("How to join")
    assert is_kept_out(visitor)
    visitor.get(link).submit("Sign Up", **NEW)
    assert start_thread(visitor, "Hello").texts("h1") == ["Hello"]
    assert "already have an account" in visitor.get(link)


@pytest.mark.parametrize("end", ["places", "day", "withdrawn"])
def test_an_invitation_runs_out(wait, governor, officer, visitor, end):
    gate(governor, "invitation")
    form = officer.get("/admin/").follow("Invitation links").follow("Add invitation link")
    form.submit("Save", note="Two", places=1, last_day=f"{officer.user.date_joined:%Y-%m-%d}")
    link, first = Invitation.objects.get(note="Two").url, Surfer()
    assert visitor.get(link).texts("h1") == ["Sign up"]
    if end == "places":
        first.get(link)
        sign_up("first", first)
    elif end == "day":
        wait(days=1)
    else:
        officer.get("/admin/board/invitation/").follow("Two").submit("Withdraw the link")
    assert (is_kept_out(visitor), "has run out" in visitor.get(link)) == (True, True)


def test_an_applicant_only_reads_until_an_officer_approves(governor, officer):
    gate(governor, "approval")
    newt = sign_up("newt", message="I play Newland.")
    sign_up("eft", message="Me too.")
    assert notifications(officer) == ["A new account waits for approval"]  # one for the queue
    refused = start_thread(newt, "Hello", "My words.")
    assert (refused.status, refused.typed) == (403, "My words.")
    assert newt.get("/").select("#waiting")
    page = officer.get("/inbox/").follow("newt")
    assert "I play Newland." in page
    assert page.submit("Approve the account").texts("#queue li") == ["eft"]
    assert notifications(newt) == ["An officer has approved your account. Welcome."]
    assert start_thread(newt, "Hello").texts("h1") == ["Hello"]


def test_a_declined_account_is_told_and_can_be_approved_after_all(governor, officer):
    gate(governor, "approval")
    newt = sign_up("newt", message="Hello")
    row = officer.get("/admin/").follow("newt")
    row.submit("Decline the account")
    assert "has declined your account" in newt.get("/").error
    assert "already have an account" in newt.get(Invitation.objects.create(note="Friends").url)
    assert start_thread(newt, "Hello").status == 403
    officer.get(row.url).submit("Approve the account")
    assert start_thread(newt, "Hello").status == 200


def test_an_invitation_spares_an_applicant_the_wait(governor):
    gate(governor, "approval")
    newt = sign_up("newt", message="Hello")
    newt.get(Invitation.objects.create(note="Friends").url).submit("Accept the invitation")
    assert start_thread(newt, "Hello").status == 200
    assert not governor.get("/admin/").select("#queue li")


def test_verified_nations_need_the_link_to_nationstates(governor, settings):
    form = governor.get("/admin/").follow("Choose who may sign up")
    assert "BROADSIDE_NATIONSTATES_CONTACT" in form.submit("Save", sign_up="verified").error
    settings.NATIONSTATES_CONTACT = "someone"
    gate(governor, "verified")
    settings.NATIONSTATES_CONTACT = ""  # the host takes it away
    assert sign_up("newt", message="Hello").user.status == User.Status.WAITING
