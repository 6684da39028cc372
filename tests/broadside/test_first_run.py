from accounts.models import User
from broadside.pages import first_run
from jimothy.models import HouseRulesVersion, Region
from tests.factories import PASSWORD, player

GOVERNOR = {"username": "ada", "password1": PASSWORD, "password2": PASSWORD}


def test_the_link_makes_the_governor_and_the_home_region_once(visitor):
    page = visitor.get(first_run.link())
    page = page.submit("Open the site", **GOVERNOR, region=" the  far_fens ", open_to_all=True)
    assert "you are its governor" in page
    assert User.objects.get(username="ada").is_governor
    assert Region.objects.get(is_home=True).slug == "the_far_fens"
    assert HouseRulesVersion.in_force().open_to_all
    assert visitor.get(first_run.link()).status == 404


def test_no_other_link_will_do(visitor):
    assert visitor.get("/setup/guess/").status == 404
    assert player("pat").post("/setup/", GOVERNOR | {"region": "Mine"}).status == 404
    assert not Region.objects.exists()


def test_a_bad_region_makes_no_governor(visitor):
    page = visitor.get(first_run.link()).submit("Open the site", **GOVERNOR, region="Île")
    assert "unaccented" in page.error
    assert not User.objects.exists()


def test_a_superuser_is_led_from_the_front_page(db):
    root = player("root", is_staff=True, is_superuser=True)
    root.get("/").follow("Name it").submit("Open the site", region="Jimothy")
    assert first_run.is_set_up()
