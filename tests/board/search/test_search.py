from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from board import personas
from board.models import Post, Ruling
from tests.board.steps import make_post
from tests.factories import player, rule
from tests.moves import make_move


@pytest.fixture
def posts(thread, war, tusk, grenadia, sable):
    make_post(tusk, thread, f"{'Waves. ' * 90}The red <b> buoy is at the Café. The end.")
    make_post(grenadia, thread, "A buoy, painted red.", persona=personas.key_of(sable))
    make_post(grenadia, thread, "My own buoy.")
    make_move(tusk, war, "Attack", "Fire at the red buoy!")


def found(page):
    return [each[-14:] for each in page.texts(".excerpt")]


def search(reader, **fields):
    return reader.get("/search/").submit("Search", **fields)


def test_a_phrase_is_its_words_in_order(posts, visitor):
    assert len(found(search(visitor, q="red buoy"))) == 3
    for phrase in ('"red buoy"', "“Red  buoy”"):
        assert found(search(visitor, q=phrase)) == [" the red buoy!"]


def test_posts_are_found_beyond_the_latest(posts, visitor, monkeypatch):
    monkeypatch.setattr("board.search.query.LATEST_POSTS", 1)
    assert len(found(search(visitor, q="buoy"))) == 4


def test_the_excerpt_shows_the_matching_words(posts, visitor):
    page = search(visitor, q="cafe")
    assert page.texts(".excerpt mark") == ["Café"]
    assert "The red <b> buoy is at the Café" in page.texts(".excerpt")[0]
    assert search(visitor, q="grenadia tusk").texts("#results > li > a mark") == [
        "Tusk",
        "Grenadia",
    ]


def test_by_a_player_a_character_or_a_nation(posts, visitor):
    searches = {"GRENADIA": "buoy", " sable ": "", "tusk reach": "buoy", "nobody": "buoy"}
    assert [len(found(search(visitor, q=q, by=by))) for by, q in searches.items()] == [2, 1, 1, 0]


def test_narrowed_to_a_thread_or_a_forum(posts, visitor, thread):
    in_thread = visitor.get(thread).follow("Search this thread")
    in_forum = visitor.get("/forums/jimothy/").follow("Search this forum")
    assert [len(found(page.submit("Search", q="buoy"))) for page in (in_thread, in_forum)] == [3, 1]


def test_an_author_is_found_by_part_of_a_name_without_accents(thread, visitor):
    make_post(player("Émile"), thread, "A buoy of mine.")
    make_post(player("Émilette"), thread, "Another buoy.")
    counts = {by: len(found(search(visitor, q="buoy", by=by))) for by in ("MIL", "emile", "ette")}
    assert counts == {"MIL": 2, "emile": 1, "ette": 1}


@pytest.mark.parametrize(
    "text",
    [
        "before[spoiler]the quartermaster[/spoiler]after",
        "before[list][*]quartermaster[/list]after",
        "before[list]quartermaster[/list]after",
        "before[quote]quartermaster[/quote]after",
        "before[table][tr][td]quartermaster[/table]after",
    ],
)
def test_words_stay_apart_at_the_edge_of_a_block(thread, tusk, visitor, text):
    make_post(tusk, thread, text)
    assert len(found(search(visitor, q="before quartermaster after"))) == 1


def test_a_hidden_first_post_leaves_its_title_and_nothing_else(tusk, officer, governor, visitor):
    tusk.get("/forums/talk/new/").submit("Start", title="Lighthouse dues", text="Pay in herring.")

    def results():
        return [found(search(visitor, q=word)) for word in ("lighthouse", "herring")]

    assert results() == [["ay in herring."]] * 2
    rule(officer, Post.objects.get(text="Pay in herring."), "Hide")
    assert results() == [[""], []]
    rule(governor, Ruling.objects.get(), "Overturn it")
    assert results() == [["ay in herring."]] * 2


def test_the_upgrade_takes_a_hidden_first_posts_words_out_of_the_index(tusk, visitor):
    tusk.get("/forums/talk/new/").submit("Start", title="Lighthouse dues", text="Pay in herring.")
    Post.objects.update(hidden=True)
    assert found(search(visitor, q="herring")) == [""]
    migration = import_module("board.migrations.0024_search_edges")
    migration.index_again(apps, SimpleNamespace(connection=connection))
    assert [found(search(visitor, q=word)) for word in ("lighthouse", "herring")] == [[""], []]
