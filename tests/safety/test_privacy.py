"""Nobody meets a marked word that they may not read, by any route or in anything sent to them."""

import re
from itertools import product
from string import Formatter
from urllib.parse import urldefrag, urljoin

import pytest
from allauth.account.models import EmailAddress
from django.contrib import admin
from django.db import transaction
from django.urls import reverse

from accounts.models import User
from board.live.watcher import Cursor, admitted, events_after
from board.models import Forum, Outgoing, Picture, Post, Ruling, Thread, Tournament
from board.moderation import cases
from board.threads import posting
from gank.campaigns import membership
from gank.campaigns import services as campaigns
from gank.models import Alteration, Campaign, CatalogueEntry, Character, Feat, Handout, Swag
from tests.factories import player
from tests.safety import secrets
from tests.safety.routes import ROUTES
from tests.safety.secrets import NARRATORS, SEARCHED, TABLE, WHISPERED, marked, marks_in
from tests.surfer import Surfer

# The route table holds every route. Each of its blanks is tried with every row of its kind.
GUESSED = {
    "war": Thread.objects.all(),
    "post": Post.objects.all(),
    "ruling": Ruling.objects.all(),
    "picture": Picture.objects.all(),
    "swag": Swag.objects.all(),
    "own_item": CatalogueEntry.objects.filter(campaign__isnull=False),
    "tournament": Tournament.objects.all(),
    "handout": Handout.objects.all(),
    "alteration": Alteration.objects.all(),
    **dict.fromkeys(["owner", "player"], User.objects.all()),
    **dict.fromkeys(["campaign", "calling"], Campaign.objects.all()),
    **dict.fromkeys(["feat", "asked_feat"], Feat.objects.all()),
    **dict.fromkeys(
        ["character", "altered", "tired", "newcomer", "sent_back", "villain"],
        Character.objects.filter(campaign__isnull=False),
    ),
}
NO_GUESS = {"art", "token", "unsubscribe", "debtor"}  # secrets, and one of Jimothy's
NO_GUESS |= {"rmb_war", "rmb_post", "challenge", "season"}  # no campaign has these
MAY_READ = {
    "visitor": set(),
    "outsider": set(),
    "removed": set(),
    "member": {TABLE},
    "officer": {TABLE},
    "recipient": {TABLE, WHISPERED},
    "narrator": {TABLE, WHISPERED, NARRATORS},
}
NOT_FOLLOWED = ("/accounts/", "/static/", "/admin/", "/faces/", "/jimothy/", "/rules/")


@pytest.fixture
def people(settings, officer, outsider, monkeypatch):
    settings.DISCORD_WEBHOOK, settings.SENDS_MAIL = "http://127.0.0.1:9/", True
    monkeypatch.setattr("board.live.watcher.close_old_connections", lambda: None)
    people = {name: player(name) for name in ("narrator", "recipient", "member", "removed")}
    people |= {"outsider": outsider, "officer": officer}
    for name, each in people.items():
        each.user.discord_id = "123456789012345678"
        each.user.save()
        EmailAddress.objects.create(user=each.user, email=f"{name}@example.com", verified=True)
    return people


@pytest.fixture
def table(people):
    planted = secrets.plant(**people)
    people["visitor"] = Surfer()
    return planted


def guesses():
    """Each address, with the form that would change something there."""
    for route, (_, _, form) in ROUTES.items():
        blanks = [name for _, name, _, _ in Formatter().parse(route) if name]
        if NO_GUESS & set(blanks):
            continue
        rows = [GUESSED[name].values_list("pk", flat=True) for name in blanks]
        slugs = Forum.objects.values_list("slug", flat=True)
        for slug, *pks in product(slugs if "/talk/" in route else ["talk"], *rows):
            url = route.format(**dict(zip(blanks, pks, strict=True)))
            yield url.replace("/talk/", f"/{slug}/"), form


def queries():
    yield from ("/accounts/export/", f"/search/?q={SEARCHED}", "/search/?author=narrator")
    for thread in Thread.objects.all():
        yield f"/threads/{thread.pk}/updates/?since=0"
        yield f"/search/?q={SEARCHED}&thread={thread.pk}"
    for post in Post.objects.exclude(text=""):
        yield f"/threads/{post.thread_id}/?quote={post.number}"
    for row in (*Character.objects.all(), *Thread.objects.all(), *Campaign.objects.all()):
        yield f"/oembed?url=http://127.0.0.1:8000{row.get_absolute_url()}"
    for character in Character.objects.all():
        yield f"/gank/encounters/new/?against={character.pk}&character={character.pk}"


def said_by(reply):
    cookies = " ".join(each.value for each in reply.cookies.values())
    return f"{reply.headers} {cookies} {reply.getvalue().decode(errors='ignore')}"


def read_everything(reader):
    pages, due = {}, [*(url for url, _ in guesses()), *queries()]
    while due:
        if (url := due.pop()) not in pages:
            pages[url] = said_by(reader.client.get(url))
            for link in re.findall(r'(?:href|src)="([^"?]*)"', pages[url]):
                link = urldefrag(urljoin(url, link)).url
                due += [link] if link.startswith("/") and not link.startswith(NOT_FOLLOWED) else []
    return pages


def write_everywhere(reader):
    """A refusal can quote a title. Nothing that these change is kept."""
    for url, form in guesses():
        if re.search(r"\d", url):
            with transaction.atomic():
                yield f"POST {url}", said_by(reader.post(url, form).response)
                transaction.set_rollback(True)


def stream_of(reader, thread):
    session = reader.client.cookies.get("sessionid")
    return admitted(Cursor(thread.pk, 0, session.value if session else ""))


def sent_to(reader):
    for thread in Thread.objects.all():
        if cursor := stream_of(reader, thread):
            yield f"stream {thread.pk}", events_after([cursor])[cursor].body.decode()
    if reader.user:
        yield "notifications", str(list(reader.user.notifications.values()))
        yield "mail", str(list(Outgoing.objects.filter(notification__player=reader.user).values()))
    yield "Discord", str(list(Outgoing.objects.filter(channel="discord").values()))


def assert_finds_only(allowed, texts):
    found = {where: marks_in(text) for where, text in texts.items()}
    assert {where: marks for where, marks in found.items() if marks - allowed} == {}
    assert set().union(*found.values()) == allowed


def warm_the_cache(people):
    for thread in Thread.objects.all():
        people["narrator"].get(thread)


@pytest.mark.parametrize("name", ["visitor", "outsider", "removed", "member"])
def test_no_route_shows_a_word_that_its_reader_may_not_see(table, people, name):
    reader = people[name]
    warm_the_cache(people)
    texts = read_everything(reader) | dict(sent_to(reader))
    if reader.user:
        texts |= dict(write_everywhere(reader))
    assert_finds_only(MAY_READ[name], texts)


def test_those_who_may_read_find_the_marks_in_the_same_places(table, people):
    thread = table.scene.get_absolute_url()
    places = [thread, f"{thread}updates/?since=0", f"/search/?q={SEARCHED}"]
    places += [reverse("gank:chronicle_file", args=[table.campaign.pk], query={"whispers": 1})]
    for name in ("narrator", "recipient", "member", "recipient"):
        reader = people[name]
        sent = dict(sent_to(reader))
        found = [marks_in(said_by(reader.client.get(url))) for url in places]
        found += [marks_in(sent[f"stream {table.scene.pk}"])]
        assert found == [MAY_READ[name]] * len(found)
        assert TABLE in marks_in(sent["mail"]) & marks_in(sent["notifications"])


def test_going_public_shows_the_table_and_no_secret(table, people):
    runs = {"player": people["narrator"].user, "campaign": table.campaign}
    campaigns.set_members_only(**runs, members_only=False)
    warm_the_cache(people)
    reader = people["outsider"]
    assert_finds_only({TABLE}, read_everything(reader) | dict(sent_to(reader)))


def test_to_an_outsider_it_is_all_a_404(table, people):
    of_the_table = [
        url
        for url, _ in guesses()
        if re.match(
            r"/(threads|posts|forums/campaign|(gank/[a-z]+|pictures|rulings|tournaments)/\d)",
            url,
        )
    ]
    assert len(of_the_table) > 300
    for name in ("outsider", "removed"):
        answers = {url: people[name].client.get(url).status_code for url in of_the_table}
        assert {url: code for url, code in answers.items() if code not in (404, 405)} == {}
        assert [stream_of(people[name], each) for each in (table.scene, table.fight)] == [None] * 2


def test_an_open_stream_ends_with_its_readers_removal(table, people):
    cursor = stream_of(people["recipient"], table.scene)._replace(version=table.scene.version)
    narrator = people["narrator"].user
    membership.remove(player=narrator, campaign=table.campaign, member=people["recipient"].user)
    posting.reply(player=narrator, thread_id=table.scene.pk, text=marked("afterwards"))
    assert events_after([cursor])[cursor].body == b""


def test_a_removed_members_export_keeps_their_own_prose(table, people):
    assert "My own words." in people["removed"].get("/accounts/export/").html


def admin_pages(officer):
    for model in admin.site._registry:
        rows = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        yield rows
        yield f"{rows}?q={SEARCHED}"
        if officer.client.get(rows).status_code == 200 and model._default_manager.count() < 70:
            for pk in model._default_manager.values_list("pk", flat=True):
                yield from (f"{rows}{pk}/change/", f"{rows}{pk}/do/words/")


def test_a_moderator_reads_the_table_and_a_whisper_only_once_it_is_reported(table, people):
    officer = people["officer"]
    urls = [*admin_pages(officer), *queries(), *(it.get_absolute_url() for it in GUESSED["war"])]
    texts = {url: said_by(officer.client.get(url)) for url in urls}
    assert_finds_only({TABLE}, texts | dict(sent_to(officer)))
    whisper = Post.objects.get(text=marked("in a fight", WHISPERED))
    cases.report(player=people["narrator"].user, post=whisper, text="Rude.")
    assert WHISPERED in officer.get(f"/admin/board/post/{whisper.pk}/change/")
