"""A ruling on any number of rows, carried out a few at a time so that it holds no lock for long."""

from collections.abc import Callable, Sequence

from django.db import transaction

from board.faults import contained
from board.locks import a_few_at_a_time
from board.models import Ruling
from board.moderation import recording
from board.moderation.parts import Root

AT_ONCE = 5
MARK = "instalments"  # in its reversal, so that its overturn goes the same way

Step = Callable[[Root], Sequence[str]]  # returns notes for the ruling


def carry_out(ruling: Ruling, roots: Sequence[Root], step: Step) -> None:
    a_few_at_a_time(roots, AT_ONCE, lambda some: _instalment(ruling, some, step))


def are_used_by(ruling: Ruling) -> bool:
    return MARK in ruling.reversal


def _instalment(ruling: Ruling, roots: Sequence[Root], step: Step) -> None:
    with recording.recorded(*roots):
        ruling.refresh_from_db(from_queryset=Ruling.objects.select_for_update(no_key=True))
        if ruling.is_overturned:
            return
        recording.published(ruling)
        notes = ruling.notes.splitlines()
        for root in roots:
            with contained(root), transaction.atomic():
                notes += step(root)
        ruling.reversal[MARK], ruling.notes = True, "\n".join(notes)
        ruling.save(update_fields=["reversal", "notes"])
