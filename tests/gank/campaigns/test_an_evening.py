"""One campaign from its start to a fight's result, by its links and buttons alone."""

from gank.models import Campaign, Character, Encounter, Scene
from tests.gank.steps import assert_ledger_adds_up


def test_a_campaign_plays_from_its_start_to_the_result_of_a_fight(narrator, tusk):
    front = narrator.get("/gank/").follow("Campaigns").submit("Start the campaign", name="Salt")
    assert "Members only" in front
    link = front.follow("Invite players").select("textarea")[0].text.strip()

    builder = tusk.get(link).submit("Join the campaign").follow("Bring a character")
    sheet = builder.follow("Bruiser").submit("Make the character", name="Brine")
    assert "Brine joins the party once approved" in sheet
    assert "Brine is in the party" in narrator.get("/inbox/").follow("Brine").submit("Approve")

    campaign = Campaign.objects.get()
    narrator.get(campaign).follow("Add to the cast").follow("Rat").submit("Add to the cast")
    brine, rat = Character.objects.order_by("pk")
    opening = narrator.get(campaign).follow("Open a scene")
    opening.submit("Open the scene", title="The cellar", text="Dark.", present=[brine.pk, rat.pk])
    scene = Scene.objects.get()

    page = tusk.get("/inbox/").follow("The cellar").play("Clash with somebody", scores="body:body")
    assert "Brine" in page.slips[-1]
    assert "Rat" in page.slips[-1]

    assert not narrator.play(scene, "Start a fight").error
    fight = Encounter.objects.get()
    page = tusk.get(scene).follow("Go to the fight").play("Attack")
    assert not page.error
    assert f"“{fight}” is over" in tusk.get(scene)
    assert tusk.get(scene).follow("Read the fight").url == fight.get_absolute_url()
    assert_ledger_adds_up(brine)
    assert "narrator" in tusk.get(campaign).follow("Members")
    assert "New species" in narrator.get(campaign).follow("House rules and items")
