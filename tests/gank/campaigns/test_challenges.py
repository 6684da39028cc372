from tests.factories import fresh
from tests.gank.campaigns.steps import option, stage, tasks
from tests.gank.steps import assert_ledger_adds_up

CLIMB = {"ability": "body", "number": 14, "failure": "damage", "failure_amount": 2}


def test_each_faces_it_and_a_failure_reaches_the_sheet(
    scene, narrator, tusk, grenadia, brine, sable
):
    narrator.play(scene, "Set a challenge", "The wall is sheer.", **CLIMB)
    page = grenadia.get(scene)
    assert "Body against a hidden number" in page.slips[-1]
    assert "A challenge for Brine, Sable" in stage(tusk, scene)
    assert "Face the challenge" in tasks(tusk)
    assert page.preview_of("Face the challenge").endswith(
        "Body 5. You learn the result when you post"
    )
    assert "Brine succeeds" in tusk.play(scene, "Face the challenge").slips[-1]
    told = grenadia.play(scene, "Face the challenge").slips[-1]
    assert ("Sable fails: 2 damage" in told, "14" in told) == (True, False)
    assert (fresh(brine).integrity, fresh(sable).integrity) == (7, 5)
    assert [tasks(each) for each in (narrator, tusk, grenadia)] == [["Post in the scene"], [], []]

    narrator.play(scene, "Undo a reward")
    assert fresh(sable).integrity == 7
    assert_ledger_adds_up(sable)


def test_an_assist_counts_once_and_a_shown_number_gives_a_preview(scene, narrator, tusk, grenadia):
    narrator.play(scene, "Set a challenge", **CLIMB, is_hidden=False, modifier=1)
    page = tusk.get(scene)
    page.play("Assist somebody")
    assert "already assisting" in tusk.get(scene).play("Assist somebody").error
    preview = grenadia.get(scene).preview_of("Face the challenge")
    assert "Body 5 + 1 for the situation + 10 Assist against difficulty 14: over by 2" in preview


def test_a_narrator_settles_it_for_an_absent_player_or_withdraws_it(scene, narrator, tusk, sable):
    narrator.play(scene, "Set a challenge", **CLIMB | {"failure": "state:Cowed"})
    assert "Face the challenge as Sable" not in tusk.get(scene).moves
    page = narrator.play(scene, "Face the challenge as Sable")
    assert "Cowed" in tusk.get(sable).texts(".sheet li b")
    assert option(page, "Sable fails: Cowed")
    page.play("Withdraw the challenge")
    assert "Face the challenge" not in tasks(tusk)


def test_damage_stops_short_of_absolution(scene, narrator, grenadia, sable):
    narrator.play(scene, "Set a challenge", **CLIMB | {"failure_amount": 99})
    grenadia.play(scene, "Face the challenge")
    assert (fresh(sable).integrity, fresh(sable).has_absolution) == (-6, False)
