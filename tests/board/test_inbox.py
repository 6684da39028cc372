from tests.factories import NationFactory, declare, open_encounter


def waiting(player):
    return player.get("/").follow("Inbox").texts(".waiting .button")


def test_the_soonest_deadline_comes_first_and_reading_clears_nothing(
    wait, tusk, grenadia, tusk_reach, brine, sable
):
    declare(NationFactory(), tusk_reach)
    encounter = open_encounter(brine, sable, turn_hours=24)
    assert waiting(grenadia) == ["Answer the invitation"]
    grenadia.play(encounter, "Accept the invitation")
    for _ in range(2):
        assert waiting(tusk) == ["Take your turn", "Answer the declaration"]
    page = tusk.get("/rules/gank/")
    assert (page.texts("#inbox-count"), page.texts("title")[0][:4]) == (["2"], "(2) ")
    tusk.get("/inbox/").follow("Take your turn").play("Attack")
    assert waiting(tusk) == ["Answer the declaration"]


def test_an_unplaced_point_waits(encounter, tusk, grenadia):
    tusk.play(encounter, "Attack")
    grenadia.play(encounter, "Yield")
    assert (waiting(tusk), waiting(grenadia)) == (["Place a point"], [])
    assert tusk.get("/inbox/").follow("Place a point").texts("h1") == ["Brine"]


def test_stakes_wait_to_be_answered_and_then_to_be_honoured(
    tusk, grenadia, tusk_reach, grenadia_nation
):
    war = declare(tusk_reach, grenadia_nation)
    grenadia.play(war, "Propose stakes", stakes="A poem.")
    assert waiting(tusk) == ["Answer the stakes"]
    tusk.play(war, "Agree to the stakes")
    grenadia.play(war, "Accept the war")
    tusk.play(war, "Attack", defense_forces="20000")
    assert waiting(grenadia) == ["Honour the stakes"]
    tusk.get(tusk_reach).submit("Mark as honoured")
    assert waiting(grenadia) == []


def test_a_visitor_is_asked_to_sign_in_but_the_header_count_is_not(visitor):
    assert visitor.get("/inbox/").url.startswith("/accounts/login/")
    assert visitor.get("/inbox/", **{"HX-Request": "true"}).texts("#inbox-count") == [""]
