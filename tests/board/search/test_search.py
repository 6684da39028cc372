import pytest

from board import personas


@pytest.fixture
def said(thread, war, tusk, grenadia, sable):
    tusk.get(thread).submit(
        "Post", text=f"{'Waves. ' * 90}The red <b> buoy is at the Café. The end."
    )
    grenadia.get(thread).submit("Post", text="A buoy, painted red.", persona=personas.key_of(sable))
    grenadia.get(thread).submit("Post", text="My own buoy.", persona="")
    tusk.play(war, "Attack", "Fire at the red buoy!")


def found(page):
    return [each[-14:] for each in page.texts(".excerpt")]


def search(reader, **fields):
    return reader.get("/search/").submit("Search", **fields)


def test_a_phrase_is_its_words_in_order(said, visitor):
    assert len(found(search(visitor, q="red buoy"))) == 3
    for phrase in ('"red buoy"', "“Red  buoy”"):
        assert found(search(visitor, q=phrase)) == [" the red buoy!"]


def test_the_excerpt_shows_the_fight(said, visitor):
    page = search(visitor, q="cafe")
    assert page.texts(".excerpt mark") == ["Café"]
    assert "The red <b> buoy is at the Café" in page.texts(".excerpt")[0]
    assert search(visitor, q="grenadia tusk").texts("#results > li > a mark") == [
        "Tusk",
        "Grenadia",
    ]


@pytest.mark.parametrize(
    ("author", "words", "count"),
    [("GRENADIA", "buoy", 2), (" sable ", "", 1), ("tusk reach", "buoy", 1), ("nobody", "buoy", 0)],
)
def test_by_a_player_a_character_or_a_nation(said, visitor, author, words, count):
    assert len(found(search(visitor, q=words, by=author))) == count


def test_narrowed_to_a_thread_or_a_forum(said, visitor, thread):
    in_thread = visitor.get(thread).follow("Search this thread")
    in_forum = visitor.get("/forums/jimothy/").follow("Search this forum")
    assert [len(found(page.submit("Search", q="buoy"))) for page in (in_thread, in_forum)] == [3, 1]
