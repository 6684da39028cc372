"""The admin tool that redacts published text and pictures."""

from typing import Any

from django import forms
from django.db.models import Model
from django.utils.html import format_html
from django.utils.text import Truncator

from accounts.models import User
from board.forms.fields import LineField
from board.models import Post, Removal, Ruling, Thread
from board.moderation.admin.tools import Tool
from board.moderation.redaction import board_fields, copies, redact, sources  # noqa: F401 (registers)
from board.referee import counted
from board.search.query import find_posts

MOST_POINTED_OUT = 5


class RemoveWords(Tool):
    """Subclasses set `model`."""

    label = "Remove words or a picture"
    about = (
        "They go from every copy too: slips, records, notifications, ledgers and rulings. "
        "A fight's numbers stay. Overturning puts them back."
    )
    what = forms.MultipleChoiceField(
        label="Remove", widget=forms.CheckboxSelectMultiple, required=False
    )
    other_words = LineField(
        label="Or these words",
        max_length=300,
        required=False,
        help_text="Just as they are written: a word in a post, say, or a creature's name.",
    )
    new_name = LineField(
        label="New name", max_length=40, required=False, help_text="Empty for “Unnamed 1”."
    )

    @property
    def page(self) -> Model:
        page: Model = self.row
        return page

    def prepare(self) -> None:
        self.offered = {
            f"{it.code}:{row.pk}": (it, row) for it, row in sources.published_on(self.page)
        }
        field: Any = self.fields["what"]
        field.choices = {
            key: f"{source.label.capitalize()}: {Truncator(source.show(row)).chars(200)}"
            for key, (source, row) in self.offered.items()
        }
        if not any(isinstance(source, sources.Name) for source, _ in self.offered.values()):
            del self.fields["new_name"]

    def facts(self) -> dict[str, object]:
        """Include the current text, so that text edited after the preview is not removed unseen."""
        return {
            f"{it.label.capitalize()}\0{it.code}:{row.pk}": Truncator(it.show(row)).chars(200)
            for it, row in sources.published_on(self.page)
        }

    def run(self, **data: Any) -> object:
        chosen = [self.offered[key] for key in data.pop("what")]
        self.last = Removal.objects.order_by("pk").values_list("pk", flat=True).last() or 0
        redact.remove(moderator=self.moderator, page=self.page, chosen=chosen, **data)
        return None

    def remarks(self) -> list[str]:
        """List other places that contain the same words, for the moderator to review."""
        remarks = []
        for removal in Removal.objects.filter(pk__gt=self.last).exclude(stand_in=""):
            for name in copies.longer_names(removal.was, removal.threads):
                remarks.append(f"The name “{name}” has these words in it, and stays.")
            for post in find_posts(removal.was, self.moderator, skip=0, count=MOST_POINTED_OUT):
                # The search also matches thread titles.
                if removal.was.casefold() in post.text.casefold():
                    link = '<a href="{}">{}</a> still has these words.'
                    remarks.append(format_html(link, post.get_absolute_url(), post))
            if not removal.source:
                posts = Post.objects.filter(thread__in=removal.threads)
                count = counted(posts.filter(text__contains=removal.stand_in).count(), "post")
                remarks.append(f"“{removal.was}” becomes “{removal.stand_in}”, in {count}.")
        return remarks


class FromThread(RemoveWords):
    model, slug = Thread, "words"


class FromPost(RemoveWords):
    model, slug = Post, "words"


class FromPlayer(RemoveWords):
    model, slug = User, "words"


class FromRuling(RemoveWords):
    model, slug = Ruling, "words"
