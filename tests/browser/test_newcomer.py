"""From arriving on a phone to a first real fight, in both games."""

from playwright.sync_api import expect

from broadside.demo import PASSWORD
from tests.browser.tabs import PHONE


def join(tab, name):
    tab.fill("Username", name)
    for label in ("Password", "Password (again)"):
        tab.page.get_by_label(label, exact=True).fill(PASSWORD)
    tab.press("Sign Up")


def found(tab, name):
    tab.fill("Name", name)
    tab.fill("Defense Forces", "1,000")
    tab.press("Add the nation")


def build(tab, name, ready_made):
    tab.follow(ready_made)
    tab.fill("Name", name)
    tab.press("Take this build as it is")


def has_one_step(tab, words):
    expect(tab.page.locator("main .primary:visible")).to_have_text([words])


def arrives_by_its_link(new_tab, challenger, name):
    tab = new_tab(**PHONE).go(challenger.page.get_by_label("A link to share").input_value())
    has_one_step(tab, "Sign up to take it")
    tab.follow("Sign up to take it")
    join(tab, name)
    tab.follow("to take it")
    return tab


def test_two_newcomers_meet_in_a_long_war(new_tab):
    ann = new_tab(**PHONE).go("/jimothy/")
    has_one_step(ann, "Sign up and add your nation")
    ann.follow("Sign up and add your nation")
    join(ann, "ann")
    found(ann, "Annland")
    ann.press("Practise now")
    ann.fill("Defense Forces", "30,000")
    ann.play("Attack", "One volley is enough.")
    has_one_step(ann, "Find an opponent")
    ann.follow("Find an opponent")
    ann.sees("Win: +1 level", "#prospects")
    ann.press("Post an open challenge")

    bob = arrives_by_its_link(new_tab, ann, "bob")
    found(bob, "Bobland")
    bob.sees("Evenly matched, about 39 turns")
    assert bob.slow_down().tap_twice("Take it as Bobland") == 2
    expect(bob.slow_down(0).page.locator(".notice.error")).to_have_count(0)
    expect(bob.page.get_by_text("Keep attacking for me")).to_be_visible()
    bob.play("Attack", "The first of many.")
    ann.page.reload()
    ann.follow("Go to the fight")
    ann.sees("The first of many.", "#posts")
    wars = ann.go("/jimothy/").page.locator(".listing li", has_text="Bobland v. Annland")
    expect(wars).to_have_count(1)


def test_two_newcomers_meet_in_a_spar(new_tab):
    cat = new_tab(**PHONE).go("/gank/")
    has_one_step(cat, "Sign up and make a character")
    cat.follow("Sign up and make a character")
    join(cat, "cat")
    build(cat, "Cat", "Bruiser")
    cat.press("Practise now")
    onwards = cat.page.get_by_role("link", name="Find an opponent")
    for _ in range(12):
        if not onwards.count():
            with cat.sending():
                cat.page.locator("#play").click()
    has_one_step(cat, "Find an opponent")
    cat.follow("Find an opponent")
    cat.sees("A spar", "#prospects")
    cat.page.get_by_label("For close opponents only").uncheck()
    cat.press("Post an open challenge")

    dan = arrives_by_its_link(new_tab, cat, "dan")
    build(dan, "Dan", "Schemer")
    dan.press("Take it as Dan")
    dan.play("Attack", "A word in your ear.")
    cat.go("/inbox/").sees("Dan takes up the open challenge of Cat")
