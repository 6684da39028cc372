"""Removing text from its source and from every copy, and restoring it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from typing import Any

from django.apps import apps
from django.db.models import F, Max, Model

from accounts.models import User
from board.models import Notification, Post, Removal, Ruling, Thread
from board.moderation import rulings
from board.moderation.record_changes import created, recorded
from board.moderation.redaction import copies, sources
from board.moderation.redaction.sources import Name, Source
from board.moderation.snapshots import Change, Overturn, Snapshot
from board.referee import Refusal, listed
from board.threads import posting

Chosen = tuple[Source, Any]


def remove(
    *,
    moderator: User,
    page: Model,
    chosen: Iterable[Chosen] = (),
    other_words: str = "",
    new_name: str = "",
    reason: str,
) -> None:
    """Remove the `chosen` fields, and `other_words` wherever the page shows them."""
    chosen, place = list(chosen), sources.place_of(page)
    if not (chosen or other_words):
        raise Refusal("Tick what is to go, or type the words.")
    if new_name and sum(isinstance(source, Name) for source, _ in chosen) != 1:
        raise Refusal("To give a new name, tick the one name that it replaces.")
    homes = [page, *(source.home_of(row) for source, row in chosen)]
    with recorded(), _redrawing(homes):
        removals = [_remove_from(source, row, new_name) for source, row in chosen]
        if other_words:
            removals.append(_remove_other(page, other_words))
        for each in removals:
            if each.stand_in and copies.Swap(each.was, "").in_text(reason) != reason:
                raise Refusal("Your reason repeats the words, and everyone can read it.")
            created(each)
        parties = set().union(*(sources.place_of(home).concerns(home) for home in homes))
        page = type(page)._default_manager.get(pk=page.pk)
        thread = place.thread(page)
        for home in homes:
            rulings.check_may_rule(moderator, [], against=sources.place_of(home).owner(home))
        rulings.issue(
            moderator=moderator,
            summary=_summary(page, chosen, other_words),
            reason=reason,
            about=homes[-1],
            aspect=f"words-{sha256(removals[0].was.encode()).hexdigest()[:12]}",
            thread=thread and posting.lock(thread.pk),
            parties=parties,
        )


def remove_fields(moderator: User, row: Model, fields: Iterable[str], reason: str) -> None:
    row = type(row)._default_manager.get(pk=row.pk)
    chosen = [(it, of) for it, of in sources.published_on(row) if of == row and it.field in fields]
    if not chosen:
        raise Refusal(f"{row} has none to remove.")
    remove(moderator=moderator, page=row, chosen=chosen, reason=reason)


def _summary(page: Model, chosen: list[Chosen], other_words: str) -> str:
    labels = [*dict.fromkeys(source.label for source, _ in chosen)]
    what = listed([*labels, "some words"] if other_words else labels)
    where = f"the {page._meta.verbose_name}" if isinstance(page, Thread | Post | Ruling) else page
    return f"Removed from {where}: {what}"


def _threads_of(homes: Iterable[Model]) -> list[int]:
    found = (Thread.objects.filter(sources.place_of(home).threads(home)) for home in homes)
    return sorted({pk for threads in found for pk in threads.values_list("pk", flat=True)})


@contextmanager
def _redrawing(homes: Iterable[Model], more: Iterable[int] = ()) -> Iterator[None]:
    """Lock the threads, before any sheet is locked, and invalidate their cached and open pages."""
    threads = Thread.objects.filter(pk__in={*_threads_of(homes), *more})
    list(threads.select_for_update(no_key=True).order_by("pk").values("pk"))
    threads.update(version=F("version") + 1, cache_version=F("cache_version") + 1)
    yield


def _new_removal(home: Model, was: str, stand_in: str, **more: Any) -> Removal:
    number = (Removal.objects.aggregate(last=Max("number"))["last"] or 0) + 1
    return Removal(
        number=number,
        was=was,
        stand_in=stand_in.format(number),
        home=home._meta.label_lower,
        home_id=home.pk,
        threads=_threads_of([home]),
        player=sources.place_of(home).owner(home),
        **more,
    )


def _remove_from(source: Source, row: Any, new_name: str) -> Removal:
    row = source.rows().select_for_update(no_key=True).get(pk=row.pk)
    was, is_name = source.read(row), isinstance(source, Name)
    removal = _new_removal(
        source.home_of(row), was, source.stand_in, source=source.code, row_id=row.pk
    )
    removal.left = (is_name and new_name) or removal.stand_in
    removal.name_key = Removal.key_of(was) if is_name else ""
    changed = []
    if removal.stand_in:
        changed = copies.swap(was, removal.stand_in, removal.threads, sparing=True)
    removal.save()
    if isinstance(source, Name) and new_name:
        source.check(row, new_name)
    _write(source, row, removal.left)
    copies.follow_up(changed)
    return removal


def _remove_other(page: Model, words: str) -> Removal:
    removal = _new_removal(page, words, sources.REMOVED)
    changed = copies.swap(words, removal.stand_in, removal.threads, sparing=True, near=page)
    if not changed:
        raise Refusal(
            "Those words were not found here. Type whole words, in their own letter case."
        )
    removal.save()
    copies.follow_up(changed)
    return removal


def _write(source: Source, row: Any, text: str) -> None:
    """Write the text. If that changes the row's URL, update the notifications that link to it."""
    address = row.get_absolute_url() if isinstance(source, Name) else ""
    source.write(row, text)
    if address and address != row.get_absolute_url():
        Notification.objects.filter(path=address).update(path=row.get_absolute_url())


class RemovalSnapshot(Snapshot[Removal]):
    code, model, under, only = "removal", Removal, {Removal: "pk"}, {"in_force": True}
    fields = ("number",)

    def describe(self, row: Removal) -> Mapping[str, object]:
        source = sources.every().get(row.source)
        shown = "a picture" if isinstance(source, sources.Image) else f"“{row.was[:80]}”"
        return {f"{row}, of {shown}": "in force"}

    def remove(self, row: Removal, overturn: Overturn) -> None:
        later = Removal.objects.filter(source=row.source, row_id=row.row_id, pk__gt=row.pk)
        if row.source and later.filter(in_force=True).exists():
            raise Refusal("What took their place has been removed too. Overturn that first.")
        _switch(row, overturn, in_force=False)

    def recreate(self, change: Change, overturn: Overturn) -> None:
        _switch(Removal.objects.get(pk=change.pk), overturn, in_force=True)


def _switch(removal: Removal, overturn: Overturn, *, in_force: bool) -> None:
    if not removal.was:
        raise Refusal("Their writer has left the site, and the words went with them.")
    homes = list(apps.get_model(removal.home)._default_manager.filter(pk=removal.home_id))
    source = sources.every().get(removal.source)
    order = 1 if in_force else -1
    old, new = (removal.was, removal.left)[::order]
    Removal.objects.filter(pk=removal.pk).update(in_force=False)
    with _redrawing(homes, removal.threads):
        rows = (
            source.rows().select_for_update(no_key=True).filter(pk=removal.row_id) if source else ()
        )
        row = next(iter(rows), None)
        is_untouched = bool(source and row and source.read(row) == old)
        changed = []
        if removal.stand_in:
            threads = {*_threads_of(homes), *removal.threads}
            before, after = (removal.was, removal.stand_in)[::order]
            near = homes[0] if homes and in_force and not source else None
            changed = copies.swap(before, after, threads, sparing=in_force, near=near)
        if source and is_untouched:
            if isinstance(source, Name) and not in_force:
                source.check(row, new)
            _write(source, row, new)
        elif source:
            overturn.notes.append(f"Its {source.label} has changed since, and stays as it now is.")
        copies.follow_up(changed)
    Removal.objects.filter(pk=removal.pk).update(in_force=in_force, was=removal.was)
