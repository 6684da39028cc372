"""A deleted account's name stays reserved, and its punishments still bar its email address."""

import ast
import re
from itertools import product
from pathlib import Path

import pytest

from accounts.models import BarredEmail
from board.models import Entry
from board.moderation.redaction import player_names
from tests.factories import PASSWORD, make_character, open_encounter, player, rule
from tests.moves import make_move
from tests.posts import quote, say
from tests.surfer import Surfer

CHECKOUT = Path(__file__).parents[2]
NAME = re.compile(r"\bann\b")
EMAIL = "tusk@example.com"


def delete_own_account(surfer):
    page = surfer.get("/accounts/delete/")
    assert "is deleted" in page.submit("Delete it", name=surfer.user.username, password=PASSWORD)


def sign_up(name, email=""):
    passwords = dict.fromkeys(["password1", "password2"], PASSWORD)
    return (
        Surfer().get("/accounts/signup/").submit("Sign Up", username=name, email=email, **passwords)
    )


def test_a_deleted_players_name_cannot_be_taken(tusk):
    delete_own_account(tusk)
    for name in ("tusk", "TUSK", "tu\u0455k"):
        assert "belonged to a deleted account" in sign_up(name).error
    assert not sign_up("tusker").error


def test_an_unconfirmed_address_may_be_a_strangers_and_is_not_barred(tusk, officer, settings):
    settings.SENDS_MAIL = True
    tusk.user.emailaddress_set.create(email=EMAIL)
    tusk.user.emailaddress_set.create(email="own@example.com", verified=True)
    rule(officer, tusk.user, "Warn", kind="mute", days=10)
    delete_own_account(tusk)
    assert "muted" in sign_up("newt", "own@example.com").error
    assert not sign_up("newt", EMAIL).error


@pytest.mark.parametrize("kind", ["mute", "ban", "suspension"])
def test_a_punishment_bars_the_address_for_as_long_as_it_runs(wait, kind, tusk, grenadia, officer):
    tusk.user.emailaddress_set.create(email=EMAIL)
    rule(officer, tusk.user, "Warn", kind=kind, days=10)
    tusk.user.emailaddress_set.all().delete()
    delete_own_account(tusk)
    assert EMAIL not in str(list(BarredEmail.objects.values()))
    wait(days=9)
    for email in (EMAIL, "Tusk+again@Example.com"):
        assert "muted, banned, suspended" in sign_up("newt", email).error
    assert (
        "suspended" in grenadia.post("/accounts/email/", {"email": EMAIL, "action_add": ""}).error
    )
    wait(days=2)
    assert (sign_up("newt", EMAIL).error, BarredEmail.objects.count()) == ("", 0)


def test_a_warning_or_a_lifted_punishment_bars_nothing(tusk, officer):
    tusk.user.emailaddress_set.create(email=EMAIL)
    for kind in ("warning", "suspension"):
        rule(officer, tusk.user, "Warn, mute", kind=kind)
    delete_own_account(tusk)
    rule(officer, tusk.user.punishments.get(kind="suspension"), "Lift it")
    assert not sign_up("newt", EMAIL).error


def test_a_quotations_credit_goes_and_typed_words_stay(war, tusk, grenadia, visitor):
    answer = quote(grenadia, say(tusk, war, "Hear me."), "I hear you, tusk.")
    delete_own_account(tusk)
    assert visitor.get(f"/posts/{answer.pk}/").texts(".prose") == [
        f"Quoting (departed {tusk.user.pk})Hear me.I hear you, tusk."
    ]


@pytest.mark.parametrize("name", ["Brine", "damage", "to"])
def test_a_name_that_is_also_a_word_or_a_fighter_changes_no_slip(name, sable, grenadia):
    leaver = player(name)
    fight = open_encounter(make_character(leaver, "Brine", 12, 18, 0), sable)
    make_move(grenadia, fight, "Accept the invitation")
    make_move(leaver, fight, "Attack")
    make_move(grenadia, fight, "Yield")
    before = list(Entry.objects.values())
    assert re.search(rf"\b{name}\b", str(before))
    delete_own_account(leaver)
    assert list(Entry.objects.values()) == before


A_PLAYER = re.compile(r"(.*\.)?(player|moderator|narrator|author|owner|by)|.*\.host")
ONLY_SHOWN = {"describe", "changes_to_sync"}  # functions that word a preview
NOT_STORED = {
    "access",
    "permissions",
    "admin",
    "choices",
    "demo",
    "forms",
    "migrations",
    "models",
    "rules",
    "views",
}


def sentences_naming_a_player():
    apps = ("board", "gank", "jimothy")
    for path in (path for app in apps for path in (CHECKOUT / app).rglob("*.py")):
        if NOT_STORED.isdisjoint({*path.relative_to(CHECKOUT).parts, path.stem}):
            functions = within(ast.parse(path.read_text()), ast.FunctionDef)
            for function in (each for each in functions if each.name not in ONLY_SHOWN):
                arguments = (it for it in within(function, ast.arg) if it.annotation)
                players = {it.arg for it in arguments if "User" in ast.unparse(it.annotation)}
                raised = {it for each in within(function, ast.Raise) for it in ast.walk(each)}
                for sentence in set(within(function, ast.JoinedStr)) - raised:
                    ways = product(*(fillings(part, players) for part in sentence.values))
                    yield from filter(NAME.search, map("".join, ways))


def within(tree, kind):
    return (node for node in ast.walk(tree) if isinstance(node, kind))


def fillings(part, players):
    """What a part of an f-string can come out as, with "ann" for a player."""
    if isinstance(part, ast.Constant):
        return [part.value]
    if isinstance(part.value, ast.IfExp):
        return [getattr(each, "value", "X") for each in (part.value.body, part.value.orelse)]
    name = ast.unparse(part.value)
    return ["ann" if name in players or A_PLAYER.fullmatch(name) else "X"]


def test_every_stored_sentence_that_names_a_player_has_a_phrase():
    sentences, swap = set(sentences_naming_a_player()), player_names.PhraseSwap("ann", "gone")
    assert len(sentences) > 40
    assert sorted(each for each in sentences if NAME.search(swap.in_text(each))) == []
