"""The three ways in, and who reads."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from gank.campaigns import joining
from gank.campaigns import services as campaigns
from tests.board.steps import notifications
from tests.factories import picture, player
from tests.gank.campaigns.steps import link_of, members_page, say, seat, tasks, was_told
from tests.gank.steps import press


def call_for_players(narrator, campaign, call="Two more, for a slow voyage."):
    press(narrator.get(campaign).follow("Settings"), "Save", call=call)


def test_the_link_lets_anyone_in_until_it_is_replaced(campaign, narrator, outsider, visitor):
    link = link_of(narrator, campaign)
    assert "Salt Road" not in visitor.get(link)
    stale = outsider.get(link)
    assert "Salt Road" in stale
    press(members_page(narrator, campaign), "Replace the link")
    assert stale.submit("Join the campaign").status == 404
    assert outsider.get(campaign).status == 404

    invitation = outsider.get(link_of(narrator, campaign))
    assert "You have joined" in invitation.submit("Join the campaign")
    assert invitation.submit("Join the campaign").url.endswith(campaign.get_absolute_url())
    assert narrator.get(campaign.talk).slips.count("Referee outsider joins the table") == 1
    assert was_told(narrator, "outsider joins")


def test_an_invitation_by_name_is_declined_taken_back_or_accepted(campaign, narrator, outsider):
    def invite(name="@Outsider"):
        return members_page(narrator, campaign).submit("Invite", invited=name)

    assert "No player is called nemo" in invite("nemo").error
    assert "already a member" in invite("tusk").error
    assert not invite().error
    assert "already been invited" in invite().error
    press(outsider.get("/inbox/").follow("Answer the invitation"), "Decline")
    assert was_told(narrator, "outsider declines")
    assert (tasks(outsider), notifications(outsider)) == ([], [])

    page = invite()
    stale = outsider.get("/inbox/").follow("Answer the invitation")
    press(page, "Take back the invitation")
    assert stale.submit("Join the campaign").status == 404

    invite()
    front = outsider.get("/inbox/").follow("Answer the invitation").submit("Join the campaign")
    assert front.texts("h1") == ["The Salt Road"]
    assert tasks(outsider) == []


def test_a_player_asks_from_the_public_list(campaign, narrator, tusk, outsider):
    def ask():
        listed = outsider.get("/gank/campaigns/")
        return listed.follow("Ask to join").submit("Ask to join", message="I can row.")

    assert "members-only campaign" not in outsider.get("/gank/campaigns/")
    call_for_players(narrator, campaign)
    listed = ask()
    assert "slow voyage" in listed
    assert "members-only campaign" in listed
    assert "Salt Road" not in listed
    press(listed, "Take back your request")
    assert tasks(narrator) == []

    ask()
    assert "I can row." not in members_page(tusk, campaign)
    at_the_door = narrator.get(campaign).follow("1 player asks to join")
    assert "I can row." in at_the_door
    press(at_the_door, "Turn away")
    assert was_told(outsider, "no place for you")
    assert "is not asking" in at_the_door.submit("Let in").error

    ask()
    press(narrator.get("/inbox/").follow("Answer the request"), "Let in")
    assert was_told(outsider, "You are now a member of “The Salt Road”")
    assert outsider.get(campaign).status == 200


def test_an_invited_player_who_goes_to_ask_finds_the_invitation(campaign, narrator, outsider):
    call_for_players(narrator, campaign)
    press(members_page(narrator, campaign), "Invite", invited="outsider")
    page = outsider.get("/gank/campaigns/").follow("Ask to join")
    assert "You have joined" in page.submit("Join the campaign")


def test_a_campaign_has_at_most_24_members(campaign, narrator, outsider):
    seat(campaign, *(player(f"sailor{n}") for n in range(joining.MOST_MEMBERS - 3)))
    page = outsider.get(link_of(narrator, campaign)).submit("Join the campaign")
    assert "at most 24 members" in page.error
    assert (
        "at most 24" in members_page(narrator, campaign).submit("Invite", invited="outsider").error
    )


def test_a_player_narrates_at_most_20_campaigns(narrator):
    for number in range(campaigns.MOST_NARRATED):
        campaigns.start(player=narrator.user, name=f"Table {number}")
    page = narrator.get("/gank/campaigns/").submit("Start the campaign", name="One more")
    assert "at most 20" in page.error


def test_going_public_says_first_what_will_show(campaign, scene, thug, narrator, tusk, visitor):
    say(tusk.get(scene), "Psst.", whisper="0")
    question = narrator.get(campaign).follow("Settings").submit("Let everyone read")
    assert "Whispers, private notes, hidden handouts and the unseen cast will not" in question
    effects = " ".join(question.texts("#effects"))
    assert "2 public" in effects.partition("Sheets")[2]
    assert "1 public" in effects.partition("Posts")[2].partition("Sheets")[0]
    assert visitor.get(campaign).status == 404

    other_tab = narrator.get(campaign).follow("Settings")
    press(question, "Confirm")
    assert "Fog rolls in." in visitor.get("/gank/campaigns/").follow("Salt").follow("The quay")
    assert was_told(tusk, "lets everyone read")
    assert "already public" in other_tab.submit("Let everyone read").error

    press(narrator.get(campaign).follow("Settings"), "Let only members read")
    assert visitor.get(scene).status == 404


def test_only_members_post_in_a_public_campaign(campaign, scene, narrator, outsider):
    campaigns.set_members_only(player=narrator.user, campaign=campaign, members_only=False)
    assert "Only its members take part" in outsider.get(scene)
    assert outsider.post(scene.get_absolute_url(), {"text": "Ahoy."}).status == 403
    assert outsider.get(f"/gank/campaigns/{campaign.pk}/characters/new/").status == 403


def test_the_front_page_shows_how_the_campaign_stands(campaign, scene, narrator, tusk, officer):
    cover = SimpleUploadedFile("cover.webp", picture())
    settings = narrator.get(campaign).follow("Add a pitch")
    press(settings, "Save", name="Salt", pitch="A [b]long[/b] haul.", picture=cover)
    front = tusk.get(campaign)
    assert front.texts(".pitch .prose") == ["A long haul."]
    assert tusk.client.get(front.select(".pitch img")[0].get("src")).status_code == 200
    assert front.texts("#party a") == ["Brine", "Sable"]
    assert front.texts("#own-waits li") == ["The quay Post in the scene"]
    assert front.texts("#waits .meta") == ["grenadia: Post in the scene"]
    assert "joins the party" in front.follow("Table talk")
    assert "The quay" in front.follow("Every thread")
    assert not {"Settings", "Private notes", "Open a scene"} & set(front.texts("a"))
    assert "moderators can open any campaign" in officer.get(campaign)


def test_a_member_who_follows_the_call_reaches_the_front_page(campaign, narrator, tusk):
    call_for_players(narrator, campaign)
    assert tusk.get(f"{campaign.get_absolute_url()}ask/").texts("h1") == ["The Salt Road"]


def test_a_player_is_invited_in_any_letter_case(campaign, narrator):
    invited = player("Éowyn")
    assert not members_page(narrator, campaign).submit("Invite", invited="éowyn").error
    assert tasks(invited) == ["Answer the invitation"]


def test_the_list_pages_ones_own_and_names_narrators_with_one_query(narrator, tusk, monkeypatch):
    monkeypatch.setattr("gank.campaigns.views.pages.LISTED", 2)
    for name in ("Ash", "Birch", "Cedar"):
        call_for_players(narrator, campaigns.start(player=narrator.user, name=name))
    assert narrator.get("/gank/campaigns/").follow("Next").texts(".listing a")[0] == "Ash"
    tusk.get("/gank/campaigns/")
    with CaptureQueriesContext(connection) as queries:
        assert tusk.get("/gank/campaigns/").text.count("Narrated by narrator") == 2
    assert sum("narrates_since," in each["sql"] for each in queries) == 1
