"""Whispers, private notes and handouts."""

import pytest

from gank.campaigns import handouts
from gank.models import Handout
from tests.factories import fresh
from tests.gank.campaigns.steps import say, seat, start_fight, was_told
from tests.gank.steps import press

SECRET = "The captain is a spy."


@pytest.mark.parametrize("in_a_fight", [False, True])
def test_a_whisper_and_its_quotation_reach_only_their_recipients(
    in_a_fight, campaign, scene, thug, narrator, tusk, grenadia, outsider
):
    seat(campaign, outsider)
    thread = start_fight(narrator, scene, thug).thread if in_a_fight else scene
    say(tusk.get(thread), SECRET, whisper=grenadia.user.pk)
    assert [SECRET in each.get(thread) for each in (tusk, grenadia, narrator)] == [True] * 3
    assert was_told(grenadia, "whisper")
    assert was_told(narrator, "whisper")

    quoting = f"{thread.get_absolute_url()}?quote={fresh(thread).post_count}"
    assert SECRET not in outsider.get(quoting)
    page = grenadia.get(quoting)
    text = page.select("textarea")[0].value
    say(page, f"{text}I knew it.")
    for others in (False, outsider.user.pk):
        assert "quotes a whisper" in say(page, f"{text}All hear.", whisper=others).error
    assert "I knew it." in tusk.get(thread)
    unheard = outsider.get(thread)
    assert unheard.text.count("Someone whispers.") == 2
    assert SECRET[-6:] not in unheard.html
    assert not was_told(outsider, "whisper")


def test_a_move_is_never_a_whisper_and_quotes_none(scene, narrator, tusk):
    say(narrator.get(scene), SECRET, whisper=tusk.user.pk)
    page = tusk.get(f"{scene.get_absolute_url()}?quote=2")
    move = {"choice": "clash", "text": page.select("textarea")[0].value}
    assert "cannot be whispered" in page.submit("Post the move", **move).error
    assert "quotes a whisper" in page.submit("Post the move", whisper=False, **move).error
    assert not scene.scene.clashes.exists()


def test_a_moderator_reads_a_whisper_once_it_is_reported(scene, narrator, tusk, officer):
    say(narrator.get(scene), SECRET, whisper=tusk.user.pk)
    url = f"/posts/{scene.posts.last().pk}/"
    assert SECRET not in officer.get(scene)
    assert officer.get(url).status == 404
    report = tusk.get(url).follow("Report")
    press(report, report.texts("main form button")[0], text="Slander.")
    assert SECRET in officer.get(url)


def test_notes_are_the_narrators_and_no_edit_is_lost(campaign, narrator, tusk, officer):
    notes = narrator.get(campaign).follow("Private notes")
    assert SECRET in notes.submit("Save", notes=SECRET)
    assert "changed elsewhere" in notes.submit("Save", notes="From another tab.").error
    assert [each.get(notes.url).status for each in (tusk, officer)] == [403, 403]


def test_a_handout_is_hidden_until_shown(campaign, narrator, tusk, monkeypatch):
    monkeypatch.setattr(handouts, "MOST_HANDOUTS", 1)
    form = narrator.get(campaign).follow("Write a handout")
    hidden = form.submit("Save", title="A letter", text="Come [b]alone[/b].")
    assert "at most 1" in form.submit("Save", title="Another", text="No.").error
    letter = Handout.objects.get()
    assert tusk.get(letter).status == 404
    assert "A letter" not in tusk.get(campaign)

    shown = narrator.get(letter).submit("Show it to the table")
    assert "already on show" in hidden.submit("Show it to the table").error
    press(shown.follow("Edit"), "Save", text="Come armed.")
    assert "Come armed." in tusk.get("/inbox/").follow("A handout: “A letter”")
    assert tusk.post(f"{letter.get_absolute_url()}show/", {"hide": 1}).status == 403
    assert tusk.post(f"{letter.get_absolute_url()}delete/").status == 403

    press(shown, "Hide it")
    assert not was_told(tusk, "A letter")
    assert tusk.get(letter).status == 404
    assert "is deleted" in narrator.get(letter).confirm("Delete")
    assert hidden.submit("Delete").status == 404
