import pytest

from accounts.models import User
from board.images import post_images
from board.models import Fight, Post, Ruling, Thread
from board.moderation import overturning
from gank.campaigns import joining
from gank.campaigns import services as campaigns
from gank.models import Campaign
from jimothy.models import Nation
from jimothy.regions import services as regions
from tests.board.steps import make_post, notifications, say, sign_up, start_thread
from tests.factories import PASSWORD, NationFactory, declare, fresh, make_character, picture, player
from tests.moves import make_move
from tests.surfer import Surfer

MARK = "zorb"


@pytest.fixture
def thread(tusk):
    start_thread(tusk, "Hello")
    return Thread.objects.get()


@pytest.fixture
def spammer(governor):
    """Past a new account's limits, so that all that it writes is published."""
    spammer = sign_up(MARK, email="zorb@example.com")
    User.objects.filter(username=MARK).update(status=User.Status.MEMBER)
    spammer.user.refresh_from_db()
    return spammer


def remove(moderator, spammer):
    page = moderator.get(spammer.user).submit("as a spammer").submit("Confirm")
    assert not page.error, page.error
    return page


def undo(page):
    page = page.submit("Undo the removal").submit("Confirm")
    assert not page.error, page.error


def numbers(page):
    return [each.get("id") for each in page.select("#posts article")]


def test_25_posts_go_in_three_page_loads_and_leave_no_stub(spammer, thread, officer, tusk, visitor):
    for number in range(25):
        make_post(spammer, thread, f"{MARK} {number}")
    tusk.get(thread, {"page": 2})
    page = officer.get(thread, {"page": 2})
    done = page.follow("More").submit(f"Remove {MARK} as a spammer").submit("Confirm")
    assert "Removed as spam" in done
    page = visitor.get(thread, {"page": 2})
    assert (numbers(page), page.select(".pages")) == (["post-1"], [])
    assert "1 post · Last post by tusk" in visitor.get("/forums/talk/")
    make_post(officer, thread, "All clear.")
    assert numbers(visitor.get(thread)) == ["post-1", "post-2"]
    assert "1 new" in tusk.get("/forums/talk/")
    undo(done)
    texts = [
        text for n in (1, 2) for text in visitor.get(thread, {"page": n}).texts(".post .prose")
    ]
    assert sorted(texts) == sorted(["Hello.", "All clear.", *(f"{MARK} {n}" for n in range(25))])


def test_a_page_that_was_all_spam_is_skipped(spammer, thread, officer, tusk, visitor):
    for number in range(40):
        make_post(spammer, thread, f"{MARK} {number}")
    kept = make_post(tusk, thread, "Stop it.")
    remove(officer, spammer)
    assert numbers(visitor.get(thread, {"page": 2})) == ["post-42"] == numbers(visitor.get(kept))


def test_all_of_it_goes_and_all_of_it_comes_back(
    spammer, thread, officer, tusk, tusk_reach, grenadia
):
    user = spammer.user
    art = post_images.add(player=user, picture=picture(), alt=MARK)
    spam = make_post(spammer, thread, f"{MARK} @tusk {art.tag}")
    tusk.get(thread, {"quote": spam.number}).submit("Post")
    tusk.get(f"/posts/{spam.pk}/report/").submit("Report it", text="Spam.")
    start_thread(spammer, f"{MARK} pills")
    nation = NationFactory(name=f"{MARK} land", owner=user)
    character = make_character(spammer, f"{MARK} cat")
    war = declare(nation, tusk_reach, text=MARK)
    spammer.get(character).submit("Practise")
    campaign = campaigns.start(player=user, name=f"{MARK} table", members_only=False)
    Campaign.objects.update(call=MARK)
    joining.invite(player=user, campaign=campaign, invited=tusk.user)
    urls = [
        *(
            "/",
            "/inbox/",
            "/players/",
            "/rulings/",
            "/forums/talk/",
            "/search/?q=pills",
        ),
        *("/jimothy/", "/gank/", "/gank/campaigns/", "/jimothy/opponents/", "/forums/jimothy/"),
        *(it.get_absolute_url() for it in (user, nation, character, war, campaign, tusk_reach)),
        *(tusk.user.get_absolute_url(), "/jimothy/regions/jimothy/"),
    ]

    def shown():
        pages = (tusk.get(url) for url in urls)
        return [page.url for page in pages if page.status == 200 and MARK in page.text.lower()]

    before, rulings = shown(), Post.objects.filter(kind=Post.Kind.RULING)
    assert set(urls) - set(before) == {"/rulings/", "/jimothy/opponents/"}
    done = remove(officer, spammer)
    assert (shown(), rulings.count(), tusk.client.get(art.url).status_code) == ([], 0, 404)
    assert tusk.get(thread).texts(".prose")[1:] == [
        f"Quoting {MARK}A moderator has hidden this text."
    ]
    assert not officer.get("/admin/").select("#queue li")
    assert "Sign in" in spammer.get("/").texts(".you a")
    undo(done)
    assert (shown(), rulings.count(), tusk.client.get(art.url).status_code) == (before, 0, 200)
    assert "Accept the war" in tusk.get(war).moves
    assert f"{MARK} @tusk" in tusk.get(thread).texts(".prose")[-1]


def test_its_name_and_address_are_barred_and_its_nations_name_is_freed(spammer, officer, tusk):
    NationFactory(name="Tusk Reach", owner=spammer.user)
    done = remove(officer, spammer)
    again = {"username": MARK, "email": "Zorb+2@example.com", "password1": PASSWORD}
    error = Surfer().get("/accounts/signup/").submit("Sign Up", **again).error
    assert ("already exists" in error, "or removed" in error) == (True, True)
    assert not tusk.get("/jimothy/found/").submit("Add the nation", name="Tusk Reach").error
    assert "Another nation is now called" in done.submit("Undo the removal").error
    tusk.get("/jimothy/nations/tusk_reach/remove/").submit("Remove it")
    undo(done.with_new_token())
    assert Nation.objects.get().owner == spammer.user
    assert not sign_up("other", email="zorb+2@example.com").get("/").error


def test_a_real_opponent_wins_and_keeps_the_thread(spammer, officer, tusk, tusk_reach, visitor):
    war = declare(NationFactory(name="Pillland", owner=spammer.user), tusk_reach)
    make_move(tusk, war, "Accept the war", "Gladly.")
    make_move(spammer, war, "Attack", "Buy pills.")
    done = remove(officer, spammer)
    page = visitor.get(war)
    assert (page.texts(".prose"), "hidden this text" in page) == (["Gladly."], False)
    assert fresh(tusk_reach).level == 2
    undo(done)
    assert visitor.get(war).texts(".prose") == ["Gladly.", "Buy pills."]
    assert (fresh(tusk_reach).level, fresh(war).status) == (1, Fight.Status.RUNNING)


def test_held_posts_go_and_come_back(governor, thread, officer):
    newt = sign_up("newt")
    say(newt, thread, " ".join(f"https://pills.example/{n}" for n in range(5)))
    done = officer.get("/admin/").follow("newt:").submit("as a spammer").submit("Confirm")
    assert (officer.get("/admin/").texts("#queue li"), notifications(officer)) == ([], [])
    undo(done)
    assert len(officer.get("/admin/").texts("#queue li")) == 1
    assert fresh(newt.user).is_limited


def test_only_the_governor_removes_a_member_of_long_standing(wait, tusk, officer, governor):
    wait(days=31)
    assert "for the governor" in officer.get(tusk.user).submit("as a spammer").error
    remove(governor, tusk)
    assert (
        "only a ruling of their own"
        in officer.get(f"/admin/accounts/user/{tusk.user.pk}/change/")
        .submit("Undo the removal")
        .error
    )
    assert Ruling.objects.get().summary == "An account is removed as spam"


def act_on_all(moderator, model, action, **fields):
    page = moderator.get(f"/admin/{model}/")
    selected = [each.get("value") for each in page.select("[name=_selected_action]")]
    [option] = (it for it in page.select("[name=action] option") if it.text == action)
    page = page.submit("Go", action=option.get("value"), _selected_action=selected)
    return page.submit("Confirm", **fields)


def test_many_spammers_go_at_once(governor, officer):
    for name in ("first", "second"):
        spammer = player(name)
        for number in range(2):
            start_thread(spammer, f"{name} {number}")
    page = act_on_all(officer, "board/post", "Remove its author as a spammer")
    assert (page.error, Ruling.objects.count()) == ("", 2)
    assert not Thread.objects.filter(hidden=False).exists()


def test_threads_and_posts_have_bulk_actions(tusk, officer, visitor):
    for title in ("One", "Two"):
        start_thread(tusk, title)
    assert "required" in act_on_all(officer, "board/thread", "Lock", reason="").error
    act_on_all(officer, "board/thread", "Lock", reason="Enough.")
    assert visitor.get("/forums/talk/").texts(".listing .badge") == ["Locked"] * 2
    page = act_on_all(officer, "board/post", "Hide", reason="Rude.")
    assert "does not apply" in page.error  # to the posts of the rulings
    assert list(tusk.user.posts.values_list("hidden", flat=True)) == [True] * 2


def test_the_winner_is_offered_no_rematch(spammer, officer, tusk, tusk_reach):
    war = declare(tusk_reach, NationFactory(name="Pillland", owner=spammer.user))
    make_move(spammer, war, "Accept the war")
    make_move(tusk, war, "Attack")
    proposed = declare(fresh(tusk_reach), NationFactory(owner=spammer.user))
    remove(officer, spammer)
    assert "Pillland has been removed" in tusk.get(war)
    assert fresh(proposed).status == Fight.Status.CALLED_OFF


@pytest.mark.parametrize("review", ["uphold", "in words only"])
def test_it_can_be_undone_after_any_review(spammer, officer, governor, review):
    url = remove(officer, spammer).url
    ruled = {"moderator": governor.user, "ruling": Ruling.objects.get(), "reason": "So."}
    if review == "uphold":
        overturning.uphold(**ruled)
    else:
        overturning.overturn(**ruled, in_words_only=True)
    undo(governor.get(url))
    assert fresh(spammer.user).is_active


def test_what_was_written_in_private_meanwhile_stays_private(spammer, officer, tusk, visitor):
    campaign = campaigns.start(player=spammer.user, name="Open", members_only=False)
    joining.join_by_link(player=tusk.user, campaign=campaign, token=campaign.token)
    done = remove(officer, spammer)
    make_post(tusk, campaign.talk, "Between us.")
    undo(done)
    assert (visitor.get(campaign.talk).status, tusk.get(campaign.talk).status) == (404, 200)


def test_a_region_that_it_named_goes_too(spammer, officer, visitor):
    nation = NationFactory(owner=spammer.user, region=regions.region_called("Pills"))
    regions.request_embassy(player=spammer.user, nation=nation, message="Buy.")

    def shown():
        return visitor.get(nation.region).status, len(officer.get("/admin/").select("#queue li"))

    done = remove(officer, spammer)
    assert shown() == (404, 0)
    undo(done)
    assert shown() == (200, 1)
