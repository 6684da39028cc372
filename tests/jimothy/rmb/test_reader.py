"""The posts in `posts/` are model-written and model-labelled."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jimothy.rmb.reader import normalize, split_paste
from jimothy.rmb.reader.read_post import likely, read
from jimothy.rules.readings import Certainty, Kind, Reading
from tests.seeds import LONG

SETS = sorted((Path(__file__).parent / "posts").glob("*.jsonl"))
PIECES = """[quote=a;1] [/quote] [nation] [/nation] [nation=b] [strike] [b] [ ] ( )
    damage dmg HP Current special deal for
    7 20 99999 -3 ٣ ² 1,000 + = x / -> : . ? &#146; &#99999999; twenty one you my"""
ODD_TEXT = st.lists(st.sampled_from([*PIECES.split(), " ", " ", "\n"]) | st.text(max_size=3)).map(
    "".join
)


def labelled(post):
    figures = {name: post[name] for name in ("damage", "hp", "special") if name in post}
    return Reading(Kind(post["is"]), **figures)


@pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)
def test_it_reads_most_attacks_misreads_none_and_takes_none_for_talk(path):
    posts = [json.loads(line) for line in path.read_text().splitlines()]
    readings = [(read(post["text"]), labelled(post), post["text"]) for post in posts]
    sure = [each for each in readings if each[0].certainty > Certainty.POSSIBLE]
    assert [text for got, due, text in sure if got.kind == Kind.ATTACK and got != due] == []
    attacks = [(got, due) for got, due, _ in readings if due.kind == Kind.ATTACK]
    assert Kind.TALK not in {got.kind for got, _ in attacks}
    assert sum(got == due for got, due in attacks) >= 0.6 * len(attacks) > 0


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("I surrender", "surrender"),
        ("We give up. Good game!", "surrender"),
        ("I offer peace.", "peace"),
        ("We accept your offer of peace", "peace"),
        ("I surrender... my lunch", "unclear"),
        ("I surrender! Just kidding", "unclear"),
        ("Repeat after me, Birch, I surrender.", "unclear"),
        ("Should I surrender?", "unclear"),
        ("Two words that you will never hear: I surrender", "unclear"),
        ("Up goes the white flag", "unclear"),
        ("Airstrike! -8 HP. I'm at 14", "unclear"),
        ("My archers take 8 HP from you. I have 14 HP", "unclear"),
        ("-8 to you. My hp is 14", "unclear"),
        ("You're down to 4 HP", "unclear"),
        ("Good luck! I have 20 HP and deal 7 damage", "unclear"),
        ("That was 8 damage, so I'm at 12 HP", "unclear"),
        ("Eight, from the geese", "unclear"),
        ("[quote=a;1]I surrender[/quote]Nice flag, a good one", "talk"),
    ],
)
def test_only_a_plain_move_is_one_and_only_a_post_with_no_sign_of_one_is_talk(text, kind):
    assert read(text).kind == kind


@pytest.mark.parametrize(
    ("text", "hp"),
    [
        ("Bows deal 4 damage.\nAsh HP: 12\nBirch HP: 3", 12),
        ("Bows deal 4 damage. [nation]Birch[/nation] has 3 HP.", None),
        ("Ash shoots Birch for 4 damage. Ash is now at 12 HP", 12),
    ],
)
def test_names_tell_whose_hp_a_figure_is(text, hp):
    assert read(text, "ash", ["ash", "birch"]) == Reading(Kind.ATTACK, 4, hp)


def test_a_number_in_a_nations_name_is_no_figure():
    text = "We hit [nation]07[/nation] and Sector 9 for 4 damage. Current HP: 12"
    assert read(text, "ash", ["07", "sector_9"]) == Reading(Kind.ATTACK, 4, 12)


def test_an_unclear_post_offers_each_attack_that_it_might_be():
    text = "I deal 5 damage, or is it 6 damage? Current HP: 20"
    assert [(each.damage, each.hp) for each in likely(text)] == [(5, 20), (6, 20)]


def test_a_post_has_one_fingerprint_with_its_tags_or_without():
    tagged = "[quote=b;1]Ha[/quote][b]4 damage[/b], we&#146;re on HP: 3"
    assert normalize.fingerprint("a", tagged) == normalize.fingerprint(
        "a", "4 damage, we're on\r\nHP: 3"
    )
    assert normalize.fingerprint("a", tagged) != normalize.fingerprint("b", tagged)


@settings(max_examples=1500 if LONG else 400)
@given(ODD_TEXT)
def test_any_text_is_read_and_a_quotation_of_it_is_talk(text):
    reading = read(text, "a", ["a", "b"])
    assert (reading.kind == Kind.ATTACK) == (reading.damage is not None)
    assert (reading.kind == Kind.UNCLEAR) == bool(reading.doubt)
    assert all(0 <= each.damage < 10_000 for each in likely(text))
    assert len(split_paste.split(f"a: {text}", ["a"])) >= 1
    if "[/" not in text:
        assert read(f"[quote=b;1]{text} 4 damage. Current HP: 9[/quote]").kind == Kind.TALK
