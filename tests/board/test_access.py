"""A members-only forum takes a change to `closed_forums` and to nothing else."""

from urllib.parse import urldefrag, urljoin

import pytest

from board import access
from board.fights.choice import Submission
from board.live.watcher import Cursor, events_after
from board.models import Forum, Notice, Outgoing, Post, Ruling, Thread
from board.referee import NotAllowed
from board.threads import posting
from jimothy.services import fighting
from tests.factories import declare, fresh, open_encounter, rule

SECRET = "Barnacle"
NOT_PAGES = ("/accounts/", "/static/", "/admin/", "http", "mailto:")


@pytest.fixture
def members(monkeypatch, tusk, grenadia, officer):
    """Every forum is closed to everyone else."""
    members = [tusk.user, grenadia.user, officer.user]
    every_forum = set(Forum.objects.values_list("pk", flat=True))
    monkeypatch.setattr(
        access, "closed_forums", lambda reader: () if reader in members else every_forum
    )
    return members


@pytest.fixture
def secrets(
    members, settings, tusk, grenadia, officer, outsider, tusk_reach, grenadia_nation, brine, sable
):
    """The secret word is in every title, post, stake and reason. Returns a fight that runs."""
    settings.DISCORD_WEBHOOK = "http://127.0.0.1:9/"
    talk = Forum.objects.get(slug="talk")
    thread = posting.start_thread(player=tusk.user, forum=talk, title=SECRET, text=SECRET).thread
    outsider.user.markers.create(thread=thread, following=True)
    grenadia.get(thread).submit("Post", text=f"{SECRET}, @outsider and @tusk")
    war = declare(tusk_reach, grenadia_nation, stakes=SECRET, text=SECRET)
    Thread.objects.filter(pk=war.pk).update(title=SECRET)
    grenadia.play(war, "Accept the war and its stakes")
    tusk.play(war, "Attack", SECRET, defense_forces="30000")
    won = open_encounter(brine, sable, lasting=True, title=SECRET)
    grenadia.play(won, "Accept the invitation")
    tusk.play(won, "Attack", SECRET)
    grenadia.play(won, "Yield")
    running = open_encounter(
        fresh(brine), fresh(sable), lasting=True, open_to_all=True, title=SECRET
    )
    grenadia.play(running, "Accept the invitation")
    tusk.play(running, "Begin the encounter")
    rule(officer, running, "Extend the clock", reason=SECRET)
    return running


def guessed():
    ends = ("", "chart/", "steps/", "record.json", "feed.atom", "updates/")
    return [
        *(f"/threads/{each.pk}/{end}" for each in Thread.objects.all() for end in ends),
        *(
            f"/posts/{p.pk}/{end}"
            for p in Post.objects.all()
            for end in ("", "report/", "dispute/")
        ),
        *(
            f"/forums/{f.slug}/{end}"
            for f in Forum.objects.all()
            for end in ("", "feed.atom", "new/")
        ),
        *(f"/rulings/{each.pk}/appeal/" for each in Ruling.objects.all()),
    ]


def pages_with_the_secret(reader, tusk, brine):
    to_visit = ["/", "/inbox/", tusk.user.get_absolute_url(), f"{brine.get_absolute_url()}embed/"]
    to_visit += guessed()
    found = ["/search/"] if reader.get(f"/search/?q={SECRET}").select("#results a") else []
    for url in to_visit:
        response = reader.client.get(url)
        found += [url] if SECRET.encode() in response.content else []
        if response.status_code == 200 and response["Content-Type"].startswith("text/html"):
            links = (
                urldefrag(urljoin(url, a.get("href"))).url
                for a in reader.get(url).select("a[href]")
            )
            to_visit += {to for to in links if "?" not in to and not to.startswith(NOT_PAGES)} - {
                *to_visit
            }
    return found


def test_no_page_shows_what_its_reader_may_not_read(secrets, tusk, brine, outsider, visitor):
    for_a_member = set(pages_with_the_secret(tusk, tusk, brine))
    sheets = {
        brine.get_absolute_url(),
        "/jimothy/nations/tusk_reach/",
        tusk.user.get_absolute_url(),
    }
    assert for_a_member >= {
        "/",
        "/search/",
        "/rulings/",
        "/gank/",
        "/forums/talk/feed.atom",
        *sheets,
    }
    assert pages_with_the_secret(outsider, tusk, brine) == []
    assert pages_with_the_secret(visitor, tusk, brine) == []
    assert {outsider.client.get(url).status_code for url in guessed()} == {404}


def test_notices_and_discord_carry_nothing_to_others(secrets, tusk, outsider):
    assert tusk.user.notices.filter(kind=Notice.Kind.MENTION).exists()
    assert not outsider.user.notices.exists()
    assert not Outgoing.objects.exists()


def test_a_closed_thread_is_polled_and_not_streamed(secrets, tusk, monkeypatch):
    monkeypatch.setattr("board.live.watcher.close_old_connections", lambda: None)
    assert events_after([Cursor(secrets.pk, 0)]) == {}
    assert tusk.get(secrets).select("[data-thread][data-polls]")
    assert "The encounter begins" in tusk.get(f"{secrets.get_absolute_url()}updates/?since=0")


def test_whoever_is_shut_out_is_asked_nothing_and_can_write_nothing(war, members, tusk):
    assert tusk.get("/inbox/").texts(".waiting .button") == ["Attack"]
    members.remove(tusk.user)
    assert tusk.get("/inbox/").texts(".waiting .button") == []
    assert tusk.post(war.get_absolute_url(), {"text": "Let me in."}).status == 404
    with pytest.raises(NotAllowed):
        fighting.surrender(Submission(war.pk, tusk.user, war.belligerents[0].pk, None))
