"""Form fields that read text as people type it."""

import re
import unicodedata
from typing import Any

from django import forms
from django.utils.text import normalize_newlines

from board import markup, pictures
from board.markup.dialect import Dialect
from board.referee import Refusal

# Feeds and some databases cannot carry these, and nobody types them on purpose.
CONTROLS = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class LineField(forms.CharField):
    """One line, with stray spaces folded away."""

    def to_python(self, value: Any) -> str:
        text = CONTROLS.sub(" ", super().to_python(value) or "")
        return " ".join(unicodedata.normalize("NFC", text).split())


class LinesField(forms.CharField):
    """A line end counts as one character, however it was sent."""

    widget = forms.Textarea(attrs={"rows": 3})

    def to_python(self, value: Any) -> str:
        return CONTROLS.sub("", normalize_newlines(super().to_python(value) or ""))

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {}  # with `maxlength`, a browser cuts a long paste without a word


class ProseField(LinesField):
    widget = forms.Textarea(attrs={"rows": 6})

    def __init__(self, dialect: Dialect = markup.POST, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.dialect = dialect
        if dialect is markup.POST:
            self.template_name = "forms/prose.html"  # with its toolbar and preview

    def validate(self, value: str) -> None:
        super().validate(value)
        try:
            self.dialect.render(value)
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal


class PictureField(forms.FileField):
    """Gives a small WebP for a new picture, b"" to remove the old one, or None to keep it."""

    widget = forms.ClearableFileInput({"accept": "image/*"})

    def __init__(self, **kwargs: Any) -> None:
        help_text = "PNG, JPEG, GIF or WebP, up to 5 MB. Keep it fit for all ages."
        super().__init__(required=False, help_text=help_text, **kwargs)

    def clean(self, data: Any, initial: Any = None) -> bytes | None:
        upload = super().clean(data)
        if not upload:
            return b"" if upload is False else None
        try:
            return pictures.shrink(upload)
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal
