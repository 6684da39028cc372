"""Rendering a form is slow, so the composer's untouched choices and fields are cached."""

from functools import partial

from django.forms import BoundField
from django.template.loader import render_to_string

from board.fights.choice import Choice
from board.fights.composer import BaseComposer
from board.threads.page_cache import remembered


def offered(choice: Choice, composer: BaseComposer) -> str:
    context = {
        "whose": composer.whose(choice),
        "is_picked": choice is composer.selected,
    }
    render = partial(render_to_string, "board/fights/_choice.html", {"choice": choice, **context})
    if not choice.is_untouched:
        return render()
    words = choice.key, choice.label, choice.hint, choice.button, choice.why_not
    return remembered(repr((context, words, [_looks(each) for each in choice])), render)


def field_group(field: BoundField) -> str:
    if field.form.is_bound or field.initial:
        return field.as_field_group()
    return remembered(repr(_looks(field)), field.as_field_group)


def _looks(bound: BoundField) -> tuple[object, ...]:
    """All that its HTML depends on."""
    field = bound.field
    options = [(str(value), str(label)) for value, label in getattr(field, "choices", ())]
    wording = bound.html_name, bound.label, bound.help_text, bound.template_name
    return wording, type(field.widget), field.widget.attrs, field.disabled, bound.value(), options
