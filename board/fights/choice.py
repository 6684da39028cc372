"""A choice in the composer, and the submission with which it reaches a service."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

from django import forms
from django.http import QueryDict

from accounts.models import User
from board.models import Fight, Post, Seat
from board.referee import NotAllowed, Slip

# htmx keeps such a field in place when it swaps the composer, so typing is not interrupted.
TYPED = {"class": "typed", "hx-preserve": True}


class ChoiceBoundField(forms.BoundField):
    def build_widget_attrs(self, attrs: Any, widget: Any = None) -> dict[str, Any]:
        """A field that htmx keeps in place would stay marked as invalid once it was corrected."""
        built = super().build_widget_attrs(attrs, widget)
        if "hx-preserve" in self.field.widget.attrs:
            built.pop("aria-invalid", None)
        return built


S = TypeVar("S", bound=Seat)


@dataclass(frozen=True)
class Submission:
    """Who sends a move, for which seat, and with what prose."""

    fight_id: int
    player: User
    seat_id: int | None
    seen: int | None  # the last entry that the player's form knew of, if that matters
    text: str = ""
    order: bool = False  # a standing order sends it

    def seat_among(self, seats: Iterable[S]) -> S:
        for seat in seats:
            if seat.pk == self.seat_id and seat.player_id == self.player.pk:
                return seat
        raise NotAllowed("You can move only for a fighter of your own in this fight.")


class Choice(forms.Form):
    """One thing that a player could do now, with the fields that it needs."""

    action: ClassVar[str]
    label: str
    hint = ""
    gist = ""  # its likely result in a word or two, beside its label
    done = ""  # the success message, for a choice that makes no post
    menu = ""  # the name of the menu that holds it, if any
    group = ""  # its subheading in that menu
    preselect = True  # if not, it is never picked for the player, even when it comes first
    is_an_answer = False  # it answers a request from another player, so it is listed first
    goes_stale = True  # if False, it is accepted even after later log entries
    why_not: str | None = None  # if set, the choice is shown but cannot be picked
    readers_label = ""  # who can read its text, if that is not the forum's {readers} at once
    preview_stamp, unfolds_preview = "If you post this", False
    bound_field_class = ChoiceBoundField
    errors_shown_elsewhere = True  # in place of the preview, which is refreshed while typing

    def __init__(self, seat: Seat | None, data: QueryDict, variant: str = "") -> None:
        self.seat = seat
        self.key = "_".join(str(part) for part in (self.action, seat and seat.pk, variant) if part)
        super().__init__(data, prefix=self.key, use_required_attribute=False)
        sent = any(name.startswith(f"{self.key}-") for name in data)
        self.is_untouched = not sent and self.key not in data.getlist("offered")
        self.prepare()
        for field in self.fields.values():
            picked = isinstance(field, forms.ChoiceField | forms.BooleanField)
            field.widget.attrs |= {"class": "pick"} if picked else TYPED
        if self.is_untouched:
            # Bound to its defaults, so that it can be previewed before anything is typed.
            self.data = {each.html_name: each.field.prepare_value(each.initial) for each in self}

    def prepare(self) -> None:
        """Set the label, the fields and their initial values."""

    def offer(self, name: str, options: Mapping[str, str], default: str | None = None) -> None:
        """Sets a field's options, and hides the field if there is only one."""
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = list(options.items())
        field.initial = default or next(iter(options), None)
        if len(options) == 1:
            field.widget, field.disabled = forms.HiddenInput(), True

    def preview(self) -> Slip | None:
        """Exactly what `play` would write under the post. Called only on a valid form."""
        return None

    def play(self, submission: Submission) -> Post | str:
        """Returns the new post, or the URL to redirect to."""
        raise NotImplementedError

    @property
    def button(self) -> str:
        return self.label


class FightChoice(Choice):
    """A choice that needs the fight as well as the seat."""

    seat: Seat

    def __init__(self, fight: Fight, seat: Seat, data: QueryDict) -> None:
        self.fight = fight
        super().__init__(seat, data)
