import pytest

from board.fights.choice import Submission
from board.records import NotARecord
from board.referee import NotAllowed
from broadside.replay import replay
from jimothy.models import Nation, Region, War
from jimothy.wars import fighting
from tests.factories import fresh
from tests.jimothy.steps import DECLARE, attacks, hit_points, try_declaring


@pytest.mark.parametrize(
    ("typed", "read"), [("9,400.50", "9,400.5"), (" 9400 ", "9,400"), ("9 400", "9,400")]
)
def test_defense_forces_are_read_as_meant(war, tusk, typed, read):
    assert f"Defense Forces {read} ÷" in attacks(tusk, war, typed).slips[-1]


def test_doubtful_defense_forces_are_refused_by_name(war, tusk):
    page = tusk.get(war)
    for typed in ("NaN", "1e999", "Infinity", "9.400,50", "9.400", "94,00", "٩"):
        page = page.play("Attack", "A long speech.", defense_forces=typed)
        assert f"“{typed}” is not a figure" in page.error
        assert "A long speech." in page
        assert hit_points(page)["Grenadia"] == 20


def test_missing_or_absurd_defense_forces_are_refused(war, tusk):
    page = tusk.get(war)
    for typed in ("", "9" * 20, "9" * 5000, "9\0"):
        page = page.play("Attack", defense_forces=typed)
        assert "Defense Forces:" in page.error


def test_the_calculator_refuses_a_negative_modifier(visitor):
    page = visitor.get("/rules/jimothy/").submit("Work it out", modifier="-2")
    assert page.texts("#answer .wanted")[0].startswith("Damage modifier:")


def test_a_negative_level_is_no_record():
    nation = {"name": "A", "side": 1, "level": -1, "max_hp": 10, "modifier": 0, "advanced": False}
    nations = [nation, nation | {"name": "B", "side": 2, "level": 1}]
    with pytest.raises(NotARecord, match="level"):
        replay({"format": 1, "game": "jimothy", "nations": nations, "moves": []})


def test_a_founder_cannot_set_a_level(tusk):
    tusk.post("/jimothy/found/", {"name": "Low", "region": "Jimothy", "level": "-1"})
    assert Nation.objects.get().level == 1


@pytest.mark.parametrize("name", ["TUSK REACH", "tusk_reach", " Tusk   Reach "])
def test_a_name_is_taken_in_every_spelling(tusk_reach, grenadia, name):
    page = grenadia.get("/jimothy/found/").submit("Add the nation", name=name)
    assert ("It is played here by tusk" in page, Nation.objects.count()) == (True, 1)


@pytest.mark.parametrize("name", ["Tüsk", "<b>", "A, B", "x" * 41, "___"])
def test_a_name_that_nationstates_would_not_allow_is_refused(tusk, name):
    assert tusk.get("/jimothy/found/").submit("Add the nation", name=name).error
    assert not Nation.objects.exists()


@pytest.mark.parametrize(
    ("enemies", "why"),
    [
        ("Atlantis", "No nation called Atlantis"),
        ("Tusk Reach", "named twice"),
        ("Grenadia, grenadia", "named twice"),
        (" , ", "Name a nation"),
    ],
)
def test_a_declaration_needs_real_enemies(tusk, tusk_reach, grenadia_nation, enemies, why):
    assert why in try_declaring(tusk, enemies).error


@pytest.mark.parametrize("until", ["2001-01-01", "9999-12-31", "03/04/2031", ""])
def test_a_suspension_needs_a_day_in_the_coming_year(members, tusk, tusk_reach, until):
    assert tusk.get(tusk_reach).follow("Suspend until").submit("Suspend", until=until).error
    assert fresh(tusk_reach).in_association


def test_a_mangled_switch_changes_nothing(members, tusk, tusk_reach):
    page = tusk.post("/jimothy/nations/tusk_reach/switch/", {"to": "association:maybe"})
    assert "Use one of the buttons" in page.error
    assert fresh(tusk_reach).in_association


def test_nobody_attacks_with_anothers_nation(war, grenadia, outsider, officer, visitor):
    key, seen = f"attack_{war.seats.get(name='Tusk Reach').pk}", fresh(war).entry_count
    move = {"play": 1, "seen": seen, "choice": key, f"{key}-defense_forces": "40000"}
    pages = [s.post(war.get_absolute_url(), move) for s in (grenadia, outsider, officer, visitor)]
    assert [page.status for page in pages] == [409, 403, 403, 403]
    assert all(page.error for page in pages)
    assert fresh(war).entry_count == seen


def test_the_service_too_refuses_anothers_nation(war, grenadia):
    seat = war.seats.get(name="Tusk Reach")
    submission = Submission(war.pk, grenadia.user, seat.pk, fresh(war).entry_count)
    with pytest.raises(NotAllowed):
        fighting.attack(submission, defense_forces=40_000)


def test_nobody_declares_with_anothers_nation(tusk_reach, grenadia_nation, outsider, saltmarch):
    assert outsider.post(DECLARE, {"nation": tusk_reach.pk, "enemies": "Grenadia"}).error
    assert not War.objects.exists()


@pytest.mark.parametrize("route", ["edit", "embassy", "suspend", "switch"])
def test_only_its_owner_changes_a_nation(tusk_reach, outsider, governor, visitor, route):
    url = f"/jimothy/nations/tusk_reach/{route}/"
    change, before = {"region": "Exile", "to": "association:on"}, Nation.objects.values().get()
    assert outsider.post(url, change).status == governor.post(url, change).status == 403
    assert "/login/" in visitor.post(url, change).url
    assert Nation.objects.values().get() == before


@pytest.mark.parametrize("url", ["/jimothy/found/", DECLARE])
def test_a_visitor_is_asked_to_sign_in(governor, visitor, url):
    assert "/login/" in visitor.post(url, {"name": "Ghost", "region": "Jimothy"}).url


def test_a_player_cannot_use_the_officers_actions(tusk, tusk_reach):
    away = Region.objects.create(slug="away", name="Away")
    tusk.post("/admin/jimothy/region/", {"action": "grant", "_selected_action": away.pk})
    tusk.post("/admin/jimothy/nation/", {"action": "admit", "_selected_action": tusk_reach.pk})
    assert (fresh(away).embassy, fresh(tusk_reach).admitted) == ("none", False)
