"""A campaign's characters: built or copied in, approved, and kept out of the lobby."""

from gank.campaigns import party
from gank.models import Character, Encounter
from tests.factories import fresh, make_character
from tests.gank.campaigns.steps import (
    members_page,
    open_scene,
    put_forward,
    say,
    seat,
    settings_page,
    start_fight,
    tasks,
    was_told,
)
from tests.gank.steps import assert_ledger_adds_up, confirm, post_move, press
from tests.moves import make_move

NEW_POST = "new post in “The quay”"
REBUILD = "Redo the build"


def test_a_character_is_sent_back_mended_and_approved(campaign, narrator, tusk):
    brine = put_forward(campaign, tusk, "Brine")
    assert was_told(narrator, "Brine awaits approval")
    assert tusk.post(f"/gank/characters/{brine.pk}/approve/").status == 403
    assert (
        "without a narrator’s approval"
        in tusk.get(brine).follow("Train").submit("Start", score="mind").error
    )
    stale = narrator.get("/inbox/").follow("Approve the character")
    press(stale.follow("Ask for changes"), "Ask for changes", reason="More Soul.")
    assert was_told(tusk, "More Soul.")
    assert "not waiting" in stale.submit("Approve Brine").error

    sheet = tusk.get("/inbox/").follow("Revise the character")
    press(sheet.follow(REBUILD).submit("Save the build", mind=5, soul=15), "Ask again")
    assert "has not been sent back" in sheet.submit("Ask again").error
    press(narrator.get(brine), "Approve Brine")
    assert was_told(tusk, "has approved Brine")
    assert REBUILD not in tusk.get(brine)
    assert (fresh(brine).soul, tasks(tusk), tasks(narrator)) == (15, [], [])
    assert_ledger_adds_up(brine)


def test_one_who_has_fought_and_come_back_can_be_turned_away(
    campaign, scene, thug, brine, narrator, tusk
):
    make_move(narrator, start_fight(narrator, scene, thug), "End it as a draw")
    sending = narrator.get(f"/gank/characters/{brine.pk}/send-back/")
    assert "has fought here" in sending.submit("Ask for changes", reason="No.").error
    confirm(members_page(tusk, campaign), "Leave the campaign")
    seat(campaign, tusk)
    assert "Approve the character" in tasks(narrator)
    assert (
        not narrator.get(brine)
        .follow("Ask for changes")
        .submit("Ask for changes", reason="No.")
        .error
    )
    assert "Approve the character" not in tasks(narrator)
    assert REBUILD not in tusk.get(brine)


def test_a_copy_is_a_sheet_of_its_own(campaign, scene, thug, narrator, tusk):
    original = make_character(tusk, "Brine", mind=20, body=10, soul=0, item="cutlass")
    form = tusk.get(campaign).follow("Bring another").follow("Copy one of yours")
    assert "Brine" in form.submit("Copy it in").error
    press(form, "Copy it in", name="Young Brine")
    copy = Character.objects.latest("pk")
    press(narrator.get(copy), "Approve")
    assert (copy.mind, [str(each) for each in copy.swag.all()]) == (20, ["Cutlass"])

    post_move(narrator, scene, "Take swag")
    post_move(
        narrator, scene, "Grant a feat", character=copy.pk, circumstance="Swam", scores="body"
    )
    confirm(tusk.get(copy), "Put it in Body")
    assert (fresh(copy).body, fresh(copy).ranking, copy.swag.count()) == (11, 1, 0)
    assert (fresh(original).body, fresh(original).ranking, original.swag.count()) == (10, 0, 1)
    assert_ledger_adds_up(copy)


def test_nothing_reaches_the_lobby(campaign, brine, narrator, tusk, grenadia):
    confirm(settings_page(narrator, campaign), "Let everyone read")
    in_lobby = make_character(grenadia, "Marrow")
    assert "Brine" not in tusk.get("/gank/")
    assert "Practise now" in grenadia.get(in_lobby)
    assert "Practise now" not in tusk.get(brine)
    assert "own campaign" in tusk.post(f"/gank/characters/{brine.pk}/practise/").error
    opening = grenadia.get("/gank/encounters/new/").submit("Open the encounter", opponents="Brine")
    assert "No character is called Brine" in opening.error
    assert tusk.post("/gank/encounters/new/", {"character": brine.pk, "opponents": "Marrow"}).error
    assert not Encounter.objects.exists()

    press(tusk.get(brine).follow("Add swag"), "Add", name="A conch")
    giving = tusk.get(f"/gank/swag/{brine.swag.get().pk}/").submit("Give", to=in_lobby.name)
    assert "No character is called Marrow" in giving.error
    assert make_character(grenadia, "Brine").campaign is None


def test_a_member_plays_at_most_five(campaign, tusk):
    for number in range(party.MOST_FOR_A_PLAYER):
        put_forward(campaign, tusk, f"Sailor {number}")
    builder = tusk.get(campaign).follow("Bring another").follow("Bruiser")
    assert "at most 5" in builder.submit("Make the character", name="Sixth").error


def test_a_narrator_judges_a_claimed_feat_once(campaign, brine, narrator, tusk):
    def claim():
        form = tusk.get(brine).follow("Claim a point for a feat")
        press(form, "Ask the narrators", circumstance="Held the gate", scores="body")
        return narrator.get("/inbox/").follow("Judge the feat")

    press(claim(), "Refuse it")
    assert was_told(tusk, "earns no point")
    sheet = claim()
    assert tusk.post(f"/gank/feats/{brine.feats.last().pk}/judge/", {"approve": 1}).status == 403
    press(sheet, "Grant the point")
    assert "not waiting" in sheet.submit("Refuse it").error
    confirm(tusk.get("/inbox/").follow("Place a point"), "Put it in Body")
    assert fresh(brine).body == 19
    assert_ledger_adds_up(brine)


def test_a_narrator_judges_an_alteration(campaign, brine, thug, narrator, tusk):
    def write():
        form = tusk.get(brine).follow("Write the alteration")
        confirm(form, "Write it", text="An iron hand", ability="body", amount=2)
        return narrator.get("/inbox/").follow("Judge the alteration")

    scene = open_scene(campaign, narrator, brine, thug)
    make_move(narrator, start_fight(narrator, scene), "Deal damage", target="Brine", amount=14)
    assert "until the alteration is settled" in narrator.play(scene, "A night passes").slips[-1]
    press(write(), "Have it rewritten")
    assert was_told(tusk, "written again")
    press(write(), "Approve the alteration")
    make_move(narrator, scene, "A night passes")
    assert fresh(brine).integrity == 7
    assert "An iron hand" in tusk.get(brine)
    assert_ledger_adds_up(brine)


def test_a_narrator_approves_only_the_sheet_that_they_read(campaign, narrator, tusk):
    brine = put_forward(campaign, tusk, "Brine")
    stale = narrator.get(brine)
    press(tusk.get(brine).follow(REBUILD), "Save the build", mind=0, body=20)
    again = stale.submit("Approve Brine")
    assert "has changed since" in again.error
    assert "Brine is in the party" in again.submit("Approve Brine")


def test_its_player_and_the_narrators_read_why_it_was_sent_back(campaign, narrator, tusk, grenadia):
    def readers():
        return [each for each in (narrator, tusk, grenadia) if "More Soul." in each.get(brine)]

    brine = put_forward(campaign, tusk, "Brine")
    press(narrator.get(brine).follow("Ask for changes"), "Ask for changes", reason="More Soul.")
    assert readers() == [narrator, tusk]
    press(tusk.get(brine), "Ask again")
    assert readers() == [narrator, tusk]
    press(narrator.get(brine), "Approve Brine")
    confirm(members_page(tusk, campaign), "Leave the campaign")
    seat(campaign, tusk)
    assert readers() == []


def test_a_latecomer_is_told_of_posts_in_the_open_scenes(campaign, scene, narrator, outsider):
    closed = open_scene(campaign, narrator, title="The inn")
    make_move(narrator, closed, "Close the scene", "All slept.")
    seat(campaign, outsider)
    press(narrator.get(put_forward(campaign, outsider, "Pippa")), "Approve Pippa")
    say(narrator.get(scene), "A bell rings.")
    assert NEW_POST in outsider.get("/inbox/")
    assert "The inn" not in outsider.get("/inbox/")


def test_a_second_character_leaves_an_unfollowed_scene_alone(campaign, scene, narrator, tusk):
    press(tusk.get(scene), "Stop following")
    press(narrator.get(put_forward(campaign, tusk, "Pippa")), "Approve Pippa")
    say(narrator.get(scene), "A bell rings.")
    assert NEW_POST not in tusk.get("/inbox/")


def test_the_front_page_lists_each_approval_once(campaign, narrator, tusk, grenadia):
    confirm(members_page(narrator, campaign), "Make a narrator of grenadia")
    for name in ("Pippa", "Brine"):
        put_forward(campaign, tusk, name)
    front = narrator.get(campaign)
    assert front.text.count("Approve the character") == 2
    assert front.texts("main .primary") == ["Approve the character"]


def test_the_front_page_has_one_next_step(campaign, narrator, tusk):
    def steps():
        return [each.get(campaign).texts("main .primary") for each in (narrator, tusk)]

    assert steps() == [["Invite players"], ["Bring a character"]]
    press(narrator.get(brine := put_forward(campaign, tusk, "Brine")), "Approve Brine")
    assert steps() == [["Open a scene"], []]
    open_scene(campaign, narrator, brine)
    assert steps() == [["Continue reading (5 new)"], ["Post in the scene"]]
    narrator.get(campaign).follow("Continue reading")
    assert steps()[0] == ["Go to the latest post"]
