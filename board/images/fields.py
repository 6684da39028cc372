from base64 import b64decode, b64encode
from contextlib import suppress
from typing import Any

from django import forms
from django.core.files.base import ContentFile

from board.forms.fields import Publishable
from board.images import resize
from board.images.limits import AVATAR, Box
from board.referee import Refusal

LARGEST_CARRIED = 1_500_000  # bytes. In base64, more would pass Django's limit on a form's fields


class PictureInput(forms.ClearableFileInput):
    """Keeps the upload in a hidden field when a form is refused, as file inputs start empty."""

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

    widget = PictureInput({"accept": "image/*", "data-most-bytes": resize.LARGEST_FILE})

    def __init__(self, *, box: Box = AVATAR, **kwargs: Any) -> None:
        self.box = box
        help_text = f"A photo or a drawing, up to {resize.LARGEST_MB} MB. Keep it fit for all ages."
        super().__init__(**{"required": False, "help_text": help_text, **kwargs})

    def clean(self, data: Any, initial: Any = None) -> bytes | None:
        upload = super().clean(data)
        if not upload:
            return b"" if upload is False else None
        try:
            picture = resize.shrink(upload, self.box)
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal
        self.widget.chosen = picture if len(picture) <= LARGEST_CARRIED else b""
        return picture
