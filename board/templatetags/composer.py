"""Rendering a form is slow, so the composer's untouched choices and fields are cached."""

from functools import partial

from django.forms import BoundField
from django.template.loader import render_to_string

from board.fights.choice import Choice
from board.fights.composer import BaseComposer
from board.threads.page_cache import remembered


def offered(choice: Choice, composer: BaseComposer) -> str:
    """A choice with its fields. Those of one that was picked from a menu are shown outside it."""
    is_picked = choice is composer.selected
    has_fields = not is_picked or choice in composer.in_sight
    return _render("_choice.html", choice, composer, is_picked=is_picked, has_fields=has_fields)


def picked_from_a_menu(composer: BaseComposer) -> str:
    choice = composer.selected
    if choice is None or choice in composer.in_sight:
        return ""
    return _render("_picked_choice.html", choice, composer)


def _render(template: str, choice: Choice, composer: BaseComposer, **options: bool) -> str:
    context = {"whose": composer.whose(choice), **options}
    render = partial(render_to_string, f"board/fights/{template}", {"choice": choice, **context})
    if not choice.is_untouched:
        return render()
    words = choice.key, choice.label, choice.gist, choice.hint, choice.button, choice.why_not
    return remembered(repr((template, context, words, [_looks(each) for each in choice])), render)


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
