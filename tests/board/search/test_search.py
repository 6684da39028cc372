import pytest

from board import personas
from tests.board.steps import make_post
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
