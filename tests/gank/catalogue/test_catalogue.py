import pytest

from gank.models import CatalogueEntry, Effect, MoveKind, StateKind, StateModifier
from tests.factories import make_character
from tests.gank.steps import act, press, row


def add(moderator, model, **fields):
    page = moderator.get(f"/admin/gank/{model}/add/")
    return page.submit("Save", **{"name": "New", "description": "Words."} | fields)


def effect(**fields):
    return {f"effects-0-{name}": value for name, value in fields.items()}


@pytest.mark.parametrize("model", [CatalogueEntry, Effect, MoveKind, StateKind, StateModifier])
def test_every_starter_entry_is_valid(db, model):
    assert model.objects.exists()
    for entry in model.objects.all():
        entry.full_clean()


def test_a_moderator_adds_a_state_a_move_and_an_attribute(officer, tusk, grenadia, spar):
    add(
        officer,
        "statekind",
        name="Dizzy",
        turns=2,
        **{"modifiers-0-ability": "mind", "modifiers-0-amount": -3},
    )
    add(
        officer,
        "movekind",
        name="Twirl",
        actor_score="body",
        target_score="soul",
        inflicts=StateKind.objects.get(name="Dizzy").pk,
    )
    twirl = effect(kind="move", move=MoveKind.objects.get(name="Twirl").pk)
    add(officer, "catalogueentry", name="Dance", slug="dance", kind="special", price=5, **twirl)
    encounter = spar({"integrity": 3, "attributes": {"dance": 1}})
    assert "Dizzy −3 Mind, 2 turns" in row(act(tusk, encounter, "Twirl"), "Theirs")
    assert "Twirl" not in grenadia.get(encounter).moves


def test_a_moderator_adds_an_item(officer, tusk):
    bonus = effect(kind="modifier", ability="soul", amount=2)
    add(
        officer,
        "catalogueentry",
        name="Bell",
        slug="bell",
        kind="item",
        starting_pick=True,
        **bonus,
    )
    assert "Bell: +2 Soul" in tusk.get("/gank/characters/new/")
    assert "+2 Soul Bell" in tusk.get(make_character(tusk, "Ash", item="bell"))


@pytest.mark.parametrize(
    ("model", "fields", "reason"),
    [
        ("statekind", {"allows": "none"}, "a duration or an escape"),
        ("statekind", {"escape": "body"}, "needs a score"),
        ("statekind", {"turns": 0}, "greater than"),
        ("movekind", {"actor_score": "body"}, "both scores"),
        ("movekind", {"damage": True}, "needs a clash"),
        ("catalogueentry", {"kind": "item", "price": 1}, "Only an attribute"),
        ("catalogueentry", {"kind": "item"} | effect(kind="modifier"), "needs it"),
        ("catalogueentry", {"kind": "item"} | effect(kind="grant"), "needs it"),
        ("catalogueentry", {"kind": "item"} | effect(kind="points", ability="mind"), "cannot give"),
        (
            "catalogueentry",
            {"kind": "item"} | effect(kind="modifier", ability="mind", amount=1000),
            "less than",
        ),
        (
            "catalogueentry",
            {"kind": "item"}
            | effect(kind="modifier", ability="mind", when="defending", optional=True),
            "Only an actor",
        ),
        (
            "catalogueentry",
            {"kind": "common"} | effect(kind="reaction", ability="mind", amount=0),
            "at least 1",
        ),
    ],
)
def test_a_senseless_entry_is_refused(officer, model, fields, reason):
    slug = {"slug": "new"} if model == "catalogueentry" else {}
    assert reason in add(officer, model, **slug, **fields).error


def test_a_limiting_state_cannot_be_inflicted_for_free(officer):
    out, held = (StateKind.objects.get(name=name).pk for name in ("Unconscious", "Grappled"))
    page = add(officer, "movekind", actor_score="body", target_score="body", inflicts=out)
    assert "chained" in page.error
    page = officer.get(f"/admin/gank/statekind/{held}/change/").submit("Save", allows="none")
    assert "chained" in page.error


def test_an_edit_never_changes_a_fight_under_way(officer, tusk, spar):
    encounter = spar({"item": "cutlass"})
    url = f"/admin/gank/catalogueentry/{CatalogueEntry.objects.get(slug='cutlass').pk}/change/"
    press(officer.get(url), "Save", **effect(amount=50))
    assert "+50 Body" in tusk.get("/rules/gank/")
    assert "+ 5 Cutlass" in act(tusk, encounter, "Attack").slips[-1]


def test_a_player_cannot_edit_the_catalogue(tusk):
    tusk.post(
        "/admin/gank/movekind/add/",
        {"name": "Win", "description": "Yes.", "bonus": 0, "skill_cost": 0},
    )
    assert not MoveKind.objects.filter(name="Win").exists()


def test_the_rulebook_has_every_rule_and_entry(visitor):
    page = visitor.get("/rules/gank/")
    assert len(page.select("main ol > li")) == 29
    assert all(entry.name in page for entry in CatalogueEntry.objects.all())
    assert {"Ruling", "Published", "House"} <= set(page.texts(".badge"))


def test_the_calculator_uses_the_rules(visitor):
    page = visitor.get("/rules/gank/")
    assert "over by 11, 2 damage" in page.submit(
        "Work it out", score=20, bonus=-1, against=8, defence=0
    )
    assert "whole number" in page.submit("Work it out", score="x")


def edit_entry(officer, slug, **fields):
    entry = CatalogueEntry.objects.get(slug=slug)
    return officer.get(f"/admin/gank/catalogueentry/{entry.pk}/change/").submit("Save", **fields)


def test_a_withdrawn_entry_is_no_longer_offered_but_sheets_keep_it(officer, tusk):
    agile = make_character(tusk, "Agile", integrity=2, attributes={"agility": 10})
    assert not edit_entry(officer, "agility", withdrawn=True).error
    assert not tusk.get("/gank/characters/new/").select("[name=buy-agility]")
    assert not tusk.get(agile).follow("Trade scores for abilities").select("[value=agility]")
    assert "Agility" in tusk.get(agile)


def test_the_last_species_cannot_be_withdrawn(officer):
    CatalogueEntry.objects.filter(kind="species").exclude(slug="other-species").update(
        withdrawn=True
    )
    assert "last of its kind" in edit_entry(officer, "other-species", withdrawn=True).error


def test_two_entries_cannot_share_a_name(officer):
    assert "Another has this name" in edit_entry(officer, "other-species", name="AGILITY").error


def test_a_cost_that_would_never_be_charged_is_refused(officer):
    entry = Effect.objects.filter(kind="modifier", optional=True).first().entry
    place = [each.kind for each in entry.effects.all()].index("modifier")
    page = edit_entry(officer, entry.slug, **{f"effects-{place}-skill_cost": 2})
    assert "Only a Reaction is charged" in page.error


def test_the_admin_offers_every_figure_of_a_move(officer):
    page = officer.get("/admin/gank/movekind/add/")
    editable = {it.name for it in MoveKind._meta.fields if it.editable} - {"id", "campaign"}
    assert editable - {it.get("name") for it in page.select("[name]")} == set()


def test_a_type_to_pick_box_matches_names_and_the_list_descriptions_too(officer):
    box = {"app_label": "gank", "model_name": "effect", "field_name": "attribute", "term": "dodge"}
    picks = officer.get("/admin/autocomplete/", box).response.json()["results"]
    assert [each["text"] for each in picks] == ["Dodge"]
    listed = officer.get("/admin/gank/catalogueentry/").submit("Search", q="dodge")
    assert {"Agility", "Dodge"} <= set(listed.texts("#result_list tbody th a"))
