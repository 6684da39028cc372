import pytest

from broadside.replay import replay
from tests.board.steps import notifications
from tests.factories import fresh, open_encounter
from tests.moves import make_move


@pytest.fixture
def disputed(brine, sable, tusk, grenadia):
    """Tusk narrates, and Brine has hit Sable for 2."""
    fight = open_encounter(brine, sable, narrate=True)
    make_move(grenadia, fight, "Accept the invitation")
    make_move(tusk, fight, "Begin the encounter")
    make_move(tusk, fight, "Attack", "A glare, with Body.")
    page = grenadia.get(f"/posts/{fight.moves().last().post_id}/").follow("Dispute this turn")
    assert "I dispute #4. A glare is Mind." in page.submit("Dispute it", text="A glare is Mind.")
    return fight


def test_a_narrator_upholds_a_dispute(disputed, tusk):
    page = tusk.play(disputed, "Settle the dispute", uphold=True, reason="So it is.")
    assert "Ruling by the Narrator, who is in this fight Turn #4 is undone So it is." in page.slips
    assert page.texts(".undone .prose") == ["A glare, with Body."]
    assert fresh(disputed).summary == "Brine to act"
    assert (
        replay(page.follow("Download the record").response.json())["characters"]["Sable"][
            "integrity"
        ]
        == 7
    )


def test_a_narrator_lets_a_turn_stand(disputed, tusk):
    page = tusk.play(disputed, "Settle the dispute", reason="It was a very heavy glare.")
    assert not page.select(".undone")
    assert not any("dispute" in move for move in page.moves)


def test_a_bystander_cannot_dispute(disputed, tusk, outsider):
    post = disputed.moves().last().post_id
    assert "Dispute this turn" in tusk.get(f"/posts/{post}/")
    assert "Dispute this turn" not in outsider.get(f"/posts/{post}/")
    assert "Only a player in" in outsider.post(f"/posts/{post}/dispute/", {"text": "Boo."}).error


def test_the_narrator_is_told_of_a_dispute(disputed, tusk):
    assert "grenadia disputes #4" in notifications(tusk)[0]
