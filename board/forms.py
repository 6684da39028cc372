from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting

from board.fields import LineField, LinesField, ProseField


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class ThreadForm(forms.Form):
    title = LineField(max_length=120)
    text = ProseField(label="First post")


class PostForm(forms.Form):
    text = ProseField(label="Your post", required=False)

    def __init__(self, *args: Any, in_character: bool = False, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if in_character:
            self.fields["text"].label = "Tell the story"


class CaseForm(forms.Form):
    text = LinesField(label="What is wrong?", max_length=2000)
