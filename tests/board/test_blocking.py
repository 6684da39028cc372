import pytest

from board.matchmaking import challenges, matchmakers
from board.models import Thread
from gank.campaigns import joining
from gank.campaigns import services as campaigns
from jimothy.models import Nation
from tests.board.steps import make_post, notifications, start_thread
from tests.factories import fresh
from tests.jimothy.steps import try_declaring
from tests.moves import make_move

REFUSED = "tusk takes no challenges or invitations from you"


@pytest.fixture
def block(tusk, grenadia):
    return lambda: tusk.get(grenadia.user).submit("Block grenadia")


def test_their_posts_are_folded_and_tell_nobody_who_blocked_them(block, tusk, grenadia, outsider):
    start_thread(tusk, "Hello").submit("Follow")
    thread = Thread.objects.get()
    block()
    make_post(grenadia, thread, "Boo, @tusk and @outsider.")
    assert (notifications(tusk), len(notifications(outsider))) == ([], 1)
    for url in (thread.get_absolute_url(), f"{thread.get_absolute_url()}updates/?since=1"):
        folded = [
            each.get(url).texts("details.folded .prose") for each in (outsider, tusk, grenadia)
        ]
        assert folded == [[], ["Boo, @tusk and @outsider."], []]
    assert ["Boo" in each.get("/search/?q=boo") for each in (outsider, tusk)] == [True, False]
    assert ["grenadia" in it.get("/mentions.json?q=g").html for it in (outsider, tusk)] == [
        True,
        False,
    ]
    make_post(outsider, thread, "Hello.")
    assert notifications(tusk) == ["There is a new post in “Hello”"]


def test_it_is_undone_from_the_preferences(block, tusk, grenadia):
    block()
    page = tusk.get("/accounts/preferences/").submit("Unblock")
    assert (page.url, page.select("#blocked")) == ("/accounts/preferences/", [])
    start_thread(grenadia, "Hello", "@tusk")
    assert len(notifications(tusk)) == 1
    assert "cannot block yourself" in tusk.post(f"/players/{tusk.user.pk}/block/").error


def test_a_whisper_is_folded_and_its_author_stays_secret(block, tusk, grenadia, outsider):
    campaign = campaigns.start(player=outsider.user, name="The table")
    for each in (tusk, grenadia):
        joining.join_by_link(player=each.user, campaign=campaign, token=campaign.token)
    block()
    make_post(grenadia, campaign.talk, "To tusk.", whisper_to=[tusk.user.pk])
    make_post(grenadia, campaign.talk, "To the narrator.", whisper_to=[])
    assert not [each for each in notifications(tusk) if "whispers" in each]
    page = tusk.get(campaign.talk)
    assert page.texts("details.folded .prose") == ["To tusk."]
    assert page.texts(".post.whisper")[-1] == "Someone whispers."


def test_they_cannot_challenge_or_invite(
    block, tusk, grenadia, tusk_reach, grenadia_nation, brine, sable
):
    theirs = campaigns.start(player=grenadia.user, name="Theirs")
    ours = {"matchmaker": matchmakers.every()["gank"], "sheet": brine, "close_only": False}
    challenge = challenges.post(player=tusk.user, **ours)
    block()
    pages = [
        try_declaring(grenadia, "Tusk Reach"),
        grenadia.post("/gank/encounters/new/", {"character": sable.pk, "opponents": "Brine"}),
        grenadia.post(f"{theirs.get_absolute_url()}members/", {"invited": "tusk"}),
        grenadia.post(challenge.get_absolute_url()),
    ]
    assert [REFUSED in page.error for page in pages] == [True] * 4
    assert notifications(tusk) == []
    assert not try_declaring(tusk, "Grenadia").error


def test_neither_is_suggested_to_the_other(block, tusk, grenadia, tusk_reach, grenadia_nation):
    ours = {"matchmaker": matchmakers.every()["jimothy"], "close_only": False}
    challenges.post(player=grenadia.user, sheet=grenadia_nation, **ours)

    def suggested():
        return [
            "Grenadia" in tusk.get("/jimothy/opponents/"),
            "Grenadia" in tusk.get("/jimothy/declare/").html,
            "Tusk Reach" in grenadia.get("/jimothy/opponents/"),
        ]

    assert suggested() == [True] * 3
    block()
    assert suggested() == [False] * 3


def test_a_running_fight_goes_on_with_its_turns_told(block, war, tusk, grenadia):
    block()
    make_move(tusk, war, "Attack")
    make_move(grenadia, war, "Attack", "Take that.")
    assert notifications(tusk)[0].startswith("Attack: Tusk Reach")
    page = tusk.get(war)
    assert page.texts("details.folded .prose") == ["Take that."]
    assert "10 damage to Tusk Reach" in page.slips[-1]


def test_it_is_no_way_out_of_an_association_war(block, tusk, grenadia, tusk_reach, grenadia_nation):
    Nation.objects.update(joined_association=True)
    block()
    assert not try_declaring(grenadia, "Tusk Reach").error
    assert fresh(tusk_reach).seats.get().fight.war.compulsory
    assert len(notifications(tusk)) == 1
