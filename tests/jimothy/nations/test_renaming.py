"""A mistyped nation can be renamed or removed until its first war."""

import pytest

from jimothy.models import Nation
from tests.factories import declare, fresh
from tests.jimothy.arrange import set_level

RENAME = "Rename"


def test_it_is_renamed_and_its_practice_follows(tusk, tusk_reach):
    practice = tusk.get(tusk_reach).submit("Practise now").url
    page = tusk.get(tusk_reach).follow(RENAME).submit("Rename it", name="tusk_beach")
    assert (page.url, page.texts("h1")) == ("/jimothy/nations/tusk_beach/", ["tusk beach"])
    assert tusk.get(practice).select(f"#panel a[href='{page.url}']")


def test_a_new_name_is_confirmed_again_and_cannot_be_a_taken_one(tusk, tusk_reach, saltmarch):
    Nation.objects.update(region_confirmed=True)
    form = tusk.get(tusk_reach).follow(RENAME)
    assert "already exists" in form.submit("Rename it", name="SALTMARCH").error
    form.submit("Rename it", name="Tusk Beach")
    assert not fresh(tusk_reach).region_confirmed


def test_it_is_removed_and_its_practice_can_still_be_read(tusk, tusk_reach, grenadia):
    practice = tusk.get(tusk_reach).submit("Practise now").play("Attack", "Fire!").url
    assert "No nation yet" in tusk.get(tusk_reach).follow("Remove").submit("Remove it for good")
    assert "Fire!" in tusk.get(practice)
    assert tusk.get("/inbox/").select(".waiting .button") == []
    assert not grenadia.get("/jimothy/found/").submit("Add the", name="Tusk Reach").error


@pytest.mark.parametrize("route", ["rename", "remove"])
def test_not_while_declared_nor_after_a_war(war, tusk, tusk_reach, route):
    url = f"{tusk_reach.get_absolute_url()}{route}/"
    assert "must first withdraw" in tusk.post(url, {"name": "Other"}).error
    tusk.play(war, "Attack", defense_forces="20000")
    assert "has been to war" in tusk.post(url, {"name": "Other"}).error
    assert RENAME not in tusk.get(tusk_reach)


def test_a_withdrawn_declaration_is_no_war(tusk, tusk_reach, grenadia_nation):
    war = declare(tusk_reach, grenadia_nation)
    tusk.play(war, "Withdraw")
    tusk.get(tusk_reach).follow("Remove").submit("Remove it for good")
    assert "Tusk Reach withdraws" in tusk.get(war)


def test_a_granted_level_does_not_pass_to_another_name(tusk, tusk_reach):
    set_level(tusk_reach, 30)
    form = tusk.get(tusk_reach).follow(RENAME)
    assert "level was granted" in form.submit("Rename it", name="Someone Else").error
