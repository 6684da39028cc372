import pytest

from board.notifications.notify import notify_on_site
from board.threads import read_markers
from jimothy.models import Nation
from jimothy.wars import practice
from tests.board.steps import notifications
from tests.factories import NationFactory, declare, fresh, open_encounter, rule
from tests.jimothy.arrange import set_level
from tests.moves import make_move


def waiting(player):
    return player.get("/inbox/").texts(".waiting .button")


def test_the_soonest_deadline_comes_first_and_reading_clears_nothing(
    wait, tusk, grenadia, tusk_reach, brine, sable
):
    declare(NationFactory(), tusk_reach)
    encounter = open_encounter(brine, sable, turn_hours=24)
    assert waiting(grenadia) == ["Answer the invitation"]
    make_move(grenadia, encounter, "Accept the invitation")
    for _ in range(2):
        assert waiting(tusk) == ["Take your turn", "Answer the declaration"]
    page = tusk.get("/rules/gank/")
    assert (page.texts("#inbox-count"), page.texts("title")[0][:4]) == (["2"], "(2) ")
    page.follow("Inbox").follow("Take your turn").play("Attack")
    assert waiting(tusk) == ["Answer the declaration"]


def test_an_unplaced_point_waits(encounter, tusk, grenadia):
    make_move(tusk, encounter, "Attack")
    make_move(grenadia, encounter, "Yield")
    assert (waiting(tusk), waiting(grenadia)) == (["Place a point"], [])
    assert tusk.get("/inbox/").follow("Place a point").texts("h1") == ["Brine"]


def test_stakes_wait_to_be_answered_and_then_to_be_honoured(
    tusk, grenadia, tusk_reach, grenadia_nation
):
    war = declare(tusk_reach, grenadia_nation)
    grenadia.play(war, "Propose stakes", stakes="A poem.")
    assert waiting(tusk) == ["Answer the stakes"]
    tusk.play(war, "Agree to the stakes")
    make_move(grenadia, war, "Accept the war")
    make_move(tusk, war, "Attack", defense_forces="20000")
    assert waiting(grenadia) == ["Honour the stakes"]
    tusk.get(tusk_reach).confirm("Mark as honoured")
    assert waiting(grenadia) == []


def test_a_visitor_is_asked_to_sign_in_but_the_header_count_is_not(visitor):
    assert visitor.get("/inbox/").url.startswith("/accounts/login/")
    assert visitor.get("/inbox/", **{"HX-Request": "true"}).texts("#inbox-count") == [""]


def test_old_notifications_are_on_later_pages_and_unread_until_shown(tusk):
    notify_on_site(tusk.user, "turn", "An order stopped.", "/", unposted="The long guns speak.")
    for number in range(40):
        notify_on_site(tusk.user, "reply", f"Notice {number}", "/")
    first = tusk.get("/inbox/")
    assert tusk.get("/").texts("#inbox-count") == ["New"]
    assert "The long guns speak. New" in first.follow("Next")
    assert tusk.get("/").texts("#inbox-count") == [""]


def test_only_returned_prose_keeps_a_notification_apart_and_unread(war, tusk, grenadia):
    tusk.get("/inbox/")
    notify_on_site(tusk.user, "turn", "An order stopped.", war.thread, unposted="Fire!")
    notify_on_site(tusk.user, "news", "One paragraph.\n\nAnd another.", war.thread)
    tusk.get(war.get_absolute_url())
    plain, returned = tusk.get("/inbox/").texts("#notification-list > li")[:2]
    assert ("See all" in plain, "New" in plain) == (True, False)
    assert ("See all" in returned, "Fire! New" in returned) == (False, True)


def test_a_practice_fight_is_neither_counted_in_its_forum_nor_listed_as_followed(
    war, tusk, tusk_reach, monkeypatch
):
    monkeypatch.setattr("board.threads.views.forums.THREADS_PER_PAGE", 1)
    monkeypatch.setattr("board.inbox.views.FOLLOWED_SHOWN", 1)
    for thread in (war.thread, practice.begin(player=tusk.user, nation=tusk_reach).thread):
        read_markers.follow(player=tusk.user, thread=thread, following=True)
    forum = tusk.get("/forums/jimothy/")
    assert (war.thread.title in forum, "Next" in forum) == (True, False)
    assert war.thread.title in tusk.get("/inbox/").texts(".columns section")[1]


def test_a_debt_passes_between_debtor_and_winner_until_it_is_closed(
    tusk, grenadia, tusk_reach, grenadia_nation
):
    war = declare(tusk_reach, grenadia_nation, stakes="A poem.")
    make_move(grenadia, war, "Accept the war and its stakes")
    make_move(tusk, war, "Attack", defense_forces="20000")
    asked, owed = ["Say if the agreed stakes were paid"], ["Honour the stakes"]
    assert (waiting(tusk), waiting(grenadia)) == (asked, owed)
    tusk.play(war, "Say that Grenadia has not honoured them yet")
    assert (waiting(tusk), waiting(grenadia)) == ([], owed)
    grenadia.get("/inbox/").follow(*owed).play("Say that you have honoured", "Roses are red.")
    assert (waiting(tusk), waiting(grenadia)) == (asked, [])
    tusk.get("/inbox/").follow(*asked).play("Confirm that Grenadia has honoured")
    assert (waiting(tusk), waiting(grenadia)) == ([], [])
    assert "has honoured the stakes" in notifications(grenadia)[0]


@pytest.fixture
def fifth_level(tusk_reach, grenadia_nation, request):
    for nation in (tusk_reach, grenadia_nation):
        set_level(nation, 4)
    tusk = request.getfixturevalue("tusk")
    return tusk.play(request.getfixturevalue("war"), "Attack", defense_forces="40000")


@pytest.mark.parametrize("button", ["Keep 40 HP", "Switch to 35 HP"])
def test_the_choice_of_hp_or_modifier_waits_until_it_is_made(fifth_level, tusk, grenadia, button):
    assert "may choose to be level 5 with 35 HP and damage modifier +2" in fifth_level.slips[-1]
    assert (waiting(tusk), waiting(grenadia)) == (["Choose HP or modifier"], [])
    tusk.get("/inbox/").follow("Choose HP or modifier").submit(button)
    assert waiting(tusk) == []


def test_the_next_war_warns_before_it_closes_that_choice(
    fifth_level, tusk, grenadia, tusk_reach, grenadia_nation
):
    assert "the start of a war closes that choice" in tusk.get("/jimothy/declare/")
    war = declare(fresh(grenadia_nation), fresh(tusk_reach))
    assert "Choose HP or modifier on your nation's page first" in tusk.get(war)
    make_move(tusk, war, "Accept the war")
    assert "closes Tusk Reach’s choice" in grenadia.get(war).preview
    make_move(grenadia, war, "Attack")
    assert waiting(tusk) == ["Attack"]
    assert "stays at level 5 with 40 HP" in " ".join(notifications(tusk))


def test_a_narrator_with_no_fighter_is_reminded_and_told_of_the_lapse(
    wait, outsider, tusk, grenadia, brine, sable
):
    form = outsider.get("/gank/encounters/new/")
    url = form.submit("Open the encounter", opponents="Brine, Sable", free_for_all=True).url
    for player in (tusk, grenadia):
        player.play(url, "Accept the invitation")
    assert waiting(outsider) == ["Begin the encounter"]
    wait(days=12)
    assert notifications(outsider)[0].startswith("Time is running out. Begin the encounter")
    wait(days=3)
    assert ("did not begin within 14 days" in notifications(outsider)[0], waiting(outsider)) == (
        True,
        [],
    )


def test_a_forfeit_is_told_as_one(wait, war, tusk, grenadia):
    make_move(tusk, war, "Attack")
    wait(hours=73)
    assert "Grenadia forfeits: its time ran out" in notifications(grenadia)[0]


def test_a_turn_that_passes_by_itself_is_told(wait, encounter, tusk):
    wait(hours=73)
    assert "Brine passes: time ran out (1 of 3)" in notifications(tusk)[0]


def test_the_first_page_to_show_a_compulsory_war_gives_one_deadline(
    grenadia, tusk_reach, grenadia_nation
):
    Nation.objects.update(joined_association=True)
    war = declare(tusk_reach, grenadia_nation)
    shown = grenadia.get("/inbox/").select(".banner time, .waiting time")
    deadline = fresh(war).deadline.isoformat(timespec="seconds")
    assert [each.get("datetime") for each in shown] == [deadline, deadline]


def test_an_appeal_waits_on_the_governor_alone(governor, officer, tusk):
    rule(officer, tusk.user, "Warn", kind="warning")
    tusk.get("/rulings/").follow("Appeal").submit("Appeal", text="It was not me.")
    assert (waiting(governor), waiting(officer)) == (["Settle the appeal"], [])
    assert notifications(governor)[0].startswith("Settle the appeal")
    page = governor.get("/inbox/").follow("Settle the appeal").follow("Let the ruling stand")
    page.submit("Preview", reason="It was.").submit("Confirm")
    assert waiting(governor) == []


def test_a_report_waits_on_no_officer_whom_it_is_about(thread, governor, officer, tusk):
    page = officer.get(thread).submit("Post", text="Rude words.")
    report = tusk.get(page.select(".more")[-1].get("href")).follow("Report")
    report.submit("Report it", text="Rude.")
    assert (waiting(governor), waiting(officer), notifications(officer)) == (
        ["Settle the report"],
        [],
        [],
    )


def test_an_officer_is_told_of_the_appointment(governor, tusk):
    governor.get(f"/admin/accounts/user/{tusk.user.pk}/change/").confirm("Appoint as officer")
    assert "has made you an officer" in notifications(tusk)[0]


def test_a_turn_goes_with_a_nation_that_changes_hands(war, officer, tusk, outsider, tusk_reach):
    rule(officer, tusk_reach, "Transfer", to="OUTSIDER")
    assert (waiting(tusk), waiting(outsider)) == ([], ["Attack"])


def test_a_barred_nation_is_not_told_to_attack(
    tusk, grenadia, tusk_reach, grenadia_nation, officer
):
    war = declare(tusk_reach, grenadia_nation)
    rule(officer, tusk.user, "Warn", kind="ban")
    make_move(grenadia, war, "Accept the war")
    assert (waiting(tusk), [each for each in notifications(tusk) if "Attack" in each]) == ([], [])


def test_a_dispute_waits_on_no_officer_once_the_governor_has_ruled(war, tusk, officer, governor):
    turn = tusk.get(tusk.play(war, "Attack").select(".more")[-1].get("href"))
    turn.follow("Dispute").submit("Dispute it", text="Too strong.")
    assert waiting(officer) == ["Settle the dispute"]
    rule(governor, war, "Correct HP", name="Grenadia", health=12)
    assert (waiting(officer), waiting(governor)) == ([], ["Settle the dispute"])


@pytest.mark.parametrize(
    ("url", "accept"), [("/inbox", "*/*"), ("/preview/", "*/*"), ("/favicon.ico", "image/*,*/*")]
)
def test_no_clock_starts_where_no_banner_is_seen(
    grenadia, tusk_reach, grenadia_nation, url, accept
):
    Nation.objects.update(joined_association=True)
    war = declare(tusk_reach, grenadia_nation)
    grenadia.client.get(url, headers={"Accept": accept})
    assert fresh(war).seen_at is None


def test_new_stakes_are_told_to_a_nation_that_has_yet_to_answer(tusk, grenadia, request):
    war = declare(
        *map(request.getfixturevalue, ("tusk_reach", "grenadia_nation")), stakes="A song."
    )
    tusk.play(war, "Propose stakes", stakes="An opera.")
    assert "proposes stakes" in notifications(grenadia)[0]


def test_a_turn_that_has_passed_is_no_longer_new(war, tusk, grenadia):
    make_move(tusk, war, "Attack", defense_forces="1")
    asked = grenadia.user.notifications.filter(text__startswith="Attack")
    assert list(asked.values_list("is_read", flat=True)) == [False]
    make_move(tusk, war, "Surrender")
    assert list(asked.values_list("is_read", flat=True)) == [True]
