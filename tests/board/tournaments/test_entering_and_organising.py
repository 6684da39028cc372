import json

from board.fights import outages
from board.models import Fight, Tournament
from gank.campaigns import joining, party
from gank.campaigns import services as campaigns
from jimothy.models import Nation
from tests.factories import (
    NationFactory,
    fresh,
    player,
)
from tests.gank.steps import confirm, press


def test_the_home_page_offers_a_tournament_until_it_is_entered(contest):
    ash = contest(size=2).players["Ash"]
    assert ash.get("/").texts("#to-enter a") == ["The Cup"]
    press(ash.get("/").follow("The Cup"), "Enter")
    assert ash.get("/").texts("#to-enter a") == []


def test_who_may_enter_is_checked_on_the_server(contest, outsider, saltmarch):
    cup = contest(size=3, highest_rank="2", invited="Ash, @birch")
    Nation.objects.filter(name="Birch").update(level=3, max_hp=30)
    tries = {
        name: it.post(f"{cup.url}enter/", {"sheet": cup.sheets[name].pk}).error
        for name, it in cup.players.items()
    }
    assert tries == {
        "Ash": "",
        "Birch": "Birch is above level 2.",
        "Cedar": "It is only for the players who are invited.",
    }
    assert "not yours" in outsider.post(f"{cup.url}enter/", {"sheet": cup.sheets["Ash"].pk}).error


def test_a_player_has_one_entrant_and_can_withdraw_freely_before_the_start(contest):
    cup = contest(size=2)
    NationFactory(name="Second Ash", owner=cup.players["Ash"].user)
    page = cup.players["Ash"].get(cup.url).submit("Enter Ash").submit("Enter Second Ash instead")
    assert page.texts("#entrants a") == ["Second Ash"]
    assert not page.submit("Withdraw").select("#entrants a")
    cup.wait(days=2)
    assert "fewer than two entrants" in cup.organiser.get("/inbox/")
    assert (
        "closed"
        in cup.players["Ash"].post(f"{cup.url}enter/", {"sheet": cup.sheets["Ash"].pk}).error
    )


def test_its_organiser_changes_it_starts_it_early_and_calls_it_off(contest):
    cup = contest(size=2)
    cup.enter_all()
    assert "Each tie is two fights" in cup.page.follow("Change its terms").submit(
        "Save", has_two_legs=True
    )
    assert "have changed" in cup.players["Ash"].get("/inbox/")
    assert cup.players["Ash"].post(f"{cup.url}organise/", {"start": "1"}).status == 403
    assert "Called off" in cup.page.confirm("Start it now").confirm("Call it off")
    cup.gives_up("Ash")
    assert (cup.fights, cup.winners) == ({}, [])


def test_its_standings_are_live_and_can_be_shared(contest, visitor):
    league = contest(size=2)
    page = league.start().page
    seen = json.loads(page.select("#standing")[0].get("hx-vals"))
    picture = visitor.client.get(f"{league.url}standings.png")
    assert visitor.get(league.url, seen, HX_Request="true").status == 204
    league.gives_up("Ash")
    Tournament.objects.update(name="The [b]Cup")
    assert "Won by Birch" in visitor.get(league.url, seen, HX_Request="true")
    assert "Won by Birch" in visitor.get(f"{league.url}embed/")
    assert visitor.client.get(f"{league.url}standings.png").content != picture.content
    assert "[b]The (b)Cup[/b]" in page.follow("As a text file").html
    [division] = json.loads(page.follow("As JSON").html)["divisions"]
    assert (division["winner"], division["standings"][0]["points"]) == ("Birch", 3)


def test_a_narrator_holds_one_that_is_as_private_as_the_campaign(
    wait, tusk, grenadia, outsider, brine, sable
):
    narrator = player("narrator")
    campaign = campaigns.start(player=narrator.user, name="The Salt Road")
    page = (
        narrator.get(campaign)
        .follow("Settings")
        .follow("Hold a tournament")
        .submit("Open it for entries", name="The Joust")
    )
    for each, original in ((tusk, brine), (grenadia, sable)):
        joining.join_by_link(player=each.user, campaign=campaign, token=campaign.token)
        party.approve(
            player=narrator.user,
            character=party.copy_in(player=each.user, campaign=campaign, original=original),
        )
        press(each.get(campaign).follow("The Joust"), "Enter")
    confirm(page, "Start it now")
    fight = Fight.objects.get()
    assert (fight.thread.forum_id, narrator.get(fight).moves) == (campaign.pk, [])
    assert {outsider.get(it).status for it in (page.url, fight)} == {404}
    assert tusk.get(f"{page.url}standings.json").status == 404
    assert "Joust" not in outsider.get("/tournaments/")
    confirm(tusk.get(campaign).follow("Members"), "Leave")
    wait(minutes=2)
    assert "Won by Sable" in narrator.get(page.url)


def test_the_beaten_are_not_asked_to_withdraw(contest):
    cup = contest(size=3, kind="knockout").start()
    cup.gives_up("Birch")
    offered = [name for name, it in cup.players.items() if f"Withdraw {name}" in it.get(cup.url)]
    assert offered == ["Ash", "Cedar"]


def test_new_terms_drop_those_they_shut_out_and_tell_the_newly_invited(contest):
    cup = contest(size=3, invited="ash birch")
    for name in ("Ash", "Birch"):
        press(cup.players[name].get(cup.url), "Enter")
    press(cup.page.follow("Change its terms"), "Save")
    assert "have changed" not in cup.players["Ash"].get("/inbox/")
    page = cup.page.follow("Change its terms").submit("Save", invited="ash cedar")
    assert "have changed" in cup.players["Ash"].get("/inbox/")
    assert page.texts("#entrants a") == ["Ash"]
    assert "Birch is out of it" in cup.players["Birch"].get("/inbox/")
    assert "open for entries" in cup.players["Cedar"].get("/inbox/")


def test_an_open_page_hears_of_new_terms(contest, visitor):
    cup = contest(size=2)
    seen = json.loads(cup.page.select("#standing")[0].get("hx-vals"))
    press(cup.page.follow("Change its terms"), "Save", counts=True)
    assert "change sheets as any others do" in visitor.get(cup.url, seen, HX_Request="true")


def test_starting_early_asks_first_and_does_not_call_it_off(contest):
    cup = contest(size=2)
    cup.enter_all()
    assert "Nobody else can then enter" in cup.page.submit("Start it now")
    cup.sheets["Birch"].delete()
    assert "needs two entrants" in cup.page.submit("Start it now").error
    assert fresh(cup.row).status == Tournament.Status.ENTERING


def test_one_that_is_called_off_promises_no_more_fights(contest):
    cup = contest(size=2, has_two_legs=True).start()
    assert "ends by" in cup.page
    page = cup.page.confirm("Call it off")
    assert "Not fought" in page
    assert "ends by" not in page


def test_a_nation_that_changes_hands_is_out(contest):
    cup = contest(size=2, kind="knockout").start()
    Nation.objects.filter(name="Ash").update(owner=player("heir").user)
    cup.wait(minutes=2)
    assert (cup.winners, cup.fights) == (["Won by Birch"], {})


def test_its_organiser_can_start_it_straight_after_an_outage(wait, contest):
    outages.beat()
    wait(hours=5)
    assert not outages.is_date_trusted()
    cup = contest("jimothy", 2, kind="knockout")
    cup.enter_all()
    confirm(cup.page, "Start it now")
    assert list(cup.fights) == ["Ash v. Birch"]


def test_the_address_that_an_open_page_polls_does_not_grow(contest, visitor):
    league = contest(size=2).start()
    page = visitor.get(league.url, {"round": 1, "seen": "old"}, HX_Request="true")
    assert page.select("#standing")[0].get("hx-get") == f"{league.url}?round=1"
