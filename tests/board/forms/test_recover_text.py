from django import forms
from django.urls import get_resolver

from board.forms.recover_text import PROSE

OURS = ("accounts.", "board.", "broadside.", "gank.", "jimothy.")


def descendants(kind):
    return {it for child in kind.__subclasses__() for it in (child, *descendants(child))}


def test_every_box_of_text_is_shown_back_when_it_cannot_be_sent():
    assert get_resolver().url_patterns  # which loads every form
    boxes = {
        name
        for form in descendants(forms.BaseForm)
        if form.__module__.startswith(OURS)
        for name, field in getattr(form, "base_fields", {}).items()
        if isinstance(field.widget, forms.Textarea)
    }
    assert "biography" in boxes
    assert boxes - {*PROSE} == {"posts"}  # a pasted war is kept while its sender signs in


def test_a_biography_is_shown_back_to_a_player_who_was_signed_out(visitor):
    page = visitor.post("/gank/characters/new/", {"biography": "Raised by herons."})
    assert "Raised by herons." in page.text
