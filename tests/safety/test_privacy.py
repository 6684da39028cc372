"""No route and no message shows a reader a marker word that they may not read."""

import re
from itertools import product
from string import Formatter
from urllib.parse import urldefrag, urljoin

import pytest
from allauth.account.models import EmailAddress
from django.apps import apps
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
from gank.models import (
    Alteration,
    Campaign,
    CatalogueEntry,
    Character,
    Feat,
    Handout,
    Proposal,
    Swag,
)
from tests.factories import player
from tests.safety import secrets
from tests.safety.routes import ROUTES
from tests.safety.secrets import MEMBERS, NARRATORS, SEARCHED, WHISPERED, marked, marks_in
from tests.seeds import LONG
from tests.surfer import Surfer

# The rows with which each placeholder in ROUTES is filled, in turn.
GUESSED = {
    "war": Thread.objects.all(),
    "table_talk": Thread.objects.filter(forum__has_members=True),
    "proposal": Proposal.objects.all(),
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
        ["character", "altered", "tired", "newcomer", "guest", "sent_back", "villain"],
        Character.objects.filter(campaign__isnull=False),
    ),
}
NO_GUESS = {"art", "token", "unsubscribe", "debtor"}  # secrets, and one of Jimothy's
NO_GUESS |= {"rmb_war", "rmb_post", "challenge", "season"}  # no campaign has these
MAY_READ = {
    "visitor": set(),
    "outsider": set(),
    "removed": set(),
    "member": {MEMBERS},
    "officer": {MEMBERS},
    "recipient": {MEMBERS, WHISPERED},
    "narrator": {MEMBERS, WHISPERED, NARRATORS},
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
def secret(people):
    made = secrets.make_campaign(**people)
    people["visitor"] = Surfer()
    return made


def guesses(routes=ROUTES):
    """Each URL of these routes, with valid form data for it."""
    slugs = list(Forum.objects.values_list("slug", flat=True))
    for route in routes:
        blanks = [name for _, name, _, _ in Formatter().parse(route) if name]
        if NO_GUESS & set(blanks):
            continue
        rows = [GUESSED[name].values_list("pk", flat=True) for name in blanks]
        for slug, *pks in product(slugs if "/talk/" in route else ["talk"], *rows):
            url = route.format(**dict(zip(blanks, pks, strict=True)))
            yield url.replace("/talk/", f"/{slug}/"), ROUTES[route][2]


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


def text_of(reply):
    cookies = " ".join(each.value for each in reply.cookies.values())
    headers = dict(reply.headers) | {"Content-Length": ""}  # which can equal a hidden number
    return f"{reply.status_code} {headers} {cookies} {reply.getvalue().decode(errors='ignore')}"


def read_everything(reader):
    pages, due = {}, [*(url for url, _ in guesses()), *queries()]
    while due:
        if (url := due.pop()) not in pages:
            pages[url] = text_of(reader.client.get(url))
            for link in re.findall(r'(?:href|src)="([^"?]*)"', pages[url]):
                link = urldefrag(urljoin(url, link)).url
                due += [link] if link.startswith("/") and not link.startswith(NOT_FOLLOWED) else []
    return pages


def write_everywhere(reader):
    """POSTs to every route, since a refusal can quote a title. Each write is rolled back."""
    take_posts = [
        route for route, (readers, writers, _) in ROUTES.items() if writers or not readers
    ]
    for url, form in guesses(ROUTES if LONG else take_posts):
        if re.search(r"\d", url):
            with transaction.atomic():
                yield f"POST {url}", text_of(reader.post(url, form).response)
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


def assert_the_campaign_is_a_404(texts):
    inside = r"/(threads|posts|forums/campaign|(gank/[a-z]+|pictures|rulings|tournaments)/\d)"
    statuses = {url: texts[url][:3] for url, _ in guesses() if re.match(inside, url)}
    assert len(statuses) > 300
    assert {url: code for url, code in statuses.items() if code not in ("404", "405")} == {}


def warm_the_cache(people):
    for thread in Thread.objects.all():
        people["narrator"].get(thread)


@pytest.mark.parametrize("name", ["visitor", "outsider", "removed", "member"])
def test_no_route_shows_a_word_that_its_reader_may_not_see(secret, people, name):
    reader = people[name]
    warm_the_cache(people)
    texts = read_everything(reader) | dict(sent_to(reader))
    if name in ("outsider", "removed"):
        assert_the_campaign_is_a_404(texts)
        assert [stream_of(reader, each) for each in (secret.scene, secret.fight)] == [None] * 2
    if name == "removed":
        assert "My own words." in texts["/accounts/export/"]
    if reader.user:
        texts |= dict(write_everywhere(reader))
    assert_finds_only(MAY_READ[name], texts)


def test_those_who_may_read_find_the_marks_in_the_same_places(secret, people):
    thread = secret.scene.get_absolute_url()
    places = [thread, f"{thread}updates/?since=0", f"/search/?q={SEARCHED}"]
    places += [reverse("gank:chronicle_file", args=[secret.campaign.pk], query={"whispers": 1})]
    for name in ("narrator", "recipient", "member", "recipient"):
        reader = people[name]
        sent = dict(sent_to(reader))
        found = [marks_in(text_of(reader.client.get(url))) for url in places]
        found += [marks_in(sent[f"stream {secret.scene.pk}"])]
        assert found == [MAY_READ[name]] * len(found)
        assert MEMBERS in marks_in(sent["mail"]) & marks_in(sent["notifications"])


def test_going_public_shows_the_campaign_and_no_secret(secret, people):
    runs = {"player": people["narrator"].user, "campaign": secret.campaign}
    campaigns.set_members_only(**runs, members_only=False)
    warm_the_cache(people)
    reader = people["outsider"]
    assert_finds_only({MEMBERS}, read_everything(reader) | dict(sent_to(reader)))


def test_an_open_stream_ends_with_its_readers_removal(secret, people):
    cursor = stream_of(people["recipient"], secret.scene)._replace(version=secret.scene.version)
    narrator = people["narrator"].user
    membership.remove(player=narrator, campaign=secret.campaign, member=people["recipient"].user)
    posting.reply(player=narrator, thread_id=secret.scene.pk, text=marked("afterwards"))
    assert events_after([cursor])[cursor].body == b""


def admin_pages(officer):
    for model in filter(admin.site.is_registered, apps.get_models()):
        rows = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        listing = officer.client.get(rows)
        yield rows, text_of(listing)
        if listing.status_code != 200:
            continue
        yield f"{rows}?q=", text_of(officer.client.get(rows, {"q": SEARCHED}))
        pks = model._default_manager.values_list("pk", flat=True)
        for pk in pks if len(pks) < 70 else ():
            yield f"{rows}{pk}/", (page := text_of(officer.client.get(f"{rows}{pk}/change/")))
            if LONG or "/do/words/" in page:
                yield (url := f"{rows}{pk}/do/words/"), text_of(officer.client.get(url))


def test_a_moderator_reads_the_campaign_but_a_whisper_only_once_it_is_reported(secret, people):
    officer = people["officer"]
    urls = [*queries(), *(it.get_absolute_url() for it in Thread.objects.all())]
    texts = {url: text_of(officer.client.get(url)) for url in urls} | dict(admin_pages(officer))
    assert any(url.endswith("/do/words/") for url in texts)

    assert_finds_only({MEMBERS}, texts | dict(sent_to(officer)))
    whisper = Post.objects.get(text=marked("in a fight", WHISPERED))
    cases.report(player=people["narrator"].user, post=whisper, text="Rude.")
    assert WHISPERED in officer.get(f"/admin/board/post/{whisper.pk}/change/")
