"""Malformed input gets a reply or a refusal, and never causes a crash or injects a script."""

import json
from contextlib import suppress
from itertools import count
from pathlib import Path

import lxml.html
import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from board import markup
from board.referee import Refusal
from broadside.replay import replay_file
from jimothy.importing import rosters, stat_blocks
from tests.gank.steps import act, opened
from tests.safety.routes import ROUTES
from tests.seeds import LONG

RECORDS = [
    path.read_text()
    for path in sorted(Path(__file__).parents[1].glob("records/*.json"))
    if "expected" not in path.name
]
NUMBERS = ["0", "-1", "1e999", "NaN", "9" * 5000, "٣", "²", "1,2,3", "1.5", "0x10", " 7 ", "1_0"]
FOR_ANY_FIELD = [
    "9" * 5000,
    "-1",
    "",
    "\x00",
    "\r\n",
    "<script>x</script>a:b",
    '"><img onerror=x>{0}%s',
]
BAD_VALUES = list(dict.fromkeys([*NUMBERS, *FOR_ANY_FIELD]))
QUERY_PARAMETERS = ["page", "q", "quote", "since", "url", "as", "on", "build", "move"]
READ_QUERIES = {"/search/", "/forums/talk/", "/threads/{war}/", "/threads/{war}/updates/"}
MOMENTS = ["0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-12:00", "2027-01-01T00:00:00"]
typed = st.sampled_from(BAD_VALUES) | st.text(max_size=8)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | typed | st.sampled_from(MOMENTS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(typed, inner, max_size=3),
    max_leaves=4,
)


def thorough(times):
    examples = times * settings().max_examples // (1 if LONG else 2)
    shared = [HealthCheck.function_scoped_fixture, HealthCheck.too_slow]
    return settings(max_examples=examples, suppress_health_check=shared)


def text_of(*pieces):
    return st.lists(st.sampled_from(pieces) | typed, max_size=20).map("".join)


def slots(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(child, dict | list):
            yield from slots(child)


@thorough(10)
@given(st.sampled_from(RECORDS), st.data())
def test_the_record_reader(tmp_path, text, data):
    record = json.loads(text)
    for _ in range(data.draw(st.integers(1, 3))):
        places = list(slots(record))
        (node, key), (other, its_key) = (data.draw(st.sampled_from(places)) for _ in range(2))
        if data.draw(st.integers(0, 4)):
            node[key] = data.draw(values | st.just(json.loads(json.dumps(other[its_key]))))
        else:
            del node[key]
    (tmp_path / "record.json").write_text(json.dumps(record))
    answer = replay_file(tmp_path / "record.json")
    assert {"error", "refused", "over"} & set(json.loads(json.dumps(answer, allow_nan=False)))


@thorough(5)
@given(
    text_of("Level", "HP", "Max HP", "Damage Modifier", ": ", "/", "+", "\n", "[td]", "[/tr]", "|")
)
def test_the_stat_block_reader(text):
    reading = stat_blocks.read(text)
    assert {type(value) for value in vars(reading).values()} <= {int, bool, type(None)}


@thorough(5)
@given(
    text_of("Nation,Level,Max HP\n", "nation", "level", ",", ";", "\t", "\n", '"', "Tusk", "yes")
)
def test_the_roster_reader(text):
    roster = rosters.read(text)
    assert roster.rows or roster.faults


def assert_harmless(html):
    for element in lxml.html.fromstring(f"<div>{html}</div>".encode()).iter("*"):
        assert element.tag != "script" or (element.get("src", "").startswith("/static/"))
        assert not [name for name in element.attrib if name.startswith("on")]
        assert not element.get("href", "").strip().lower().startswith("javascript:")


TAGS = ["url", "quote", "spoiler", "nation", "img", "color", "box", "table", "list", "*", "b"]


@thorough(5)
@given(
    text_of(
        *(form % tag for tag in TAGS for form in ("[%s]", "[/%s]", "[%s=")), "]", "javascript:"
    ),
)
def test_markup(text):
    with suppress(Refusal):
        assert_harmless(markup.render(text))


@pytest.fixture
def narrated(tusk, grenadia, brine, sable):
    """Its narrator, tusk, also has the turn, and so is offered nearly every kind of move."""
    encounter = opened(tusk, character=brine.pk, opponents="Sable", narrate=True)
    act(grenadia, encounter, "Accept the invitation")
    act(tusk, encounter, "Begin the encounter")
    return encounter


@pytest.mark.parametrize("fight", ["war", "narrated"])
def test_the_move_forms(request, tusk, fight):
    page = tusk.get(request.getfixturevalue(fight))
    form = dict(page.select("#composer")[0].form_values())
    keys = [each.get("value") for each in page.select("[name=choice]")]

    @thorough(1)
    @given(st.sampled_from(keys), st.data())
    def send(key, data):
        own = sorted({each.get("name") for each in page.select(f"[name^='{key}-']")})
        names = st.sampled_from([*own * 3, "text", "seen", "stamp"])
        changes = data.draw(st.dictionaries(names, typed))
        with transaction.atomic():
            reply = tusk.post(page.url, form | {"choice": key, "play": "1"} | changes)
            transaction.set_rollback(True)
        assert reply.status in (200, 403, 409)
        assert_harmless(reply.html)

    send()


def some_of(values, turn, step):
    """All of them in the long run. Otherwise a sample, from a different start on each turn."""
    return values if LONG else values[turn % step :: step]


def test_every_other_form_and_query(route_values, tusk):
    turns = count()
    for route, (readers, writers, form) in ROUTES.items():
        url = route.format(**route_values)
        if "/accounts/" in url:
            continue  # allauth's own, and they would sign the player out
        queries = some_of(BAD_VALUES, next(turns), 1 if route in READ_QUERIES else 9)
        for value in queries if "owner" in readers else ():
            query = dict.fromkeys(QUERY_PARAMETERS, value)
            assert tusk.client.get(url.partition("?")[0], query).status_code < 500
        sent = {name: str(each).format(**route_values) for name, each in form.items()}
        for name in form if "owner" in writers else ():
            values = BAD_VALUES if any(map(str.isdigit, sent[name])) else FOR_ANY_FIELD
            for value in some_of(values, next(turns), 3):
                with transaction.atomic():
                    assert_harmless(tusk.post(url, sent | {name: value}).html)
                    transaction.set_rollback(True)
