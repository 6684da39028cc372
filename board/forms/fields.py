"""Form fields that read text as people type it."""

import re
import unicodedata
from typing import Any

from django import forms

from accounts import names
from board import markup
from board.markup import emphasis
from board.referee import why_refused

# Feeds and some databases cannot carry these, and nobody types them on purpose.
CONTROLS = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
LINE_END = re.compile("[\r\x0b\x0c\x85\u2028\u2029]")  # with a word processor's own
FIRST_INDENT = re.compile(r"(?:\A|\n)([ \t]{2,}|\t)\Z")


class Publishable(forms.Field):
    """A field whose value others will see, so a mute blocks it, unless `is_published` is False."""

    is_published = True

    def __init__(self, *, is_published: bool | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if is_published is not None:
            self.is_published = is_published


def published(form: forms.BaseForm) -> list[object]:
    """The new words and pictures that this valid form holds for others to see."""
    fields = (
        each for each in form if isinstance(each.field, Publishable) and each.field.is_published
    )
    values = ((form.cleaned_data.get(each.name), each.initial) for each in fields)
    return [value for value, initial in values if value not in (None, "", b"", initial)]


class LineField(Publishable, forms.CharField):
    """One line of text, with runs of whitespace collapsed."""

    is_drafted = True  # by drafts.js, with the rest of its form

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return super().widget_attrs(widget) | {"data-draft": self.is_drafted}

    def to_python(self, value: Any) -> str:
        text = CONTROLS.sub(" ", super().to_python(value) or "")
        return " ".join(unicodedata.normalize("NFC", text).split())

    def validate(self, value: str) -> None:
        super().validate(value)
        if value and not names.is_visible(value):
            raise forms.ValidationError("That has nothing in it that can be seen.")


class LinesField(Publishable, forms.CharField):
    """A line end counts as one character, however it was sent."""

    widget = forms.Textarea(attrs={"rows": 3})

    def to_python(self, value: Any) -> str:
        text = (super().to_python(value) or "").replace("\r\n", "\n")
        return CONTROLS.sub("", LINE_END.sub("\n", text))

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"data-draft": True}  # no `maxlength`, which would silently cut a long paste


class ProseField(LinesField):
    widget = forms.Textarea(attrs={"rows": 6})
    template_name = "forms/prose.html"  # with its toolbar and preview
    saved = ""  # the text that is being edited

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(template_name=self.template_name, **kwargs)

    def get_bound_field(self, form: forms.BaseForm, field_name: str) -> forms.BoundField:
        self.saved = form.get_initial_for_field(self, field_name) or ""
        return super().get_bound_field(form, field_name)

    def to_python(self, value: Any) -> str:
        """Keeps the indent of the first line if there are several lines, as in a poem."""
        text, typed = super().to_python(value), value or ""
        if len(text) <= markup.LONGEST_POST:
            text = emphasis.as_bbcode(text, self.saved)
        indent = FIRST_INDENT.search(typed[: len(typed) - len(typed.lstrip())][-100:])
        return indent[1] + text if indent and "\n" in text else text

    def validate(self, value: str) -> None:
        super().validate(value)
        if reason := why_refused(markup.render, value):
            raise forms.ValidationError(reason)


def whole_number(text: str | None) -> int:
    """Parses a number sent by the site's own pages. Anything invalid gives 0."""
    return int(text) if text and text.isdecimal() and len(text) < 10 else 0


def query_text(text: str | None, longest: int) -> str:
    """Cleans words that were typed into a search, where nothing is refused."""
    return " ".join(CONTROLS.sub(" ", (text or "")[:longest].replace("\0", " ")).split())
