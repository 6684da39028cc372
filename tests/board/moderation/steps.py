"""Ways to use a moderator's tool that take fewer requests than `tests.factories.rule`."""

from contextlib import contextmanager

from django.db import transaction
from django.http import QueryDict

from board.models import Fight
from board.moderation.admin.tools import tools_for
from tests.factories import fresh
from tests.gank.steps import press
from tests.moves import form_data, labelled

REASON = {"reason": "For good cause."}


def _find_tool(moderator, row, label):
    row = fresh(row.thread if isinstance(row, Fight) else row)
    return row, labelled(tools_for(type(row), row, moderator.user), label)


def preview(moderator, row, label, /, **fields):
    """Open the tool's form and press Preview."""
    row, tool = _find_tool(moderator, row, label)
    url = f"/admin/{row._meta.app_label}/{row._meta.model_name}/{row.pk}/do/{tool.slug}/"
    return moderator.get(url).submit("Preview", **REASON | fields)


def use_tool(moderator, row, label, /, **fields):
    """Preview and confirm a ruling, without loading the page that follows."""
    page = preview(moderator, row, label, **fields)
    assert not page.error, page.error
    press(page, "Confirm")


def make_ruling(moderator, row, label, /, **fields):
    """Make a ruling without any request, to set up a test."""
    row, tool = _find_tool(moderator, row, label)
    data = form_data(tool(row, moderator.user, None), REASON | fields, QueryDict(mutable=True))
    form = tool(row, moderator.user, data)
    assert form.is_valid(), form.errors
    with transaction.atomic():
        form.run(**form.cleaned_data)


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
