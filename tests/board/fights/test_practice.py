from django.forms.models import model_to_dict

from broadside.replay import replay
from tests.factories import fresh


def play_out(page, *preferred):
    for _ in range(40):
        if "Ask for a rematch" in page.moves:
            return page
        page = page.play(next(move for move in (*preferred, page.moves[0]) if move in page.moves))
        assert not page.error
    raise AssertionError("The practice never ended.")


def test_a_practice_war_answers_at_once_and_changes_nothing(tusk, tusk_reach, visitor):
    before = model_to_dict(fresh(tusk_reach))
    page = tusk.get(tusk_reach).submit("Practise now").play("Attack", defense_forces="12000")
    assert "4 damage to Tusk Reach" in page.slips[-1]
    page = play_out(page, "Attack")
    result = replay(page.follow("Download the record").response.json())
    assert (result["winners"], result["nations"]["Tusk Reach"]["level_change"]) == (
        ["Tusk Reach"],
        0,
    )
    assert model_to_dict(fresh(tusk_reach)) == before
    assert ("practice" in page, "Straw" in page) == (True, True)
    for public in map(
        visitor.get, ("/", "/jimothy/", "/jimothy/regions/jimothy/", "/forums/jimothy/")
    ):
        assert (public.status, "practice" in public, "Straw" in public) == (200, False, False)
    assert "Attack" in page.play("Ask for a rematch").moves


def test_a_practice_spar_answers_at_once_and_changes_nothing(tusk, brine, visitor):
    before = model_to_dict(fresh(brine))
    page = play_out(tusk.get(brine).submit("Practise now"), "Claim the victory", "Attack")
    assert "comes at you" in page
    assert replay(page.follow("Download the record").response.json())["over"]
    assert (model_to_dict(fresh(brine)), brine.feats.count()) == (before, 0)
    assert "at practice" in page
    assert "at practice" not in visitor.get("/gank/")


def test_practice_keeps_nobody_from_a_real_fight(tusk, tusk_reach, brine, request):
    urls = [tusk.get(each).submit("Practise now").url for each in (tusk_reach, brine)]
    for name in ("war", "encounter"):
        tusk.play(request.getfixturevalue(name), "Attack")
    assert all("Attack" in tusk.get(url).moves for url in urls)


def test_only_the_owner_practises(outsider, tusk_reach, brine):
    for each in (tusk_reach, brine):
        page = outsider.post(f"{each.get_absolute_url()}practise/")
        assert page.status == 403 or "not your" in page.error
    assert not outsider.user.seats.exists()
