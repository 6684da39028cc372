"""Open challenges, in both games."""

from types import SimpleNamespace

import pytest

from board.matchmaking import matchmakers
from board.models import Challenge, Fight
from gank.models import Character
from jimothy.models import Nation
from tests.factories import PASSWORD, NationFactory, make_character, rule

# For behaviour that does not depend on the game.
one_game = pytest.mark.parametrize("posted", ["jimothy"], indirect=True)


def sheet_of(game, name):
    return matchmakers.every()[game].sheets().get(name=name)


@pytest.fixture(params=["jimothy", "gank"])
def posted(request, wait, tusk, grenadia, outsider):
    """A challenge posted by tusk. The sheets of grenadia and outsider are close opponents."""
    game = request.param
    for player, mind, body in ((tusk, 12, 18), (grenadia, 10, 5), (outsider, 10, 5)):
        name = player.user.username.title()
        if game == "jimothy":
            NationFactory(name=name, owner=player.user)
        else:
            make_character(player, name, mind=mind, body=body, soul=30 - mind - body)
    page = tusk.get(f"/{game}/opponents/").submit("Post an open challenge", close_only=False)
    return SimpleNamespace(game=game, url=page.url, page=page, lobby=f"/{game}/")


def test_it_shows_in_the_lobby_and_taking_it_starts_a_fight(posted, tusk, grenadia, visitor):
    assert posted.page.select("#copy-link")[0].text.endswith(posted.url)
    page = grenadia.get(posted.lobby).follow("Tusk challenges all comers")
    assert "Evenly matched" in page
    fight = page.submit("Take it as Grenadia")
    assert fight.moves or tusk.get(fight.url).moves
    assert not Fight.objects.get().seats.filter(accepted=False)
    assert "Grenadia takes up the open challenge of Tusk" in tusk.get("/inbox/")
    assert "Tusk challenges" not in visitor.get(posted.lobby)
    assert visitor.get(posted.url).follow("read the fight").url == fight.url


@one_game
def test_of_two_who_take_it_one_gets_it_and_the_other_is_told(posted, grenadia, outsider):
    first, second, again = (each.get(posted.url) for each in (grenadia, outsider, grenadia))
    fight = first.submit("Take it")
    late = second.submit("Take it")
    assert (late.error, late.url) == (
        "Somebody else has taken this challenge.",
        f"{posted.lobby}opponents/",
    )
    assert again.submit("Take it").url == fight.url
    assert Fight.objects.count() == 1


def test_somebody_suitable_who_is_waiting_is_offered_first(posted, grenadia):
    page = grenadia.get(f"{posted.lobby}opponents/")
    assert (page.texts("#waiting a"), page.texts("#prospects a")) == (["Tusk"], ["Outsider"])
    assert page.texts(".primary") == ["Fight Tusk"]
    assert "takes up the open challenge" in page.submit("Fight")


@one_game
def test_it_lapses_and_its_player_is_told_once(posted, wait, tusk, grenadia):
    page = grenadia.get(posted.url)
    wait(days=7)
    wait(days=1)
    assert page.submit("Take it").error == "This challenge has lapsed."
    assert tusk.user.notifications.filter(text__contains="lapsed").count() == 1


@one_game
def test_only_its_player_withdraws_it_and_cannot_take_it(posted, tusk, grenadia):
    assert grenadia.post(posted.url, {"withdraw": "1"}).status == 403
    assert "your own" in tusk.post(posted.url).error
    posted.page.submit("Withdraw it")
    assert "withdrawn" in grenadia.get(posted.url)


@one_game
def test_posting_twice_makes_one_challenge(posted, tusk):
    assert tusk.post(f"{posted.lobby}opponents/").url == posted.url
    assert Challenge.objects.count() == 1


def test_a_banned_player_neither_takes_one_nor_has_theirs_taken(
    posted, officer, tusk, grenadia, outsider
):
    rule(officer, grenadia.user, "Warn", kind="ban")
    assert "banned" in grenadia.post(posted.url).error
    rule(officer, tusk.user, "Warn", kind="ban")
    assert "banned" in outsider.post(posted.url).error
    assert not Fight.objects.exists()


def test_a_newcomer_joins_from_its_link_and_comes_back_to_it(posted, visitor):
    page = visitor.get(posted.url)
    assert page.select("[property='og:title']")[0].get("content") == "Tusk challenges all comers"
    page = page.follow("Sign up to take it")
    page = page.submit("Sign Up", username="newt", password1=PASSWORD, password2=PASSWORD)
    page = page.follow("to take it")
    if posted.game == "gank":
        page = page.follow("The Bruiser").submit("Make the character", name="Newt")
    else:
        page = page.submit("Add the nation", name="Newt", defense_forces="5,000")
    assert "Newt takes up" in page.submit("Take it as Newt")


def test_one_for_close_opponents_refuses_a_lopsided_one(
    tusk, grenadia, tusk_reach, grenadia_nation
):
    url = tusk.get("/jimothy/opponents/").submit("Post an open challenge").url
    page = grenadia.get(url)
    Nation.objects.filter(pk=grenadia_nation.pk).update(defense_forces=2000)
    assert page.submit("Take it").error == "It is only for a close opponent."
    assert not grenadia.get("/jimothy/opponents/").select("#waiting")


def test_it_goes_with_its_sheet(tusk, visitor, tusk_reach):
    url = tusk.get("/jimothy/opponents/").submit("Post an open challenge").url
    tusk.get(tusk_reach).follow("Remove").submit("Remove it for good")
    assert "withdrawn" in visitor.get(url)
    assert not visitor.get("/jimothy/").select("#challenges")


@one_game
def test_withdrawing_twice_is_no_error(posted, tusk):
    again = tusk.get(posted.url)
    posted.page.submit("Withdraw it")
    assert "Your challenge is withdrawn." in again.submit("Withdraw it")


@one_game
def test_withdrawing_too_late_leads_to_the_fight(posted, grenadia):
    fight = grenadia.get(posted.url).submit("Take it")
    late = posted.page.submit("Withdraw it")
    assert "too late" in late.error
    assert late.follow("Go to the fight").url == fight.url


def test_it_is_not_offered_to_an_enemy(posted, tusk, grenadia):
    stale = grenadia.get(posted.url)
    listing = tusk.get(f"{posted.lobby}opponents/")
    tusk.post(listing.url, {"challenge": sheet_of(posted.game, "Grenadia").pk})
    assert not grenadia.get(listing.url).select("#waiting")
    assert grenadia.get(posted.url).follow("a fight to finish").moves
    assert "already have a fight" in stale.submit("Take it").error
    assert Fight.objects.count() == 1


def test_a_second_challenge_between_two_leads_to_the_first(posted, grenadia, outsider):
    url = f"{posted.lobby}opponents/"
    ours, theirs = (
        {"challenge": sheet_of(posted.game, name).pk} for name in ("Outsider", "Grenadia")
    )
    grenadia.post(url, ours)
    fight = Fight.objects.get().get_absolute_url()
    assert grenadia.post(url, ours).url == outsider.post(url, theirs).url == fight
    assert Fight.objects.count() == 1


def test_a_banned_players_is_not_offered(posted, officer, tusk, grenadia):
    rule(officer, tusk.user, "Warn", kind="ban")
    assert not grenadia.get(posted.lobby).select("#challenges")
    assert not grenadia.get(f"{posted.lobby}opponents/").select("#waiting")
    assert grenadia.get(posted.url).texts("main .primary") == ["Find an opponent"]


@one_game
def test_a_stranger_who_comes_too_late_is_asked_to_join(posted, visitor):
    posted.page.submit("Withdraw it")
    page = visitor.get(posted.url).follow("Sign up and find an opponent")
    page = page.submit("Sign Up", username="newt", password1=PASSWORD, password2=PASSWORD)
    assert "first. Then you can find an opponent." in page


def test_a_friend_who_is_not_close_can_ask_anyway(tusk, grenadia, brine):
    giant = make_character(grenadia, "Giant")
    Character.objects.filter(pk=giant.pk).update(mind=90, body=90, soul=90)
    url = tusk.get("/gank/opponents/").submit("Post an open challenge").url
    page = grenadia.get(url)
    title = page.select("[property='og:title']")[0].get("content")
    assert title == "Brine challenges a close opponent"
    assert "Decline" in tusk.get(page.submit("Ask anyway").url).moves


def test_one_that_is_taken_and_never_fought_reopens(
    wait, tusk, grenadia, tusk_reach, grenadia_nation, visitor
):
    page = tusk.get("/jimothy/opponents/").submit("Post an open challenge", close_only=False)
    grenadia.get(page.url).submit("Take it")
    wait(days=15)
    assert "Tusk Reach challenges" in visitor.get("/jimothy/")
    assert "your challenge is open again" in tusk.get("/inbox/")
    grenadia.get(page.url).submit("Take it")
    tusk.play(Fight.objects.latest("pk"), "Withdraw")
    assert "Tusk Reach challenges" not in visitor.get("/jimothy/")


@one_game
def test_a_lobby_that_was_just_read_shows_each_change(posted, tusk, visitor):
    assert "Tusk challenges" in visitor.get(posted.lobby)
    posted.page.submit("Withdraw it")
    assert "Tusk challenges" not in visitor.get(posted.lobby)
    tusk.get(f"{posted.lobby}opponents/").submit("Post an open challenge", close_only=False)
    assert "Tusk challenges" in visitor.get(posted.lobby)


@pytest.mark.parametrize("posted", ["jimothy"], indirect=True)
def test_a_challenger_is_rated_by_its_latest_defense_forces(posted, grenadia):
    assert grenadia.get("/jimothy/opponents/").texts("#waiting a") == ["Tusk"]
    Nation.objects.filter(name="Tusk").update(defense_forces=1)  # as an attack elsewhere does
    assert grenadia.get("/jimothy/opponents/").texts("#waiting a") == []
