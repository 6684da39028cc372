import pytest

from jimothy.models import War
from tests.jimothy import arrange
from tests.jimothy.arrange import beats
from tests.jimothy.steps import STAKES_OWED, attacks, declares

FLAG = "The loser flies the winner's flag."


@pytest.fixture
def proposal(tusk, tusk_reach, grenadia_nation):
    return declares(tusk, "Grenadia", stakes=FLAG)


@pytest.fixture
def honour_url(tusk, tusk_reach, grenadia, grenadia_nation):
    war = beats(tusk, tusk_reach, grenadia, grenadia_nation, stakes=FLAG)
    return f"/jimothy/stakes/{war.seats.get(name='Grenadia').pk}/honour/"


def debts(reader, nation):
    return reader.get(nation).texts("#stakes + ul .badge")


def test_rule_15_agreed_stakes_never_change(proposal, tusk, grenadia):
    page = grenadia.play(proposal, "Accept the war and its stakes")
    assert f"Agreed stakes: “{FLAG}”" in page
    assert not [move for move in page.moves + tusk.get(proposal).moves if "stakes" in move]


def test_rule_15_new_words_void_earlier_agreement(proposal, tusk, grenadia):
    grenadia.play(proposal, "Propose stakes", stakes="A poem.")
    assert "Proposed stakes: “A poem.”" in grenadia.play(proposal, "Accept the war")
    assert "Agreed stakes: “A poem.”" in tusk.play(proposal, "Agree to the stakes")


def test_rule_15_nobody_agrees_to_words_they_have_not_seen(proposal, tusk, grenadia):
    stale = grenadia.get(proposal)
    tusk.play(proposal, "Propose stakes", stakes="Everything you own.")
    assert "moved on" in stale.play("Accept the war and its stakes").error


def test_rule_15_unanswered_stakes_fall_at_the_first_attack(war, tusk, tusk_reach):
    tusk.play(war, "Propose stakes", stakes=FLAG)
    assert "agreed to the stakes, so there are none" in attacks(tusk, war, 20_000).slips[-1]
    assert debts(tusk, tusk_reach) == []


def test_rule_15_stakes_can_be_refused_after_accepting(war, tusk, grenadia):
    tusk.play(war, "Propose stakes", stakes=FLAG)
    assert "so there are none" in grenadia.play(war, "Refuse the stakes").slips[-1]


def test_rule_15_stakes_are_owed_then_honoured_on_both_pages(
    honour_url, tusk, tusk_reach, grenadia_nation, visitor
):
    assert STAKES_OWED in visitor.get(War.objects.get())
    assert debts(visitor, tusk_reach) == debts(visitor, grenadia_nation) == ["Owed"]
    tusk.get(tusk_reach).confirm("Mark as honoured")
    assert debts(visitor, tusk_reach) == debts(visitor, grenadia_nation) == ["Honoured"]
    assert "owes no stakes" in tusk.post(honour_url).error


def test_rule_15_only_a_winner_says_that_they_were_honoured(
    honour_url, grenadia, grenadia_nation, outsider, visitor
):
    assert grenadia.post(honour_url).status == outsider.post(honour_url).status == 403
    assert "/login/" in visitor.post(honour_url).url
    assert debts(visitor, grenadia_nation) == ["Owed"]


def test_rule_15_peace_leaves_nothing_owed(proposal, tusk, grenadia, tusk_reach, grenadia_nation):
    grenadia.play(proposal, "Accept the war and its stakes")
    arrange.attack(tusk, proposal, 1000)
    tusk.play(proposal, "Offer peace")
    grenadia.play(proposal, "Agree to peace")
    assert debts(tusk, tusk_reach) == debts(tusk, grenadia_nation) == []
