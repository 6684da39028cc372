import json

from broadside.pages import export_account
from gank.models import Character, Combatant
from tests.factories import PASSWORD, NationFactory, declare, fresh
from tests.moves import make_move
from tests.surfer import Surfer


def preferences(player):
    return player.get(player.user).follow("Preferences")


def leave(player, **fields):
    fields = {"name": player.user.username.upper(), "password": PASSWORD} | fields
    return preferences(player).follow("Delete my account").submit("Delete it", **fields)


def test_the_export_holds_mine_and_nobody_elses(war, encounter, tusk, grenadia):
    make_move(tusk, war, "Attack", "My own words.")
    grenadia.play(encounter, "Next turn: Attack", "Their secret plan.")
    page = preferences(tusk).follow("Download all my data")
    data = json.loads(page.html)
    assert "My own words." in [post["text"] for post in data["posts"]]
    assert [data[table][0]["name"] for table in ("nations", "characters")] == [
        "Tusk Reach",
        "Brine",
    ]
    assert "secret plan" not in page.html
    assert "secret plan" in grenadia.get("/accounts/export/").html
    assert "password" not in data["account"][0]


def test_a_player_with_running_fights_and_a_declaration_leaves(
    war, encounter, tusk_reach, brine, tusk, grenadia, governor
):
    declared = declare(tusk_reach, NationFactory())
    make_move(tusk, war, "Attack", "A turn that stays.")
    assert "Talk that goes." in tusk.get(war).submit("Post out of", text="Talk that goes.")
    assert "Your account is deleted" in leave(tusk, erase_talk=True)

    summaries = [fresh(each).summary for each in (war, encounter, declared)]
    assert summaries[:2] == ["Victory for Grenadia", "Victory for Sable"]
    assert "has left" in summaries[2]
    pages = [war, encounter, declared, tusk_reach, brine, tusk.user, "/", "/gank/", "/jimothy/"]
    for reader in (Surfer(), grenadia, governor):
        for page in map(reader.get, pages):
            assert (page.status, "tusk" in page.text.split()) == (200, False), page
    assert "A turn that stays." in grenadia.get(war)
    assert "Talk that goes." not in grenadia.get(war)
    assert Surfer().get("/accounts/login/").submit("Sign In", login="tusk", password=PASSWORD).error


def test_leaving_takes_the_password(tusk):
    assert "not your password" in leave(tusk, password="a guess").error
    assert fresh(tusk.user).is_active


def test_the_only_governor_cannot_leave(governor):
    assert "only one" in leave(governor).error


def test_the_export_is_the_same_in_batches(wait, war, encounter, tusk, monkeypatch):
    make_move(tusk, war, "Attack", "My own words.")
    whole = json.loads(tusk.get("/accounts/export/").html)
    assert len(whole["posts"]) > 2
    for size in (1, 2):
        monkeypatch.setattr(export_account, "ROWS_AT_ONCE", size)
        assert json.loads(tusk.get("/accounts/export/").html) == whole


def test_what_a_player_wrote_of_a_character_goes_with_the_account(tusk, brine, visitor):
    written = {"biography": "Raised by herons.", "appearance": "Tall and damp.", "pronouns": "xe"}
    Character.objects.update(**written)
    assert all(words in visitor.get(brine) for words in ("Raised by herons.", "Tall and damp."))
    leave(tusk)
    assert [getattr(fresh(brine), name) for name in written] == [""] * 3


def test_numbers_that_are_hidden_during_an_export_stay_out_of_it(encounter, tusk):
    tusk.play(encounter, "Attack")
    assert json.loads(tusk.get("/accounts/export/").html)["moves"][-1]["state"]
    parts = iter(tusk.client.get("/accounts/export/").streaming_content)
    start = next(parts)
    Combatant.objects.update(is_hidden=True)
    assert json.loads(start + b"".join(parts))["moves"][-1]["state"] is None
