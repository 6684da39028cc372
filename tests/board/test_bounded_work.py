"""Work must not grow with a site's history. These tests count rows and queries, not time."""

import re
from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext

from board.charts import sample
from board.fights import lifecycle, log
from board.live.watcher import Cursor, events_after
from board.models import Case, Fight, Notification, Post, Ruling
from board.moderation import batches
from board.moderation.admin.threads import PostAdmin
from board.notifications import notify
from board.threads import page_cache
from board.time import now
from broadside.pages.delete_account import delete_account
from gank.rules import moves
from gank.rules.character import State
from jimothy.models import LevelChange, Nation
from tests.factories import NationFactory, declare, fresh, player, rule
from tests.moves import make_move
from tests.posts import say
from tests.surfer import Surfer


def test_a_long_run_of_forced_passes_is_left_to_the_scheduler(wait, encounter, grenadia):
    asleep = State(name="Unconscious", allows="none", turns=20)
    with log.changing(Fight, encounter.pk) as current:
        for name in ("Sable", "Brine"):
            lifecycle.play(current, moves.EnterState(target=name, state=asleep))
    assert fresh(encounter).entry_count - encounter.entry_count < 25
    assert not encounter.fight_tasks.exists()

    for _ in range(3):
        wait(seconds=1)
    assert encounter.entries.filter(move__type="pass").count() >= 40
    assert grenadia.get("/inbox/").texts(".waiting .button") == ["Take your turn"]


def test_a_chart_samples_a_long_fight():
    assert sample(3) == [1, 2, 3]
    assert (len(sample(2000)), sample(2000)[-1]) == (40, 2000)


def test_a_ledger_is_paged(visitor, tusk_reach):
    LevelChange.objects.bulk_create(
        LevelChange(
            nation=tusk_reach, levels=1, hp=5, modifier=0, level_after=n, reason=f"Win {n}."
        )
        for n in range(2, 32)
    )
    page = visitor.get(tusk_reach)
    assert ("Win 31." in page, "Win 2." in page) == (True, False)
    assert "Win 2." in page.follow("Next")


def test_the_page_cache_holds_one_copy_of_a_page(wait, thread, visitor):
    for _ in range(3):
        visitor.get(thread)
        wait(minutes=1)
    assert len(page_cache._kept) == 1


def test_the_page_cache_is_bounded_in_bytes(thread):
    for number in range(50):
        page_cache.cached_part(fresh(thread), f"part {number}", lambda: "x" * 1_000_000)
    assert 30 <= len(page_cache._kept) <= 33


def test_erasing_a_player_takes_no_query_for_each_post_but_its_index(thread, tusk, visitor):
    Post.objects.bulk_create(
        Post(thread=thread, number=n, version=0, author=tusk.user, text="Ahoy", html="Ahoy")
        for n in range(2, 502)
    )
    with CaptureQueriesContext(connection) as queries:
        delete_account(player=tusk.user, erase_talk=True)
    assert len([each for each in queries if "board_search" not in each["sql"]]) < 250
    assert set(tusk.user.posts.values_list("text", flat=True)) == {""}


def test_a_fight_that_cannot_be_drawn_breaks_only_its_own_page(
    war, thread, tusk, visitor, monkeypatch, caplog
):
    monkeypatch.setattr("board.live.watcher.close_old_connections", lambda: None)
    make_move(tusk, war, "Attack")
    Fight.objects.filter(pk=war.pk).update(state={"armies": "torn"})

    assert visitor.get("/").status == 200
    events = events_after([Cursor(war.pk, 0), Cursor(thread.pk, 0)])
    assert b"<article" in events[Cursor(thread.pk, 0)].body
    assert "Could not deal with" in caplog.text


def test_a_feed_answers_if_modified_since(wait, thread, tusk, visitor):
    url = f"{thread.get_absolute_url()}feed.atom"
    since = {"If-Modified-Since": visitor.client.get(url)["Last-Modified"]}
    assert visitor.client.get(url, headers=since).status_code == 304
    wait(minutes=1)
    tusk.get(thread).submit("Post", text="News.")
    assert visitor.client.get(url, headers=since).status_code == 200


def test_a_png_is_not_packed_again(tusk_reach, visitor):
    card = f"{tusk_reach.get_absolute_url()}card.png"
    assert visitor.client.get(card, headers={"Accept-Encoding": "gzip"}).content[1:4] == b"PNG"


def test_many_clocks_are_extended_and_put_back_a_few_at_a_time(
    wait, war, encounter, officer, governor, monkeypatch, killed_after_each_commit
):
    def hours_left():
        fights = Fight.objects.order_by("pk")
        return [round((each.deadline - now()) / timedelta(hours=1)) for each in fights]

    monkeypatch.setattr(batches, "AT_ONCE", 1)
    before = hours_left()
    longer = [hours + 10 for hours in before]
    preview = officer.get("/admin/").follow("Extend every clock")
    preview = preview.submit("Preview", hours=10, reason="The ferry sank.")
    preview.submit("Confirm")
    assert hours_left() not in (before, longer)  # the rest waits for the first commit
    wait(seconds=6)
    assert hours_left() == longer

    for expected in (before, longer, before):
        rule(governor, Ruling.objects.first(), "Overturn it")
        wait(seconds=6)
        assert hours_left() == expected


def test_a_crowd_of_followers_is_told_a_few_at_a_time(
    wait, war, tusk, officer, outsider, governor, monkeypatch, killed_after_each_commit
):
    monkeypatch.setattr(notify, "AT_ONCE", 2)
    for follower in (officer, outsider, governor):
        follower.get(war).submit("Follow")
    told = Notification.objects.filter(kind=Notification.Kind.REPLY).values_list(
        "player", flat=True
    )
    make_move(tusk, war, "Attack")
    assert told.count() == 2
    wait(seconds=6)
    assert sorted(told) == sorted(each.user.pk for each in (officer, outsider, governor))


def test_an_appeal_is_read_with_no_lock(war, tusk, officer, governor):
    make_move(tusk, war, "Attack")
    rule(officer, war, "Undo")
    tusk.get(Ruling.objects.get()).follow("Appeal").submit("Appeal", text="It was fair.")
    with CaptureQueriesContext(connection) as queries:
        page = governor.get(f"/admin/board/case/{Case.objects.get().pk}/change/")
    assert "HP of Grenadia" in page
    assert not [each for each in queries if re.search("SAVEPOINT|FOR NO KEY", each["sql"])]


def test_the_admin_pages_through_posts_with_no_full_count(thread, tusk, officer, monkeypatch):
    for word in ("Aardvark", "Badger", "Camel", "Dingo", "Eland"):
        say(tusk, thread, f"{word} at the zoo")
    monkeypatch.setattr(PostAdmin, "list_per_page", 2)
    with CaptureQueriesContext(connection) as queries:
        pages = [officer.get("/admin/board/post/").submit("Search", q="zoo")]
    counts = [each["sql"] for each in queries if "COUNT(*)" in each["sql"]]
    assert [" LIMIT 3)" in each for each in counts if "board_post" in each] == [True, True]
    while pages[-1].select("[rel=next]"):
        pages.append(pages[-1].follow("Next page"))
    assert [len(page.select("#result_list tbody tr")) for page in pages] == [2, 2, 1]
    assert pages[2].follow("Previous page").texts("#result_list") == pages[1].texts("#result_list")


def test_a_wars_page_loads_its_nations_afresh_and_together(tusk, tusk_reach):
    enemies = [NationFactory(owner=player(f"enemy{n}").user) for n in range(3)]
    war = declare(tusk_reach, *enemies)
    for nation in enemies:
        make_move(Surfer(nation.owner), war, "Accept the war")
    make_move(tusk, war, "Attack")
    (reader := Surfer(enemies[0].owner)).get(war)
    Nation.objects.filter(pk=enemies[0].pk).update(defense_forces=12345)
    with CaptureQueriesContext(connection) as queries:
        page = reader.get(war)
    typed = {each.value.replace(",", "") for each in page.select("[name$=defense_forces]")}
    assert typed == {"12345"}
    loads = [it for it in queries if "defense_forces" in it["sql"]]
    assert len(loads) == 2  # the reader's nation, and the others for a forecast
