import pytest

from board.threads import posting
from broadside import settings as shipped
from gank.characters import services as characters
from jimothy.nations import services as nations
from tests.board.steps import notifications, start_thread
from tests.factories import NationFactory, make_character
from tests.surfer import Surfer


@pytest.fixture
def two_of_each(wait, settings):
    settings.RATE_LIMITS = dict.fromkeys(shipped.RATE_LIMITS, 2)


def test_edits_past_the_limit_keep_their_text(two_of_each, wait, tusk):
    start_thread(tusk, "Tides")
    post = tusk.user.posts.get()

    def edit(text):
        return tusk.get(f"/posts/{post.pk}/edit/").submit("Save", text=text)

    assert [edit(text).error for text in ("One.", "Two.")] == ["", ""]
    wait(minutes=20)
    page = edit("Three.")
    assert "at most 2 times an hour. Try again in 40 minutes." in page.error
    assert page.typed == "Three."
    wait(minutes=40)
    assert not edit("Three.").error


def test_mentions_count_in_posts_and_in_edits_but_not_twice(two_of_each, tusk, grenadia, outsider):
    start_thread(tusk, "Tides", "@grenadia")
    post = tusk.user.posts.get()
    form = tusk.get(f"/posts/{post.pk}/edit/")
    assert not form.submit("Save", text="@grenadia and @outsider").error
    page = tusk.get(post.thread).submit("Post", text="Again, @grenadia")
    assert "mentions or quotes others at most 2 times an hour" in page.error
    assert page.typed == "Again, @grenadia"
    assert len(notifications(grenadia)) == 1
    assert posting.reply(player=tusk.user, thread_id=post.thread_id, text="No names.").number == 2


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("/search/?q=tide", "search at most 2 times a minute. Try again in 1 minute."),
        ("/jimothy/laboratory/?special_wait=3", "at most 2 trials a minute"),
        ("/accounts/export/", "downloads their data at most 2 times an hour"),
    ],
)
def test_a_costly_page_is_refused_for_that_player_alone(
    two_of_each, wait, tusk, grenadia, url, words
):
    assert [tusk.get(url).status for _ in range(3)] == [200, 200, 429]
    assert words in tusk.get(url)
    assert grenadia.get(url).status == 200
    wait(hours=1)
    assert tusk.get(url).status == 200


def test_visitors_are_counted_by_address_and_empty_forms_are_free(two_of_each, governor):
    assert [Surfer().get("/search/?q=tide").status for _ in range(3)] == [200, 200, 429]
    assert [Surfer().get("/search/").status for _ in range(3)] == [200] * 3
    assert [Surfer().get("/jimothy/laboratory/").status for _ in range(3)] == [200] * 3
    assert Surfer().client.get("/search/?q=tide", REMOTE_ADDR="192.0.2.9").status_code == 200


def test_a_player_has_only_so_many_nations(monkeypatch, tusk, tusk_reach):
    monkeypatch.setattr(nations, "MOST_NATIONS", 1)
    page = tusk.get("/jimothy/found/").submit("Add the nation", name="Second")
    assert "A player has at most 1 nations" in page.error
    assert tusk.user.nations.count() == 1


def test_a_player_has_only_so_many_characters(monkeypatch, tusk, brine):
    monkeypatch.setattr(characters, "MOST_CHARACTERS", 1)
    build = {"species": "other-species", "body_type": "other-body-type", "integrity": 4}
    scores = {"mind": 10, "body": 10, "soul": 10}
    page = tusk.post("/gank/characters/new/", {"name": "Second"} | build | scores)
    assert "A player has at most 1 characters" in page.error


def test_one_player_takes_one_place_among_opponents(
    tusk, grenadia, outsider, brine, tusk_reach, saltmarch
):
    make_character(outsider, "Early")
    for number in range(13):
        make_character(grenadia, f"Crowd {number}")
        NationFactory(name=f"Crowd {number}", owner=grenadia.user)
    for game, other in (("gank", "Early"), ("jimothy", "Saltmarch")):
        shown = tusk.get(f"/{game}/opponents/").texts("#prospects > li")
        assert [sum(name in each for each in shown) for name in ("Crowd", other)] == [1, 1]
