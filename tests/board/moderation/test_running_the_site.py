"""Requests, the front page and a player's record, as moderators and players see them."""

from allauth.mfa.totp.internal import auth as totp

from accounts.services import nobody
from board.models import Case, Ruling
from jimothy.importing import services as importing
from jimothy.models import HouseRulesVersion, StatBlockImport
from jimothy.regions import services as regions
from jimothy.rules.stat_block import with_level
from tests.board.moderation.steps import make_ruling, preview, use_tool
from tests.factories import (
    PASSWORD,
    NationFactory,
    answer,
    declare,
    fresh,
    player,
)
from tests.gank.steps import press
from tests.moves import make_move
from tests.surfer import Surfer


def ask_to_import(nation):
    block = {"block": with_level(4, None, 0), "association": False, "advanced": False}
    importing.ask_to_import(player=nation.owner, nation=nation, source="Level 4", **block)
    return StatBlockImport.objects.get()


def test_a_refusal_has_a_reason_where_it_was_asked_and_can_be_appealed(tusk, officer, governor):
    nation = NationFactory(owner=tusk.user, region=regions.region_called("The Far Fens"))
    regions.request_embassy(player=tusk.user, nation=nation, message="Please.")
    assert "required" in answer(officer, nation.region, "refuse", reason="").error
    answer(officer, nation.region, "refuse", reason="We have not met.")
    answer(officer, ask_to_import(nation), "refuse", reason="That level is not on your board.")
    page = tusk.get(nation)
    for reason in ("We have not met.", "That level is not on your board."):
        assert (reason in page, reason in Surfer().get("/rulings/")) == (True, True)
    press(page.follow("Appeal"), "Appeal", text="It is.")
    use_tool(governor, Case.objects.get(), "Overturn")
    assert "Stat-block imports (1)" in governor.get("/admin/")


def test_an_officer_does_not_decide_their_own_requests(officer):
    nation = NationFactory(owner=officer.user, region=regions.region_called("The Far Fens"))
    regions.request_embassy(player=officer.user, nation=nation, message="")
    asked = ask_to_import(nation)
    assert "You’re all caught up" in officer.get("/admin/")
    for row, slug in ((nation, "admit"), (nation.region, "grant"), (asked, "approve")):
        assert "another moderator" in answer(officer, row, slug).error
    assert not Ruling.objects.exists()


def test_an_import_is_approved_after_a_war_and_keeps_its_result(
    war, tusk, grenadia, tusk_reach, officer
):
    asked = ask_to_import(tusk_reach)
    for each in (tusk, grenadia, tusk):
        make_move(each, war, "Attack")
    won = fresh(tusk_reach).level - 1
    answer(officer, asked, "approve")
    assert (won > 0, fresh(tusk_reach).level) == (True, 4 + won)


def test_an_overturn_that_a_rematch_blocks_says_what_to_do(
    war, tusk_reach, grenadia_nation, officer, governor
):
    make_move(Surfer(tusk_reach.owner), war, "Attack")
    use_tool(officer, war, "Declare a draw")
    drawn = Ruling.objects.get()
    rematch = declare(tusk_reach, grenadia_nation)
    assert "void that one first" in preview(governor, drawn, "Overturn it").error
    use_tool(governor, rematch, "Void")
    use_tool(governor, drawn, "Overturn it")
    assert fresh(war).is_open


def test_an_officer_takes_back_only_their_own_ruling(thread, officer, governor):
    make_ruling(governor, thread, "Pin")
    assert "their own" in answer(officer, Ruling.objects.get(), "overturn").error
    make_ruling(officer, thread, "Lock")
    use_tool(officer, Ruling.objects.first(), "Overturn it")
    assert not fresh(thread).locked


def test_the_front_page_counts_by_week(
    wait, won_war, tusk_reach, saltmarch, outsider, officer, tusk, brine
):
    press(tusk.get(brine), "Practise now")
    player("newcomer")
    wait(days=7)
    slow = declare(tusk_reach, saltmarch)
    make_move(outsider, slow, "Accept the war")
    make_move(tusk, slow, "Attack")
    use_tool(officer, slow, "Declare a forfeit")
    page = officer.get("/admin/")
    rows = [[cell.text for cell in row[1:]] for row in page.select("#community tr")[1:4]]
    assert rows == [["3", "1", "1", "1"], ["2", "1", "1", "0"], ["0", "0", "0", "0"]]
    assert page.texts("#newcomers a") == ["newcomer"]


def test_a_players_page_has_their_record(tusk, thread, officer):
    make_ruling(officer, thread, "Pin")
    use_tool(officer, tusk.user, "Warn", kind="mute", reason="Too loud.")
    page = officer.get(f"/admin/accounts/user/{tusk.user.pk}/change/")
    assert "Mute: tusk: in force until" in page
    assert page.follow("Every ruling").texts(".headline") == ["Mute: tusk, for 7 days"]


def test_the_governor_resets_two_factor_codes(tusk, officer, governor):
    totp.TOTP.activate(tusk.user, totp.generate_totp_secret())
    page = f"/admin/accounts/user/{tusk.user.pk}/"
    assert officer.get(f"{page}do/two-factor/").status == 403
    press(governor.get(f"{page}change/").follow("Reset two-factor").submit("Preview"), "Confirm")
    signed_in = Surfer().get("/accounts/login/").submit("Sign In", login="tusk", password=PASSWORD)
    assert "switched off your two-factor codes" in signed_in.follow("Inbox")


def test_nobody_cannot_be_an_officer(governor):
    assert "no longer applies" in answer(governor, nobody(), "appoint_officers").error
    assert not nobody().is_staff


def test_house_rules_refuse_a_minimum_above_the_cap(governor):
    form = governor.get("/admin/").follow("Change the house rules")
    assert [each.name for each in form.select(".submit-row input")] == ["_save"]
    page = form.submit("Save", minimum_damage=50, damage_cap=10, note="Harder.")
    assert (
        "above the damage cap, which is 10" in page.error,
        HouseRulesVersion.objects.count(),
    ) == (True, 1)
