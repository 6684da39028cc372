"""Form fields that read text as people type it."""

import re
import unicodedata
from base64 import b64decode, b64encode
from contextlib import suppress
from typing import Any

from django import forms
from django.core.files.base import ContentFile

from accounts import names
from board import markup
from board.markup.dialect import Dialect
from board.referee import Refusal
from board.web import pictures

# Feeds and some databases cannot carry these, and nobody types them on purpose.
CONTROLS = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
LINE_END = re.compile("[\r\x0b\x0c\x85\u2028\u2029]")  # with a word processor's own
FIRST_INDENT = re.compile(r"(?:\A|\n)([ \t]{2,}|\t)\Z")


class Publishable(forms.Field):
    """What it takes is published unless it says otherwise, so a new field is covered by a mute."""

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
    """One line, with stray spaces folded away."""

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
        return CONTROLS.sub(
            "", LINE_END.sub("\n", (super().to_python(value) or "").replace("\r\n", "\n"))
        )

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"data-draft": True}  # no `maxlength`: with it, a long paste is cut without a word


class ProseField(LinesField):
    widget = forms.Textarea(attrs={"rows": 6})
    template_name = "forms/prose.html"  # with its toolbar and preview

    def __init__(self, dialect: Dialect = markup.POST, **kwargs: Any) -> None:
        super().__init__(template_name=self.template_name, **kwargs)
        self.render = markup.render if dialect is markup.POST else dialect.render

    def to_python(self, value: Any) -> str:
        """A poem keeps the indent of its first line. Before a single line, spaces are stray."""
        text, typed = super().to_python(value), value or ""
        indent = FIRST_INDENT.search(typed[: len(typed) - len(typed.lstrip())][-100:])
        return indent[1] + text if indent and "\n" in text else text

    def validate(self, value: str) -> None:
        super().validate(value)
        try:
            self.render(value)
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal


class PictureInput(forms.ClearableFileInput):
    """No page can fill in a file, so a refused form carries its picture along in a hidden field."""

    template_name = "forms/picture.html"
    chosen = b""

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        value = super().value_from_datadict(data, files, name)
        if value is None and (carried := data.get(f"{name}-chosen")):
            with suppress(ValueError):
                return ContentFile(b64decode(carried), "chosen.webp")
        return value

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        context = super().get_context(name, value, attrs)
        return context | {"chosen": b64encode(self.chosen).decode()}


class PictureField(Publishable, forms.FileField):
    """Gives a small WebP for a new picture, b"" to remove the old one, or None to keep it."""

    widget = PictureInput({"accept": "image/*", "data-most-bytes": pictures.LARGEST_FILE})

    def __init__(self, *, longest_side: int = pictures.KEPT_SIDE, **kwargs: Any) -> None:
        self.longest_side = longest_side
        help_text = (
            f"A photo or a drawing, up to {pictures.LARGEST_MB} MB. Keep it fit for all ages."
        )
        super().__init__(**{"required": False, "help_text": help_text, **kwargs})

    def clean(self, data: Any, initial: Any = None) -> bytes | None:
        upload = super().clean(data)
        if not upload:
            return b"" if upload is False else None
        try:
            self.widget.chosen = pictures.shrink(upload, self.longest_side)
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal
        return self.widget.chosen


def whole_number(text: str | None) -> int:
    """For numbers that our own pages send. Anything else is 0."""
    return int(text) if text and text.isdecimal() and len(text) < 10 else 0
