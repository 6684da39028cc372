import pytest

from accounts.models import User
from tests.accounts.test_accounts import sign_in, sign_up
from tests.board.steps import notifications
from tests.factories import PASSWORD, UserFactory, make_character

CYRILLIC_O, CYRILLIC_A = "\u043e", "\u0430"
VALID = ["Иван", "海の国", "अर्जुन", "สมชาย", "محمد", "Ελένη", "Zoë", "Kal", "José"]
VALID += ["علی\u200cر\u0636\u0627"]  # with a zero-width non-joiner


REFUSED = [
    (f"g{CYRILLIC_O}vernor", "site’s own “Governor”"),
    ("Referee", "site’s own “Referee”"),
    ("_the.REFEREE_", "site’s own “Referee”"),
    ("AD\u041cIN", "site’s own “Admin”"),
    ("0fficer", "site’s own “Officer”"),
    ("broadside", "site’s own “Broadside”"),
    ("émile", "Émile already exists"),
    ("E\u0301MILE", "Émile already exists"),
    ("lan", "too much like Ian"),
    (f"I{CYRILLIC_A}n", "too much like Ian"),
    ("Ian\u3164", "too much like Ian"),
    ("Ian\ufe0f", "too much like Ian"),
    ("\u3164\u3164", "nothing in it that can be seen"),
    ("\u200b", "only letters"),
    ("new\u200ccomer", "only letters"),
]


def test_a_player_cannot_pass_for_another_or_for_the_site(visitor):
    for taken in ("Émile", "Ian"):
        UserFactory(username=taken)
    form = visitor.get("/accounts/signup/")
    for name, reason in REFUSED:
        page = form.submit("Sign Up", username=name, password1=PASSWORD, password2=PASSWORD)
        assert reason in page.error, name


def test_names_in_any_script_join_sign_in_and_are_mentioned(tusk):
    for taken in ("Kai", "Jose"):
        UserFactory(username=taken)
    players = [sign_up(name).surfer for name in VALID]
    words = ", ".join(f"@{name.upper()}" for name in VALID)
    tusk.get("/forums/talk/new/").submit("Start", title="Roll call", text=f"{words}.")
    for name, player in zip(VALID, players, strict=True):
        assert "tusk mentioned you" in player.get("/inbox/"), name
        assert sign_in(name.upper()).texts(".you a")[-1] == name


def test_a_name_with_a_space_or_an_apostrophe_is_offered_the_nearest_free_one(visitor):
    UserFactory(username="Mary_OBrien")
    passwords = {"password1": PASSWORD, "password2": PASSWORD}
    page = visitor.get("/accounts/signup/").submit("Sign Up", username="Mary O’Brien", **passwords)
    assert "“Mary_OBrien2” is free" in page.error
    assert page.submit("Sign Up", **passwords).texts(".you a")[-1] == "Mary_OBrien2"


def test_old_names_that_differ_only_in_case_each_get_their_own_mentions(tusk):
    first, second = sign_up("Émile").surfer, sign_up("later").surfer
    User.objects.filter(username="later").update(username="émile", folded_name=None)
    for name, title in (("Émile", "One"), ("émile", "Two")):
        tusk.get("/forums/talk/new/").submit("Start", title=title, text=f"@{name}")
    assert notifications(first) == ["tusk mentioned you in “One”"]
    assert notifications(second) == ["tusk mentioned you in “Two”"]
    assert sign_in("émile").texts(".you a")[-1] == "émile"


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        (f"S{CYRILLIC_A}ble", "too much like Sable"),
        ("Sa\u200bble", "too much like Sable"),
        ("The Referee", "site’s own"),
        ("\u200b\u2060", "nothing in it that can be seen"),
    ],
)
def test_a_character_cannot_pass_for_another(tusk, sable, name, reason):
    builder = tusk.get("/gank/characters/new/").follow("Bruiser")
    assert reason in builder.submit("Make the character", name=name).error


def test_a_character_that_already_looks_like_another_can_still_be_edited(tusk, sable):
    twin = make_character(tusk, "Twin")
    type(twin).objects.filter(pk=twin.pk).update(name="SabIe", name_key="sabie")
    assert "Grey" in tusk.get(twin).follow("Edit").submit("Save", colours="Grey").texts("dd")


@pytest.mark.parametrize(
    ("name", "reason"), [("Tusk-Reach", "too much like Tusk Reach"), ("Referee", "site’s own")]
)
def test_a_nation_cannot_pass_for_another(grenadia, tusk_reach, name, reason):
    assert reason in grenadia.get("/jimothy/found/").submit("Add the", name=name).error


def test_a_title_must_be_something_to_see(tusk):
    page = tusk.get("/forums/talk/new/").submit("Start", title="\u200b \u200d", text="Kept.")
    assert "nothing in it that can be seen" in page.error
    assert page.texts("textarea") == ["Kept."]
