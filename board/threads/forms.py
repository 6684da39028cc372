from typing import Any

from django import forms

from accounts.models import User
from board import personas
from board.forms.fields import LineField, ProseField
from board.models import Forum

ANNOUNCED_FOR = {0: "No", 1: "For a day", 3: "For 3 days", 7: "For a week", 30: "For 30 days"}


class PersonaField(forms.ChoiceField):
    def __init__(self, player: User, forum: Forum | None = None) -> None:
        choices = {"": f"Myself ({player})", **personas.of_player(player, forum)}
        super().__init__(label="Post as", choices=choices, required=False)
        self.error_messages["invalid_choice"] = "That is no longer one of yours. Pick another."
        self.is_needed = len(choices) > 1


class AnnouncedForField(forms.TypedChoiceField):
    def __init__(self) -> None:
        label = "Announce it on the home page"
        super().__init__(label=label, choices=ANNOUNCED_FOR, coerce=int, required=False)


class AnnouncementForm(forms.Form):
    days = AnnouncedForField()


class TitleForm(forms.Form):
    title = LineField(max_length=120)


class ThreadForm(TitleForm):
    text = ProseField(label="First post")

    def __init__(self, *args: Any, player: User, forum: Forum, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if (persona := PersonaField(player, forum)).is_needed:
            self.fields["persona"] = persona
        if player.is_moderator and not forum.has_members:
            self.fields["announce_for"] = AnnouncedForField()


class PostForm(forms.Form):
    text = ProseField(label="Your post", required=False)

    def __init__(self, *args: Any, in_character: bool = False, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if in_character:
            self.fields["text"].label = "Tell the story"
        self.fields["text"].widget.attrs["placeholder"] = f"{self.fields['text'].label}…"
