"""A region moves in by one link."""

from decimal import Decimal

import pytest

from accounts.models import User
from board.models import Ruling
from jimothy.importing import rosters
from jimothy.models import Claim, Nation
from tests.board.moderation.steps import make_ruling
from tests.board.steps import change_settings, notifications, sign_up
from tests.factories import PASSWORD, NationFactory, fresh
from tests.jimothy.arrange import beats
from tests.surfer import Surfer

ROSTER = 'Nation,Level,Wins,Losses,Defense Forces\nQuill Haven,4,5,2,"9,400.50"\nNightfold,2,,,'
QUILL = "/jimothy/nations/quill_haven/"
PASSWORDS = {"password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture
def link(governor):
    form = governor.get("/admin/").follow("Move your region in")
    page = form.submit("Preview", roster=ROSTER).submit("Import them")
    return page.texts("#copy-invitation")[0].split()[-1]


def gate(governor, sign_up):
    change_settings(governor, "Who may sign up", sign_up=sign_up)


def confirm(moderator, name="claims"):
    return (
        moderator.get("/inbox/").follow(name).submit("Confirm that it is theirs").submit("Confirm")
    )


def is_listed(name, rival):
    return name in rival.get("/jimothy/opponents/")


@pytest.mark.parametrize("way_in", ["open", "invitation", "approval"])
def test_an_officer_confirms_a_claim(link, way_in, governor, officer, visitor, tusk, tusk_reach):
    gate(governor, way_in)
    page = (
        visitor.get(link)
        .follow("Nightfold")
        .submit("It is mine", defense_forces="9000", **PASSWORDS)
    )
    assert (page.url, "Nightfold" in page.texts(".you a")) == ("/jimothy/nations/nightfold/", True)
    code = page.texts("#claim b")[-1]
    assert officer.get("/admin/").texts("#queue li") == ["Nightfold claims Nightfold"]
    assert code in officer.get("/admin/").follow("claims")
    assert not is_listed("Nightfold", tusk)
    assert "Nightfold (waits for an officer)" in governor.get("/jimothy/roster/")
    confirm(officer)
    assert "Find an opponent" in visitor.get("/inbox/").follow("Nightfold is yours").texts(
        ".button"
    )
    assert is_listed("Nightfold", tusk)
    assert User.objects.get(username="Nightfold").status == User.Status.MEMBER


@pytest.mark.parametrize("way_in", ["open", "invitation", "approval", "verified"])
def test_a_code_takes_three_screens(link, api, way_in, governor, visitor, tusk, tusk_reach):
    gate(governor, way_in)
    page = visitor.get(link).follow("Nightfold").submit("Verify", code="good-code")
    assert (page.url, "Declare war" in page.texts(".button")) == (
        "/jimothy/nations/nightfold/",
        True,
    )
    assert is_listed("Nightfold", tusk)


def test_with_no_code_an_officer_can_still_be_asked(link, api, visitor):
    form = visitor.get(link).follow("Quill Haven").follow("Ask an officer instead")
    assert form.submit("It is mine", **PASSWORDS).select("#claim")


@pytest.mark.parametrize(
    ("way_in", "region", "outcome"),
    [
        ("verified", "Jimothy", "new"),
        ("verified", "Elsewhere", "not in this site's region"),
        ("invitation", "Jimothy", "not on the roster"),
        ("approval", "Jimothy", "waiting"),
        ("closed", "Jimothy", "sign-up is closed"),
    ],
)
def test_a_nation_that_is_not_on_the_roster_meets_the_gate(
    api, governor, visitor, way_in, region, outcome
):
    gate(governor, way_in)
    api.region = region
    page = visitor.get("/jimothy/verify/?nation=Stranger").submit("Verify", code="good-code")
    made = User.objects.filter(username="stranger").values_list("status", flat=True).first()
    assert outcome in (made or page.error)
    assert Nation.objects.exists() == bool(made)


def test_the_sign_in_page_offers_the_code_once(api, visitor):
    assert len(visitor.get("/accounts/login/").select("a[href='/jimothy/verify/']")) == 1


def test_a_false_claim_keeps_nobody_out_and_gains_nothing(link, governor, officer):
    gate(governor, "invitation")
    thief, owner = Surfer(), Surfer()
    for surfer, name in ((thief, "thief"), (owner, "quill")):
        surfer.get(link).follow("Quill Haven").submit("It is mine", username=name, **PASSWORDS)
    assert "also claimed by thief" in officer.get("/admin/").follow("quill claims")
    confirm(officer, "quill claims")
    assert "has gone to another player" in notifications(thief)[0]
    assert thief.post("/forums/talk/new/", {"title": "A", "text": "B"}).status == 403
    assert "Only a member" in thief.post("/jimothy/join/quill_haven/").error
    assert not Claim.objects.exists()


def test_a_claim_is_refused_withdrawn_or_overturned(link, tusk, officer, governor):
    def claim():
        return tusk.get(QUILL).follow("This is my nation").submit("It is mine")

    claim().submit("Withdraw my claim")
    assert not Claim.objects.exists()
    claim()
    refusing = officer.get("/admin/").follow("claims").follow("Refuse the claim")
    refusing.submit("Preview", reason="No telegram came.").submit("Confirm")
    assert "No telegram came." in notifications(tusk)[0]
    claim()
    confirm(officer)
    make_ruling(governor, Ruling.objects.latest("pk"), "Overturn it")
    assert tusk.get(link).texts("#roster a") == ["Nightfold", "Quill Haven"]


def test_an_officer_cannot_confirm_their_own_and_the_governor_need_not_ask(link, officer, governor):
    officer.get(link).follow("Quill Haven").submit("It is mine")
    own = f"/admin/jimothy/claim/{Claim.objects.get().pk}/change/"
    assert "another moderator" in officer.get(own).submit("Confirm that it is theirs").error
    governor.get(link).follow("Nightfold").submit("It is mine", defense_forces="1")
    assert Nation.objects.get(slug="nightfold").owner == governor.user


def test_adding_a_nation_that_is_already_here_is_no_dead_end(
    link, tusk, tusk_reach, outsider, officer
):
    def add(surfer, name):
        return surfer.get("/jimothy/found/").submit("Add the nation", name=name)

    assert add(tusk, "tusk reach").url == tusk_reach.get_absolute_url()
    assert add(tusk, "quill haven").texts("h1") == ["Claim Quill Haven"]
    add(outsider, "Tusk Reach").submit("Ask an officer for it", message="It is mine there.")
    assert "would take it from tusk" in officer.get("/admin/").follow("claims")
    confirm(officer)
    assert (fresh(tusk_reach).owner, len(notifications(tusk))) == (outsider.user, 1)


def test_a_private_link_lets_its_holder_through_the_gate(link, governor, visitor):
    gate(governor, "invitation")
    private = governor.get("/jimothy/roster/").texts("#copy-links")[0].split()[-1]
    page = visitor.get(private).submit("It is mine", **PASSWORDS)
    assert (page.url, "Declare war" in page.texts(".button")) == (QUILL, True)
    assert Surfer().get(private).follow("Find your nation").texts("#roster a") == ["Nightfold"]


def test_a_closed_site_makes_no_account(link, governor, visitor):
    gate(governor, "closed")
    page = visitor.post("/jimothy/join/quill_haven/", {"username": "quill"} | PASSWORDS)
    assert ("Sign-up is closed" in page, User.objects.filter(username="quill").exists()) == (
        True,
        False,
    )


def test_the_governor_sees_who_has_not_come(link, governor, officer):
    sign_up("quill").get(link).follow("Quill Haven").submit("It is mine")
    confirm(officer)
    page = governor.get("/jimothy/roster/")
    assert page.texts("#missing") == ["Nightfold"]
    [reminder] = page.texts("#copy-1")
    assert (reminder.startswith("[nation]Nightfold[/nation]: "), reminder.endswith(link)) == (
        True,
        True,
    )


def test_the_rosters_record_is_added_to(link, tusk, grenadia, grenadia_nation):
    Nation.objects.filter(slug="quill_haven").update(owner=tusk.user, claim_token="")
    nation = Nation.objects.get(slug="quill_haven")
    assert (nation.wins, nation.losses, nation.defense_forces) == (5, 2, Decimal("9400.5"))
    beats(tusk, nation, grenadia, grenadia_nation)
    assert (fresh(nation).wins, fresh(nation).losses) == (6, 2)


def test_nations_that_are_already_here_do_not_stop_a_roster(governor):
    ours = NationFactory(name="Quill Haven", owner=governor.user)
    page = governor.get("/jimothy/roster/").submit("Preview", roster=ROSTER)
    assert "already here: Quill Haven" in page
    page.submit("Import them")
    assert (Nation.objects.count(), fresh(ours).level) == (2, 1)


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("Nation\tLvl\tW-L\tDF\nAsh\t3\t5–2\t9 400", (3, 5, 2, 9400)),
        ("Ash,3,,,,,,5,2,9400", (3, 5, 2, 9400)),
        ("Nations:\nAsh\n", (1, 0, 0, None)),
        ("Ash\n\nBirch", (1, 0, 0, None)),
        ("Nation,Level,Record\nAsh,3,five", "such as 5-2"),
        ("Nation,Level,Defence forces\nAsh,3,9.400", "not a figure we can be sure of"),
    ],
)
def test_records_and_forces_are_read_as_people_keep_them(text, row):
    roster = rosters.read(text)
    if isinstance(row, str):
        assert row in roster.faults[0]
    else:
        first = roster.rows[0]
        assert (first.name, first.block.level, first.wins, first.losses, first.defense_forces) == (
            "Ash",
            *row,
        )


def test_a_removed_spammer_cannot_come_back_by_the_same_nation(api, officer):
    def verify():
        api.codes.add("good-code")
        return Surfer().get("/jimothy/verify/?nation=Pills").submit("Verify", code="good-code")

    verify()
    make_ruling(officer, User.objects.get(username="pills"), "as a spammer")
    assert "has removed the account" in verify().error


def test_a_nation_goes_back_to_the_roster_from_the_wrong_player(link, tusk, officer, visitor):
    def claimed():
        tusk.get(link).follow("Quill Haven").submit("It is mine")
        confirm(officer)
        return tusk.get(QUILL).follow("Edit").submit("Save", text="Buy pills.")

    def is_on_the_roster():
        page = visitor.get(QUILL)
        return ("This is my nation" in page, "pills" in page, page.texts(".figures dd")[0])

    claimed().follow("give it back").submit("Give it back")
    assert is_on_the_roster() == (True, False, "4")
    claimed()
    make_ruling(officer, tusk.user, "as a spammer")
    assert is_on_the_roster() == (True, False, "4")
    make_ruling(officer, tusk.user, "Undo the removal")
    assert is_on_the_roster() == (False, True, "4")


def test_a_second_pick_replaces_the_first_and_a_contested_one_is_not_settled_in_bulk(
    link, tusk, grenadia, outsider, officer
):
    tusk.get(link).follow("Nightfold").submit("It is mine", defense_forces="5000")
    for each in (tusk, grenadia):
        each.get(link).follow("Quill Haven").submit("It is mine")
    outsider.get(link).follow("Nightfold").submit("It is mine", defense_forces="5000")
    selected = list(Claim.objects.values_list("pk", flat=True))
    page = officer.get("/admin/jimothy/claim/").submit(
        "Go", action="approve", _selected_action=selected
    )
    assert "settle that one by itself" in page.error
    assert list(map(str, Claim.objects.all())) == [
        "tusk claims Quill Haven",
        "grenadia claims Quill Haven",
    ]
    assert Nation.objects.get(slug="nightfold").owner == outsider.user


def test_an_account_with_no_claim_is_told_what_to_do_and_comes_in_when_the_site_opens(
    link, governor, visitor
):
    gate(governor, "invitation")
    page = visitor.get(link).follow("Quill Haven").submit("It is mine", **PASSWORDS)
    assert "until you claim your nation" in page.submit("Withdraw my claim")
    gate(governor, "open")
    assert not visitor.get("/").select("#waiting")
