from accounts.models import User
from broadside import demo
from gank.models import Campaign
from tests.surfer import Surfer

WHISPER = "a long black feather"


def test_the_demo_has_a_campaign_for_everyone_and_one_for_its_members(visitor):
    demo.fill()
    brine, sable, tusk = (
        Surfer(User.objects.get(username=name)) for name in ("brine", "sable", "tusk")
    )
    listed = visitor.get("/gank/campaigns/")
    assert "The Dark Lighthouse" not in listed
    story = listed.follow("The Slow Post").follow("The first letter")
    assert "Pip Tarrow gets the better of The Toll Goose" in story

    private = Campaign.objects.get(members_only=True)
    assert tusk.get(private).status == 404
    front = brine.get(private)
    assert "Madam Glim" in front
    assert "Keeper Oddny" not in front
    assert front.texts("#handouts a") == ["The keeper's log"]
    assert "Waiting on you" in front.follow("The lamp room").follow("Go to the fight")
    assert WHISPER in front.follow("The landing at Gannet Rock")
    overheard = sable.get(private).follow("The landing at Gannet Rock")
    assert "Someone whispers" in overheard
    assert WHISPER not in overheard
