import pytest

from accounts.models import User
from board import scheduler
from board.fights import standing_orders
from board.models import Order, Outgoing
from tests.factories import fresh, make_character, open_encounter, rule
from tests.jimothy.arrange import set_level
from tests.moves import make_move

NEXT, KEEP = "Write your next attack now", "Keep attacking for me"
STOPPED = "has stopped"


def latest_notification(player):
    return player.get("/inbox/").texts("#notification-list li")[0]


def test_a_turn_written_ahead_is_private_until_it_is_played(war, tusk, grenadia, visitor):
    page = grenadia.play(war, NEXT, "The long guns speak.", defense_forces="4,000")
    assert "Only you can see it. Attack Tusk Reach." in page
    for page in (tusk.get(war), visitor.get(war)):
        assert ("Only you" in page, "long guns" in page) == (False, False)
    make_move(tusk, war, "Attack")
    scheduler.tick()
    page = visitor.get(war)
    assert "Standing order" in page.texts(".post header")[-1]
    assert page.texts(".post .prose")[-1] == "The long guns speak."
    assert "4 damage to Tusk Reach" in page.slips[-1]
    assert not Order.objects.exists()


@pytest.mark.parametrize(("game", "move"), [("war", NEXT), ("encounter", "Next turn: Attack")])
def test_the_button_says_when_the_text_can_be_read(game, move, grenadia, request):
    def label(action):
        page = grenadia.get(fight)
        key = page.select(f"[name=choice][value^={action}]")[0].get("value")
        return page.submit("Preview", choice=key).texts("#play .readers .with-script")

    fight = request.getfixturevalue(game)
    assert label("order") == ["anyone can read once it is played"]
    grenadia.play(fight, move)
    assert label("cancel_order") == ["nothing is posted"]


def test_an_order_can_be_cancelled(war, tusk, grenadia):
    grenadia.play(war, NEXT)
    grenadia.play(war, "Cancel your standing order")
    make_move(tusk, war, "Attack")
    scheduler.tick()
    assert fresh(war).summary == "Grenadia to attack"


def test_lines_cycle_until_the_hp_falls_below_the_mark(war, tusk, grenadia):
    grenadia.play(war, KEEP, "One.\r\n\r\n Two. ", defense_forces="1000", stop_below=10)
    for _ in range(4):
        make_move(tusk, war, "Attack", defense_forces="3000")
        scheduler.tick()
    assert grenadia.get(war).texts(".post .prose") == ["One.", "Two.", "One."]
    assert fresh(war).summary == "Grenadia to attack"
    assert "down to 8 HP" in latest_notification(grenadia)


def test_the_special_is_used_when_it_is_ready(tusk_reach, tusk, grenadia, request):
    set_level(tusk_reach, 3, advanced=True)
    war = request.getfixturevalue("war")
    tusk.play(war, KEEP, defense_forces="3000", special=True)
    grenadia.play(war, KEEP, defense_forces="0")
    for _ in range(8):
        scheduler.tick()
    specials = [move.get("special", False) for move in fresh(war).record()["moves"]][::2]
    assert specials[:4] == [False, False, True, False]


def test_two_harmless_orders_take_bounded_steps_and_stop(war, tusk, grenadia, monkeypatch):
    monkeypatch.setattr(standing_orders, "MOST_TIMES", 3)
    for player in (grenadia, tusk):
        player.play(war, KEEP, defense_forces="0")
    played = []
    for _ in range(8):
        scheduler.tick()
        played.append(fresh(war).moves().count())
    assert played == [1, 2, 3, 4, 5, 6, 6, 6]
    assert "played 3 times" in latest_notification(grenadia)


def test_an_order_that_has_become_illegal_is_dropped_with_its_prose(
    brine, sable, tusk, grenadia, outsider
):
    marrow = make_character(outsider, "Marrow", mind=8, body=11, soul=11)
    fight = open_encounter(brine, sable, marrow, free_for_all=True)
    for player in (grenadia, outsider):
        make_move(player, fight, "Accept the invitation")
    grenadia.play(fight, "Next turn: Attack", "At the old bones!", target="Marrow")
    make_move(outsider, fight, "Yield")
    make_move(tusk, fight, "Pass")
    scheduler.tick()
    assert fresh(fight).summary == "Sable to act"
    assert STOPPED in latest_notification(grenadia)
    assert "At the old bones!" in latest_notification(grenadia)


def test_an_order_plays_a_turn_of_gank(encounter, tusk, grenadia):
    grenadia.play(encounter, "Next turn: Attack", "A curse, prepared.")
    make_move(tusk, encounter, "Pass")
    scheduler.tick()
    page = tusk.get(encounter)
    assert page.texts(".post .prose")[-1] == "A curse, prepared."
    assert "2 damage" in page.slips[-1]


def test_a_four_day_old_turn_is_undone_while_an_order_waits(wait, war, tusk, grenadia, officer):
    make_move(tusk, war, "Attack")
    wait(days=2)
    make_move(grenadia, war, "Attack")
    grenadia.play(war, NEXT)
    wait(days=2)
    rule(officer, war, "Undo", number=4)
    wait(hours=71)
    assert fresh(war).summary == "Grenadia to attack"
    assert "has stopped. A turn was undone." in grenadia.get("/inbox/")
    wait(hours=2)
    assert fresh(war).summary == "Victory for Tusk Reach"


def test_an_order_read_by_two_schedulers_is_played_once(war, tusk, grenadia):
    tusk.play(war, KEEP, defense_forces="0")
    [order] = standing_orders.due()
    standing_orders.carry_out(order)
    make_move(grenadia, war, "Attack", defense_forces="0")
    standing_orders.carry_out(order)
    assert fresh(war).moves().count() == 2


@pytest.mark.parametrize("move", ["Cancel your standing order", KEEP, "Surrender"])
def test_an_order_that_is_never_played_gives_its_text_back(war, tusk, grenadia, move):
    for each in (tusk, grenadia):
        make_move(each, war, "Attack", defense_forces="1000")
    assert "“The long guns speak.”" in grenadia.play(war, NEXT, "The long guns speak.")
    grenadia.play(war, move)
    assert "You had written:The long guns speak." in grenadia.get("/inbox/")


def test_text_typed_while_cancelling_is_not_lost(war, grenadia):
    grenadia.play(war, NEXT)
    grenadia.play(war, "Cancel your standing order", "Half a thought.")
    assert grenadia.get("/inbox/").texts("#notification-list .prose") == [
        "You had written:Half a thought."
    ]


def test_an_order_that_wins_the_war_gives_nothing_back(war, tusk, grenadia):
    grenadia.play(war, NEXT, "The end.", defense_forces="30000")
    make_move(tusk, war, "Attack")
    scheduler.tick()
    assert fresh(war).summary == "Victory for Grenadia"
    assert STOPPED not in grenadia.get("/inbox/")


def test_a_player_is_told_of_a_second_move_action_after_their_order(brine, tusk, grenadia):
    grenadia.get("/gank/characters/new/").follow("Prowler").submit("Make", name="Purr")
    fight = open_encounter(brine, grenadia.user.characters.get())
    make_move(grenadia, fight, "Accept the invitation")
    make_move(grenadia, fight, "Pass")
    grenadia.play(fight, "Next turn: Attack")
    make_move(tusk, fight, "Pass")
    assert "Take your turn: Purr" not in grenadia.get("/inbox/")
    scheduler.tick()
    assert "second Move Action" in grenadia.get(fight).slips[-1]
    assert latest_notification(grenadia).startswith("Take your turn: Purr")


def test_a_dropped_order_stays_private_on_discord(war, tusk, grenadia, officer, settings):
    settings.DISCORD_WEBHOOK = "http://127.0.0.1:1/never-called"
    User.objects.filter(pk=grenadia.user.pk).update(discord_id="1234567890123456789")
    make_move(tusk, war, "Attack")
    grenadia.play(war, KEEP, "The secret plan.")
    rule(officer, war, "Undo")
    pings = str(list(Outgoing.objects.values_list("payload", flat=True)))
    assert "There is news for you" in pings
    assert "secret plan" not in pings
    assert "standing order" not in pings
    assert "standing order" in grenadia.get("/inbox/")


def test_an_order_is_placed_and_cancelled_however_the_war_has_moved_on(war, tusk, grenadia):
    tusk.play(war, KEEP, defense_forces="0")
    placing = grenadia.get(war)
    scheduler.tick()
    cancelling = placing.play(KEEP, defense_forces="0")
    scheduler.tick()
    assert "order is cancelled" in cancelling.submit("Cancel the order")
    assert Order.objects.get().seat.name == "Tusk Reach"


def test_an_order_shows_and_follows_the_newest_defense_forces(war, tusk, grenadia, grenadia_nation):
    assert "Defense Forces: 4,000." in grenadia.play(war, KEEP, defense_forces="4000")
    grenadia.get(grenadia_nation).follow("Edit").submit("Save", defense_forces="6,000")
    assert "Defense Forces: 6,000." in grenadia.get(war)
    make_move(tusk, war, "Attack", defense_forces="0")
    scheduler.tick()
    assert "6 damage" in tusk.get(war).slips[-1]
    assert fresh(grenadia_nation).defense_forces == 6000


def test_an_open_page_learns_that_its_order_has_stopped(war, tusk, grenadia):
    page = grenadia.play(war, KEEP, stop_below=15)
    make_move(tusk, war, "Attack")
    version = fresh(war.thread).version
    scheduler.tick()
    assert fresh(war.thread).version > version
    assert "already stopped" in page.submit("Cancel the order").error
