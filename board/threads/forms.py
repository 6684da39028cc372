from typing import Any

from django import forms

from board.web.fields import LineField, ProseField


class ThreadForm(forms.Form):
    title = LineField(max_length=120)
    text = ProseField(label="First post")


class PostForm(forms.Form):
    text = ProseField(label="Your post", required=False)

    def __init__(self, *args: Any, in_character: bool = False, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if in_character:
            self.fields["text"].label = "Tell the story"
