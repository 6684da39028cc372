"""An undo restores all that a move changed, and players are notified when agreed terms change."""

from board.models import Ruling
from jimothy.models import StatBlockImport, War
from tests.board.steps import notifications
from tests.factories import answer, declare, fresh, rule
from tests.jimothy import arrange
from tests.jimothy.arrange import beats
from tests.jimothy.steps import STAT_BLOCK, attacks


def told(player):
    return " ".join(notifications(player))


def last_slip(player, war):
    return player.get(war).texts(".post .slip summary")[-1]


def asks_to_move_in(player, nation):
    form = player.get(nation).follow("Import your")
    form.submit("Read it", source=STAT_BLOCK).submit("Send")
    return StatBlockImport.objects.latest("pk")


def test_a_take_back_restores_a_mistyped_figure(war, tusk, grenadia, tusk_reach):
    arrange.attack(tusk, war, 19_000)
    tusk.play(war, "Ask to take back")
    grenadia.play(war, "Allow the take-back")
    assert fresh(tusk_reach).defense_forces == tusk_reach.defense_forces


def test_a_take_back_restores_a_figure_mistyped_in_an_order(
    wait, war, tusk, grenadia, grenadia_nation
):
    grenadia.play(war, "Write your next attack now", defense_forces="19000")
    arrange.attack(tusk, war, 1000)
    wait(seconds=1)
    grenadia.play(war, "Ask to take back")
    tusk.play(war, "Allow the take-back")
    assert fresh(grenadia_nation).defense_forces == grenadia_nation.defense_forces


def test_no_move_takes_the_place_of_an_answer_that_has_gone(war, tusk, grenadia):
    arrange.attack(tusk, war, 1000)
    tusk.play(war, "Offer peace")
    page = grenadia.get(war)
    tusk.play(war, "Take back the offer")
    assert grenadia.get(war).select("[name=choice][checked]")
    assert page.play("Refuse the offer").select("[name=choice][checked]") == []


def test_overturning_an_undo_brings_the_figure_back(war, tusk, tusk_reach, officer, governor):
    arrange.attack(tusk, war, 19_000)
    rule(officer, war, "Undo to an earlier turn")
    assert fresh(tusk_reach).defense_forces == tusk_reach.defense_forces
    rule(governor, Ruling.objects.get(), "Overturn it")
    assert fresh(tusk_reach).defense_forces == 19_000


def test_fighting_without_the_stakes_is_announced(tusk, grenadia, tusk_reach, grenadia_nation):
    war = declare(tusk_reach, grenadia_nation, stakes="A new flag")
    grenadia.play(war, "Fight, but refuse the stakes")
    assert all("not its stakes" in each for each in (last_slip(tusk, war), told(tusk)))


def test_a_first_attack_that_drops_the_stakes_is_announced(war, tusk, grenadia):
    grenadia.play(war, "Propose stakes", stakes="A new flag")
    attacks(tusk, war, 1000)
    assert all("there are none" in each for each in (last_slip(tusk, war), told(grenadia)))
    tusk.play(war, "Ask to take back")
    assert "still has no stakes" in grenadia.play(war, "Allow the take-back")


def test_a_rematch_says_that_it_has_no_stakes(tusk, grenadia, tusk_reach, grenadia_nation):
    tusk.play(beats(tusk, tusk_reach, grenadia, grenadia_nation, stakes="A new flag"), "rematch")
    rematch = War.objects.latest("pk")
    assert all("no stakes this time" in it for it in (last_slip(tusk, rematch), told(grenadia)))


def test_a_level_that_changes_before_the_start_is_announced(
    wait, war, tusk, grenadia, tusk_reach, officer
):
    answer(officer, asks_to_move_in(tusk, tusk_reach), "approve")
    wait(seconds=6)
    assert all("Tusk Reach becomes level 3" in it for it in (last_slip(tusk, war), told(grenadia)))


def test_an_offer_of_peace_comes_first_and_its_withdrawal_is_announced(war, tusk, grenadia):
    arrange.attack(tusk, war, 1000)
    tusk.play(war, "Offer peace")
    page = grenadia.get(war)
    unfolded = page.texts("#moves .best > .choice b")
    assert unfolded == ["Agree to peace", "Refuse the offer", "Attack"]
    assert not page.select("[name=choice][checked]")
    tusk.play(war, "Take back the offer")
    assert "takes back the offer" in told(grenadia)


def test_the_debt_shown_first_is_the_one_that_was_claimed(
    tusk, grenadia, outsider, tusk_reach, grenadia_nation, saltmarch
):
    war = declare(tusk_reach, grenadia_nation, saltmarch, stakes="A new flag")
    for player in (grenadia, outsider):
        arrange.accept(player, war)
    arrange.attack(tusk, war, 0, target="Grenadia")
    for player in (grenadia, outsider):
        arrange.surrender(player, war)
    outsider.play(war, "Say that you have honoured")
    unfolded = tusk.get(war).texts("#moves .best > .choice b")
    assert ["Saltmarch" in each for each in unfolded if "honoured" in each] == [True, True]


def test_a_refused_stat_block_can_be_sent_again_after_a_war(
    tusk, grenadia, tusk_reach, grenadia_nation, officer
):
    asked = asks_to_move_in(tusk, tusk_reach)
    beats(tusk, tusk_reach, grenadia, grenadia_nation)
    answer(officer, asked, "refuse")
    answer(officer, asks_to_move_in(tusk, tusk_reach), "approve")
    assert fresh(tusk_reach).level == 4


def test_a_renamed_nations_old_addresses_redirect(tusk, tusk_reach, visitor):
    tusk.get("/jimothy/nations/tusk_reach/rename/").submit("Rename", name="Far Reach")
    for end in ("", "embed/", "card.png", "stat-block.txt", "stat-block.json"):
        reply = visitor.client.get(f"/jimothy/nations/tusk_reach/{end}?v=1")
        assert reply["Location"] == f"/jimothy/nations/far_reach/{end}?v=1"
    old = "http://testserver/jimothy/nations/tusk_reach/"
    assert "Far Reach" in visitor.client.get("/oembed", {"url": old}).json()["title"]
