"""Links stored prose to its pictures, and each stored quotation to its post where that is certain.

A quotation that is hidden stays hidden. One of a post in a hidden thread becomes hidden.
"""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from django.conf import settings
from django.db import migrations
from django.db.models import Q

from accounts.reserved import email_digest
from board import markup
from board.markup import quotations
from board.markup.images import SHOWN
from board.markup.quotations import Quotation
from board.search import terms

PROSE = {
    "board.Post": ("text", "html"),
    "board.Revision": ("text", "html"),
    "gank.Campaign": ("pitch", "pitch_html"),
    "gank.Handout": ("text", "html"),
    "jimothy.Nation": ("lore", "lore_html"),
    "jimothy.Region": ("lore", "lore_html"),
}
HIDDEN = "A moderator has hidden this text."
BLOCKQUOTE = re.compile(rf"<blockquote>(?:<cite>[^<]*</cite>)?(<em>{HIDDEN}</em></blockquote>)?")
ANY_TAG = re.compile(r"\[/?[a-z*]+(?:=[^\[\]\n]*)?]", re.IGNORECASE)
WORD = re.compile(r"\w+|[^\w\s.,;:!?…'’\"“”]")
ENDS_IN_CODE = re.compile(r"\[code](?:(?!\[/code]).)*?(?=\[/quote](?!.*\[/code]))", re.I | re.S)
RUN = 5  # words that are enough to name a post without its speaker
NATIONSTATES_IDS = 10**7  # a pasted tag with a lower number would pass for one of ours
STORE = {
    "sqlite": "INSERT OR REPLACE INTO board_search (rowid, words) VALUES (%s, %s)",
    "postgresql": "INSERT INTO board_search VALUES (%s, %s::tsvector) "
    "ON CONFLICT (rowid) DO UPDATE SET words = excluded.words",
}


class Source(NamedTuple):
    post: Any
    speakers: set[str]
    versions: list[str]  # its own words in each, with a space on both sides of every word


def words_of(text: str) -> list[str]:
    return WORD.findall(ANY_TAG.sub(" ", quotations.own_words(text)).casefold())


def spaced(words: list[str]) -> str:
    return f" {' '.join(words)} "


class Finder:
    def __init__(self, apps: Any) -> None:
        self.posts = apps.get_model("board.Post").objects.exclude(text="", edited_at=None)
        self.voices = {"narrator": "Narrator"} | {
            f"{model.split('.')[1].lower()}:{pk}": name
            for model in ("gank.Character", "jimothy.Nation")
            for pk, name in apps.get_model(model)._base_manager.values_list("pk", "name")
        }
        self.in_thread = lru_cache(4)(lambda pk: self.sources(Q(thread=pk)))
        self.hidden = self.sources(Q(hidden=True))

    def sources(self, which: Q) -> list[Source]:
        posts = self.posts.filter(which).select_related("thread__forum", "author", "seat")
        found = []
        for post in posts.prefetch_related("revisions").order_by("pk"):
            names = post.author and post.author.username, post.seat and post.seat.name
            speakers = filter(None, (*names, self.voices.get(post.voice)))
            texts = (each.text for each in (post, *post.revisions.all()))
            found.append(
                Source(
                    post,
                    {quotations.credited(name).casefold() for name in speakers},
                    [spaced(words_of(text)) for text in texts],
                )
            )
        return found

    def certain(self, quotation: Quotation, quoter: Any) -> Any:
        """The one post that has these words, if there is just one."""
        words, speaker = words_of(quotation.body), quotation.speaker
        wanted = spaced(words)

        def having_them(sources: list[Source]) -> list[Source]:
            return [
                each
                for each in sources
                if any(wanted in version for version in each.versions)
                and may_be_quoted(each.post, quoter)
            ]

        near = having_them(self.in_thread(quoter.thread_id)) if words else []
        found = [each for each in near if speaker.casefold() in each.speakers]
        if not found and len(words) >= RUN:
            found = near
        if not found and speaker and words:
            voices = [key for key, name in self.voices.items() if name == speaker]
            theirs = Q(author__username=speaker) | Q(seat__name=speaker) | Q(voice__in=voices)
            word = max((each for each in words if each.isascii()), key=len, default="")
            found = having_them(
                self.sources(theirs & (Q(text__icontains=word) | ~Q(edited_at=None)))
            )
            found = [each for each in found if len(words) >= RUN or wanted in each.versions]
        found = [each for each in found if wanted in each.versions] or found
        return found[0].post if len(found) == 1 else None

    def hiding(self, quotation: Quotation) -> Any:
        """The hidden post for whose sake it has been hidden, unless that has been erased since."""
        words = words_of(quotation.body)
        runs = [words[at : at + RUN] for at in range(len(words) - RUN + 1)]
        for wanted in map(spaced, (words, *runs)):
            for source in self.hidden:
                if any(wanted in version for version in source.versions):
                    return source.post
        return None


def may_be_quoted(post: Any, quoter: Any) -> bool:
    """Words that a player has carried out of a private post stay as they posted them."""
    if post.pk >= quoter.pk:
        return False
    if post.thread.forum_id == quoter.thread.forum_id:
        return bool(quoter.is_whisper or not post.is_whisper)
    return not (post.is_whisper or post.thread.forum.members_only)


def link_quotations(row: Any, post: Any, finder: Finder) -> bool:
    """Returns whether it now hides more than it did."""
    were_hidden = iter([bool(found[1]) for found in BLOCKQUOTE.finditer(row.html)])
    sources: set[int] = set()
    to_hide: set[int | None] = set()
    newly_hidden: list[Quotation] = []

    def linked(quotation: Quotation, is_drawn: bool = True) -> str:
        source, body = finder.certain(quotation, post), quotation.body
        was_hidden = is_drawn and next(were_hidden, HIDDEN in row.html)
        if was_hidden and not (source and source.hidden):
            source = finder.hiding(quotation)
            body = body if source else f"[i]{HIDDEN}[/i]"
        opening = without_a_number(quotation)
        if source:
            opening = quotations.opening_tag(quotation.speaker, source.pk)
            sources.add(source.pk)
            if source.hidden or (source.thread.hidden and source.thread_id != post.thread_id):
                to_hide.add(source.pk)
                newly_hidden.extend([quotation] if is_drawn and not was_hidden else [])
        inside = quotations.replace(body, lambda it: linked(it, is_drawn and not was_hidden))
        return f"{opening}{inside}{quotation.closing}"

    written = quotations.replace(
        with_code_closed(row.text) if HIDDEN in row.html else row.text, linked
    )
    row.text = quotations.replace(
        written, lambda it: it.with_body(f"[i]{HIDDEN}[/i]") if it.source in to_hide else None
    )
    row.full_text = "" if row.text == written else written
    if hides_more := bool(newly_hidden):
        row.html = markup.render_stored(row.text)
    row.save(update_fields=["text", "html", "full_text"])
    row.quoted_posts.set(sources)
    return hides_more


def with_code_closed(text: str) -> str:
    """A hidden quotation ended at its [/quote] even inside [code], and what followed was shown."""
    for quotation in quotations.find(text):
        if not quotation.closing and (end := ENDS_IN_CODE.search(text, quotation.start)):
            return with_code_closed(f"{text[: end.end()]}[/code]{text[end.end() :]}")
    return text


def without_a_number(quotation: Quotation) -> str:
    if quotation.source is None or quotation.source >= NATIONSTATES_IDS:
        return quotation.opening
    return f"[quote={quotations.credited(quotation.speaker)}]"


def unnumbered(text: str) -> str:
    return quotations.replace(
        text, lambda it: without_a_number(it) + unnumbered(it.body) + it.closing
    )


def link_all_quotations(apps: Any, schema_editor: Any) -> None:
    finder, connection = Finder(apps), schema_editor.connection
    posts = apps.get_model("board.Post").objects.select_related("thread")
    quoting = Q(text__icontains="[quote") | Q(revisions__text__icontains="[quote")
    for _, pk in sorted(set(posts.filter(quoting).values_list("thread", "pk"))):
        post = posts.get(pk=pk)
        for revision in post.revisions.all():
            link_quotations(revision, post, finder)
        if link_quotations(post, post, finder):
            title = post.thread.title * (post.number == 1)
            ids = {"thread_id": post.thread_id, "player_id": post.author_id}
            row = terms.index_row(connection.vendor, title=title, html=post.html, **ids)
            with connection.cursor() as cursor:
                cursor.execute(STORE[connection.vendor], [pk, row])
    for label, (field, _) in list(PROSE.items())[2:]:
        rows = apps.get_model(label)._base_manager
        for pk, text in rows.filter(**{f"{field}__icontains": "[quote"}).values_list("pk", field):
            rows.filter(pk=pk).update(**{field: unnumbered(text)})


def link_pictures(apps: Any, schema_editor: Any) -> None:
    pictures = dict(apps.get_model("board.Illustration").objects.values_list("key", "pk"))
    for label, (_, html) in PROSE.items():
        rows = apps.get_model(label)._base_manager.filter(**{f"{html}__contains": "<img"})
        for row in rows.only(html):
            keys = SHOWN.findall(getattr(row, html))
            row.illustrations.set(pictures[key] for key in keys if key in pictures)


def link_notices(apps: Any, schema_editor: Any) -> None:
    notices = apps.get_model("board.Notice").objects.filter(kind="mention")
    posts = apps.get_model("board.Post").objects
    for pk, path in notices.values_list("pk", "path"):
        if found := re.fullmatch(r"/threads/(\d+)/.*#post-(\d+)", path):
            post = posts.filter(thread=found[1], number=found[2]).values("pk")
            notices.filter(pk=pk).update(post=post)


def mark_appeals(apps: Any, schema_editor: Any) -> None:
    appeals = apps.get_model("board.Case").objects.filter(kind="appeal", is_open=True)
    rulings = apps.get_model("board.Ruling").objects.filter(pk__in=appeals.values("appealed"))
    rulings.update(is_appealed=True)


def bar_emails(apps: Any, schema_editor: Any) -> None:
    running = apps.get_model("board.Punishment").objects.filter(
        is_over=False, kind__in=("mute", "ban", "suspension")
    )
    addresses = apps.get_model("account.EmailAddress").objects
    confirmed = addresses.filter(verified=True) if settings.SENDS_MAIL else addresses
    for address in confirmed.filter(user__in=running.values("player")):
        barred = apps.get_model("accounts.BarredEmail").objects
        barred.get_or_create(player_id=address.user_id, digest=email_digest(address.email))


class Migration(migrations.Migration):
    dependencies = [
        ("account", "0009_emailaddress_unique_primary_email"),
        ("accounts", "0007_reserved_names"),
        ("board", "0020_prose_links"),
        ("broadside", "0002_prompts"),
        ("gank", "0009_prose_links"),
        ("jimothy", "0011_prose_links"),
    ]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (link_all_quotations, link_pictures, link_notices, mark_appeals, bar_emails)
    ]
