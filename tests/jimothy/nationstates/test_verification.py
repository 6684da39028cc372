import pytest

from accounts.models import User
from broadside.pages.delete_account import delete_account
from jimothy.models import Nation, Region
from jimothy.nationstates import client
from tests.factories import NationFactory, fresh, rule
from tests.jimothy import arrange
from tests.surfer import Surfer

pytestmark = pytest.mark.usefixtures("stored_tasks_are_checked")


def test_a_code_proves_a_nation_and_brings_its_facts(api, tusk, tusk_reach):
    api.region, api.flag = "The Far Fens", "flag.png"
    assert "NationStates" in tusk.get(tusk_reach).follow("Prove it is yours")
    page = tusk.get("/jimothy/verify/").submit("Next", nation="tusk reach")
    page = page.submit("Verify", code="good-code")
    assert "Verified" in page.texts(".proclamation .badge")
    assert "The Duché of Ice’s Edge" in page
    assert page.select(".proclamation img")
    assert (fresh(tusk_reach).region.name, fresh(tusk_reach).region_confirmed) == (
        "The Far Fens",
        True,
    )


def test_a_wrong_code_proves_nothing_and_is_not_retried(api, verify, tusk, tusk_reach):
    assert "did not accept" in verify(tusk, "Tusk Reach", "bad-code").error
    assert (fresh(tusk_reach).verified, len(api.requests)) == (False, 1)


def test_only_a_verdict_of_one_proves_anything(api, verify, tusk):
    api.reply = (200, b"<NATION><VERIFY>0</VERIFY></NATION>")
    assert "did not accept" in verify(tusk, "Tusk Reach").error


def test_a_visitor_signs_up_and_later_in_with_a_nation(verify, governor):
    assert "Sign in with your nation" in Surfer().get("/accounts/login/").follow("NationStates")
    for _ in range(2):
        assert verify(Surfer(), "Icemark").texts(".you a")[-1] == "icemark"
    assert User.objects.filter(nations__slug="icemark").count() == 1


def test_a_squatters_account_is_not_opened_by_the_real_owner(verify, tusk_reach):
    assert verify(Surfer(), "Tusk Reach").texts(".you a")[-1] == "tusk_reach"


def test_a_names_next_holder_does_not_get_the_old_account(api, verify, tusk, tusk_reach):
    verify(tusk, "Tusk Reach")
    api.dbid = "8"
    assert verify(Surfer(), "Tusk Reach").texts(".you a")[-1] != "tusk"


def test_the_owner_takes_back_a_name_with_its_wars(verify, war, tusk, outsider):
    verify(outsider, "Tusk Reach")
    assert Nation.objects.get(slug="tusk_reach").owner == outsider.user
    assert ("Attack" in outsider.get(war).moves, tusk.get(war).moves) == (True, [])


def test_the_governor_can_require_verification(verify, governor, tusk, tusk_reach):
    arrange.house_rules(governor, require_verification=True)
    assert "cannot go to war yet" in tusk.get(tusk_reach)
    assert "cannot go to war yet" not in verify(tusk, "Tusk Reach")


def test_the_governor_sees_a_sync_before_it_applies(api, governor, officer, tusk, outsider):
    NationFactory(name="Tusk Reach", owner=tusk.user, verified=True)
    NationFactory(name="Pretender", owner=outsider.user)
    Region.objects.create(slug="old_friends", name="Old Friends", embassy="open")
    api.reply = (
        200,
        b"<REGION><GOVERNOR>0</GOVERNOR><OFFICERS><OFFICER><NATION>tusk_reach</NATION></OFFICER>"
        b"<OFFICER><NATION>pretender</NATION></OFFICER></OFFICERS><EMBASSIES>"
        b'<EMBASSY>New Friends</EMBASSY><EMBASSY type="pending">Maybe</EMBASSY>'
        b"</EMBASSIES></REGION>",
    )
    assert officer.get("/jimothy/sync/").status == 403
    page = governor.get("/admin/").follow("Sync officers")
    assert [words.split()[0] for words in page.texts("label")] == [
        "Appoint",
        "Dismiss",
        "Open",
        "Close",
    ]
    assert not fresh(tusk.user).is_staff
    page.submit("Make the ticked changes")
    assert set(User.objects.filter(is_staff=True)) == {governor.user, tusk.user}
    assert Region.objects.get(embassy="open").name == "New Friends"


def test_a_stat_block_is_read_from_a_dispatch_link(api, tusk, tusk_reach):
    api.reply = (
        200,
        b"<WORLD><DISPATCH><TEXT><![CDATA[[b]Level:[/b] 4]]></TEXT></DISPATCH></WORLD>",
    )
    page = tusk.get(tusk_reach).follow("Import your")
    read = page.submit("Read it", source="https://m.nationstates.net/page=dispatch/id=1192500")
    assert (read.select("[name=level]")[0].value, api.requests[0]["dispatchid"]) == ("4", "1192500")
    api.reply = (200, b"<WORLD></WORLD>")
    assert "no such dispatch" in page.submit("Read it", source="page=dispatch/id=1").error


def test_an_svg_flag_is_drawn(api, verify, tusk):
    api.flag = "flag.svg"
    [flag] = verify(tusk, "Tusk Reach").select(".proclamation img")
    assert tusk.client.get(flag.get("src")).content.startswith(b"RIFF")


def test_a_code_that_got_no_answer_may_be_spent(api, verify, tusk, monkeypatch):
    monkeypatch.setattr(client, "VERIFY_TIMEOUT", 0.1)
    api.reply = "hang"
    assert "get a new one" in verify(tusk, "Tusk Reach").error


def test_a_sync_goes_by_authority(api, governor, officer, tusk, grenadia):
    for name, owner in (("Delegate", officer), ("Pollster", tusk), ("Censor", grenadia)):
        NationFactory(name=name, owner=owner.user, verified=True)
    Region.objects.create(slug="old_friends", name="Old Friends", embassy="open")
    api.reply = (
        200,
        b"<REGION><DELEGATE>delegate</DELEGATE><DELEGATEAUTH>XW</DELEGATEAUTH><OFFICERS>"
        b"<OFFICER><NATION>pollster</NATION><AUTHORITY>AP</AUTHORITY></OFFICER>"
        b"<OFFICER><NATION>censor</NATION><AUTHORITY>CE</AUTHORITY></OFFICER></OFFICERS>"
        b'<EMBASSIES><EMBASSY type="closing">Old Friends</EMBASSY></EMBASSIES></REGION>',
    )
    assert governor.get("/jimothy/sync/").texts("label") == ["Appoint grenadia as an officer"]


def test_a_punished_player_who_left_cannot_return_by_their_nation(
    wait, verify, tusk, tusk_reach, officer
):
    verify(tusk, "Tusk Reach")
    rule(officer, tusk.user, "Warn", kind="suspension", days=2)
    delete_account(player=fresh(tusk.user), erase_talk=False)
    assert "under a punishment" in verify(Surfer(), "Tusk Reach").error
    wait(days=3)
    assert verify(Surfer(), "Tusk Reach").texts(".you a")[-1] == "tusk_reach"


def test_a_deleted_accounts_name_is_not_given_again(verify, governor):
    verify(Surfer(), "Icemark")
    delete_account(player=User.objects.get(username="icemark"), erase_talk=False)
    assert verify(Surfer(), "Icemark").texts(".you a")[-1] == "icemark2"
