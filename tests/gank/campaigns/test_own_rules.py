"""A campaign's own rules, and its own catalogue."""

import pytest
from django.utils.text import slugify

from gank.campaigns import own_catalogue
from gank.campaigns import services as campaigns
from gank.models import CatalogueEntry, Character, Effect, MoveKind, StateKind, StateModifier
from tests.board.steps import notifications
from tests.gank.campaigns.steps import open_scene, start_fight
from tests.gank.steps import act, assert_ledger_adds_up, press


def rules(player, campaign):
    return player.get(f"/gank/campaigns/{campaign.pk}/rules/")


def add(narrator, campaign, sort, name, *parts, **fields):
    prefix = "modifiers" if sort == "state" else "effects"
    for number, part in enumerate(parts):
        fields |= {f"{prefix}-{number}-{key}": value for key, value in part.items()}
    form = narrator.get(f"/gank/campaigns/{campaign.pk}/catalogue/{sort.replace(' ', '-')}/new/")
    return form.submit("Save", name=name, description="Of this campaign.", **fields)


def entry(name):
    return CatalogueEntry.objects.get(name=name)


def build(player, campaign, **fields):
    plain = {"name": "Wisp", "mind": 15, "body": 10, "soul": 5, "integrity": 4}
    builder = player.get(f"/gank/campaigns/{campaign.pk}/characters/new/")
    return builder.submit("Make the character", **plain | fields)


def test_a_campaign_sets_its_points_its_pairing_and_its_clock(
    campaign, brine, thug, narrator, tusk
):
    own = {"score_points": 60, "extra_points": 0, "free_pairing": True, "turn_hours": ""}
    for _ in range(2):
        assert "no time limit" in rules(narrator, campaign).follow("Change the rules").submit(
            "Save", **own
        )
    assert sum("rules have changed" in each for each in notifications(tusk)) == 1
    assert "exactly 60 points" in build(tusk, campaign).error
    assert not build(tusk, campaign, body=40, integrity=0).error

    scene = open_scene(campaign, narrator, brine, thug)
    assert "18" in tusk.play(scene, "Clash with somebody", scores="body:soul").slips[-1]
    fight = start_fight(narrator, scene)
    assert (fight.free_pairing, fight.deadline) == (True, None)


def test_its_own_entries_are_built_with_and_fought_with(campaign, thug, narrator, tusk, visitor):
    soaked = {"ability": "body", "amount": -3}
    assert not add(narrator, campaign, "state", "Soaked", soaked, turns=2).error
    state = StateKind.objects.get(name="Soaked")
    scores = {"actor_score": "mind", "target_score": "mind"}
    assert not add(narrator, campaign, "move", "Drench", inflicts=state.pk, **scores).error
    drench = {"kind": "move", "move": MoveKind.objects.get(name="Drench").pk}
    assert not add(
        narrator, campaign, "attribute", "Tidecall", drench, kind="special", price=5
    ).error
    clever = {"kind": "points", "ability": "mind", "amount": 4}
    assert not add(narrator, campaign, "species", "Selkie", clever).error
    assert not add(narrator, campaign, "body type", "Sleek").error
    sharp = {"kind": "modifier", "ability": "body", "amount": 2}
    assert not add(narrator, campaign, "item", "Harpoon", sharp, starting_pick=True).error
    names = {"Soaked", "Drench", "Tidecall", "Selkie", "Sleek", "Harpoon"}
    assert set(rules(tusk, campaign).texts("#own b")) == names

    picks = {"species": "Selkie", "body_type": "Sleek", "item": "Harpoon"}
    picks = {field: entry(name).slug for field, name in picks.items()}
    assert not build(
        tusk, campaign, integrity=3, **picks, **{f"buy-{entry('Tidecall').slug}": True}
    ).error
    wisp = Character.objects.get(name="Wisp")
    press(narrator.get(wisp), "Approve")
    fight = start_fight(narrator, open_scene(campaign, narrator, wisp, thug))
    assert "Soaked" in act(tusk, fight, "Drench").slips[-1]
    assert wisp.mind == 19

    other = campaigns.start(player=tusk.user, name="Elsewhere")
    elsewhere = [
        visitor.get("/rules/gank/"),
        tusk.get("/gank/characters/new/"),
        tusk.get(other).follow("Add to the cast"),
        tusk.get(other).follow("Bring a character"),
        rules(tusk, other).follow("New attribute"),
        rules(tusk, other).follow("New move"),
    ]
    assert not [name for name in names for page in elsewhere if name in page]
    assert not add(tusk, other, "species", "Selkie").error


def test_the_catalogues_validation_holds(campaign, narrator, tusk):
    stun = {"actor_score": "body", "target_score": "body"}
    stun["inflicts"] = StateKind.objects.get(name="Unconscious").pk
    for words, page in {
        "Another has this name": add(narrator, campaign, "species", "BEAR"),
        "chained for ever": add(narrator, campaign, "move", "Stun", **stun),
        "a duration or an escape": add(narrator, campaign, "state", "Stone", allows="none"),
        "needs it": add(narrator, campaign, "item", "Club", {"kind": "modifier"}),
        "cannot give this": add(narrator, campaign, "item", "Tome", {"kind": "skill_points"}),
        "required": add(narrator, campaign, "attribute", "", {"amount": ""}, most_ranks=""),
    }.items():
        assert words in page.error
    assert "Nothing yet" in rules(tusk, campaign)
    base = f"/gank/campaigns/{campaign.pk}/catalogue"
    assert tusk.get(f"{base}/item/new/").status == 403
    assert narrator.get(f"{base}/species/{entry('Bear').pk}/").status == 404


def test_an_entry_is_edited_and_withdrawn(campaign, narrator, tusk, monkeypatch):
    monkeypatch.setattr(own_catalogue, "MOST_OF_A_KIND", 1)
    page = add(narrator, campaign, "species", "Selkie", {"kind": "priority", "amount": 4})
    assert "Priority" in page
    assert "at most 1" in add(narrator, campaign, "species", "Kelpie").error
    assert not add(narrator, campaign, "item", "Harpoon").error
    sheet = build(tusk, campaign, species=entry("Selkie").slug)
    form = rules(narrator, campaign).follow("Selkie")
    page = narrator.get(form.url).submit("Save", withdrawn=True, **{"effects-0-DELETE": True})
    assert "Priority" not in page
    assert "Selkie" not in tusk.get(campaign).follow("Bring another")
    assert "Selkie" in tusk.get(sheet.url)
    assert form.submit("Save", **{"effects-0-amount": 5}).status == 200


@pytest.mark.parametrize(
    "last",
    [
        {"kind": "points", "ability": "body", "amount": 100},
        {"kind": "modifier", "ability": "body", "amount": 100, "per_rank": True},
        {"kind": "priority", "amount": 100, "per_rank": True},
    ],
    ids=lambda effect: effect["kind"],
)
def test_a_chain_of_grants_stops_at_what_a_fight_can_hold(last, campaign, thug, narrator, tusk):
    def create(kind, name, effect, **fields):
        row = CatalogueEntry.objects.create(
            campaign=campaign, kind=kind, name=name, slug=slugify(name), **fields
        )
        row.effects.create(**effect)
        return row

    effect = last
    for depth in range(4):
        link = create("common", f"Link {depth}", effect, most_ranks=100)
        effect = {"kind": "grant", "attribute": link, "amount": 100}
        create("species", f"Giant {depth}", effect)

    for depth in (2, 3):
        refused = build(tusk, campaign, species=entry(f"Giant {depth}").slug)
        assert "on a sheet goes above" in refused.error

    press(narrator.get(build(tusk, campaign, species=entry("Giant 0").slug).url), "Approve")
    wisp = Character.objects.get(name="Wisp")
    fight = start_fight(narrator, open_scene(campaign, narrator, wisp, thug))
    assert "Thug" in act(tusk, fight, "Attack").slips[-1]
    assert_ledger_adds_up(wisp)


def test_a_ready_made_build_is_offered_as_it_is_only_if_it_fits(campaign, narrator, tusk):
    def bruiser():
        return tusk.get(campaign).follow("Bring a character").follow("Bruiser")

    assert "Take this build as it is" in bruiser()
    press(rules(narrator, campaign).follow("Change the rules"), "Save", score_points=40)
    assert "Take this build as it is" not in bruiser()
    assert "its own starting points" in bruiser()


def test_the_campaign_is_told_when_an_entry_changes(campaign, narrator, tusk):
    def told():
        return sum("changes Salt blade" in each for each in notifications(tusk))

    page = add(narrator, campaign, "item", "Salt blade", {"kind": "modifier", "ability": "body"})
    press(page.follow("Salt blade"), "Save")
    assert told() == 0
    press(page.follow("Salt blade"), "Save", **{"effects-0-amount": 3})
    assert told() == 1


def test_the_catalogues_forms_show_no_column_names(campaign, narrator):
    columns = {
        each.verbose_name.capitalize()
        for model in (CatalogueEntry, Effect, MoveKind, StateKind, StateModifier)
        for each in model._meta.get_fields()
        if each.concrete
    }
    links = rules(narrator, campaign)
    for sort in ("species", "body type", "attribute", "item", "move", "state"):
        page = links.follow(f"New {sort}")
        assert columns & set(page.texts("main label, main legend")) == {"Name", "Description"}
        assert not [each for each in page.texts("option") if each.startswith("-")]


def test_a_fight_with_an_hour_a_turn_says_so(campaign, scene, thug, narrator):
    press(rules(narrator, campaign).follow("Change the rules"), "Save", turn_hours=1)
    assert "1 hour a turn" in narrator.get(start_fight(narrator, scene, thug))
