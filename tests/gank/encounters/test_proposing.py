import pytest

from board import scheduler
from gank.models import Character, Encounter
from tests.factories import fresh, make_character, open_encounter
from tests.gank.steps import REMATCH, act, awaited, opened, order, post_move, row, win, win_and_read
from tests.moves import make_move


def test_rule_20_an_invitation_waits_for_consent(tusk, grenadia, brine, sable):
    encounter = opened(tusk, opponents="Sable", lasting=True)
    assert "Attack" not in tusk.get(encounter).moves
    assert fresh(sable).at_rest
    assert awaited(act(grenadia, encounter, "Accept the invitation")) == ["Brine"]
    assert "Attack" in tusk.get(encounter).moves


@pytest.mark.parametrize(("who", "move"), [("grenadia", "Decline"), ("tusk", "Call it off")])
def test_an_invitation_can_come_to_nothing(request, tusk, brine, sable, who, move):
    encounter = opened(tusk, opponents="Sable", lasting=True)
    assert "There is no fight" in act(request.getfixturevalue(who), encounter, move)
    assert brine.lasting_seat() is None


def test_an_invitation_lapses(wait, tusk, brine, sable):
    encounter = opened(tusk, opponents="Sable")
    wait(days=14, seconds=1)
    scheduler.tick()
    assert "did not begin within 14 days" in tusk.get(encounter)


@pytest.mark.parametrize(
    ("opponents", "reason"),
    [
        ("", "Invite an opponent"),
        ("Nobody", "No character"),
        ("Brine", "already in"),
        ("Sable, sable", "already in"),
    ],
)
def test_a_bad_invitation_opens_nothing(tusk, brine, sable, opponents, reason):
    page = tusk.get("/gank/encounters/new/").submit("Open the encounter", opponents=opponents)
    assert reason in page.error
    assert not Encounter.objects.exists()


def test_nobody_brings_the_character_of_another(tusk, brine, sable):
    page = tusk.get("/gank/encounters/new/").submit(
        "Open the encounter", character=sable.pk, opponents="Brine"
    )
    assert "valid choice" in page.error


def test_rule_20_one_lasting_encounter_at_a_time(tusk, outsider, marrow, encounter):
    assert (
        "Accept the invitation"
        not in tusk.get(opened(outsider, opponents="Brine", lasting=True)).moves
    )
    assert "Accept the invitation" in tusk.get(opened(outsider, opponents="Brine")).moves


def test_rule_20_a_spar_is_fought_on_fresh_copies(tusk, grenadia, brine, sable, encounter):
    win(encounter, tusk, grenadia)
    spar = opened(tusk, opponents="Sable")
    assert "7 / 7" in row(act(grenadia, spar, "Accept the invitation"), "Sable")
    assert "no sheet changes" in win_and_read(spar, tusk, grenadia)
    assert (fresh(sable).integrity, brine.feats.count()) == (5, 1)


def test_rule_20_wounds_carry_into_the_next_lasting_encounter(tusk, grenadia, encounter):
    win(encounter, tusk, grenadia)
    second = opened(tusk, opponents="Sable", lasting=True)
    assert "5 / 7" in row(act(grenadia, second, "Accept the invitation"), "Sable")


def test_the_lobby_lists_encounters_and_ranks_characters(visitor, outsider, marrow, encounter):
    opened(outsider, open_to_all=True, title="All comers")
    Character.objects.filter(name="Sable").update(ranking=2)
    page = visitor.get("/gank/")
    assert (
        page.text.index("All comers")
        < page.text.index("Under way")
        < page.text.index("Brine v. Sable")
    )
    assert page.texts("table td:first-child") == ["Sable", "Marrow", "Brine"]


def test_a_late_joiner_leaves_the_turn_and_its_clock_alone(
    wait, tusk, grenadia, outsider, brine, sable
):
    make_character(outsider, "Quick", mind=30, body=0, soul=0)
    encounter = opened(tusk, open_to_all=True)
    post_move(grenadia, encounter, "Join as Sable")
    make_move(tusk, encounter, "Begin the encounter")
    deadline = fresh(encounter).deadline
    wait(hours=1)
    page = act(outsider, encounter, "Join as Quick", side=1)
    assert (awaited(page), fresh(encounter).deadline) == (["Brine"], deadline)
    assert "Next Rotation" in row(page, "Quick")
    make_move(tusk, encounter, "Pass")
    assert order(act(grenadia, encounter, "Pass")) == ["Quick", "Brine", "Sable"]
    assert "Victory for Brine and Quick" in act(grenadia, encounter, "Yield")


def test_the_host_invites_another_and_may_begin_without_them(
    tusk, grenadia, outsider, brine, sable, marrow
):
    encounter = opened(tusk, opponents="Sable")
    post_move(tusk, encounter, "Invite a character", character="Marrow")
    make_move(grenadia, encounter, "Accept the invitation")
    assert "Invite a character" not in act(tusk, encounter, "Begin the encounter").moves
    assert "Next Rotation" in row(act(outsider, encounter, "Accept the invitation"), "Marrow")


def test_an_encounter_holds_sixteen(tusk, grenadia, brine, sable):
    crowd = [make_character(tusk, f"Extra {n}").name for n in range(15)]
    page = tusk.get("/gank/encounters/new/")
    assert (
        "at most 16"
        in page.submit("Open the encounter", opponents=", ".join([*crowd, "Sable"])).error
    )
    encounter = opened(tusk, opponents=", ".join(crowd), open_to_all=True)
    assert len(order(act(tusk, encounter, "Begin the encounter"))) == 16
    assert grenadia.get(encounter).moves == []


def test_a_stranger_cannot_move_join_or_narrate(tusk, outsider, marrow, encounter):
    seen, seat = fresh(encounter).entry_count, encounter.combatants[0].pk
    for choice in (f"attack_{seat}", f"yield_{seat}", "join", "damage", "narrated_draw"):
        data = {"play": "1", "choice": choice, "seen": seen}
        assert outsider.post(encounter.get_absolute_url(), data).status == 403
    assert fresh(encounter).entry_count == seen


def test_a_fighter_cannot_move_for_another_or_narrate(grenadia, narrated):
    seen, seat = fresh(narrated).entry_count, fresh(narrated).combatant("Brine").pk
    for choice in (f"yield_{seat}", "damage", "narrated_draw", "remove"):
        data = {"play": "1", "choice": choice, "seen": seen}
        assert grenadia.post(narrated.get_absolute_url(), data).status == 409
    assert fresh(narrated).entry_count == seen


def test_names_are_found_as_people_type_them(tusk, grenadia, brine):
    names = ["Bob, the Bold", "O'Hara", "Île Noire"]
    for name in names:
        make_character(grenadia, name)
    encounter = opened(tusk, opponents="bob, the bold, O’Hara,ile noire,")
    assert [each.name for each in encounter.combatants[1:]] == names


@pytest.fixture
def three_sides(tusk, grenadia, outsider, brine, sable, marrow):
    """Brine and Spare (both tusk's), against Sable, against Marrow."""
    spare = make_character(tusk, "Spare")
    encounter = open_encounter(brine, sable, marrow, allies=[spare], free_for_all=True)
    for each in (grenadia, outsider):
        make_move(each, encounter, "Accept the invitation")
    return encounter


def test_a_player_agrees_to_a_draw_once_for_all_their_fighters(
    three_sides, tusk, grenadia, outsider
):
    post_move(tusk, three_sides, "Offer a draw")
    for each in (grenadia, outsider):
        post_move(each, three_sides, "Agree to a draw")
    assert fresh(three_sides).summary == "Drawn"


def test_a_rematch_keeps_the_teams(three_sides, grenadia, outsider):
    for each in (grenadia, outsider):
        make_move(each, three_sides, "Yield")
    post_move(outsider, three_sides, REMATCH)
    sides = dict(fresh(three_sides).rematch.seats.values_list("name", "side"))
    assert sides == {"Marrow": 1, "Brine": 2, "Spare": 2, "Sable": 3}
