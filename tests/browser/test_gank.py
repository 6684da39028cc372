import re

from playwright.sync_api import expect


def start_building(tab, name, species, **points):
    tab.go("/gank/characters/new/").fill("Name", name)
    tab.page.locator("[name=species]").select_option(species)
    for field, value in points.items():
        tab.page.locator(f"[name={field}]").fill(str(value))


def expect_stats(tab, words):
    expect(tab.page.locator(".stat-box")).to_have_attribute("aria-label", re.compile(words))


def test_a_character_is_built_wins_earns_rests_and_spends(new_tab):
    ash, wisp, moss = (new_tab().sign_up(name) for name in ("ash", "wisp", "moss"))
    start_building(ash, "Ash", "bear", mind=12)
    ash.sees("Points left for scores: 18", "#count")
    ash.fill("Extra Integrity", 4)
    ash.sees("For extras: 0", "#count")
    ash.page.locator("[name=body]").fill("18")
    expect_stats(ash, "Integrity 7 of 7. Mind 12, Body 18")
    start_building(wisp, "Wisp", "cat", mind=10, body=10, soul=10, integrity=4)
    start_building(moss, "Moss", "other-species", soul=30, integrity=4)
    for tab in (ash, wisp, moss):
        tab.press("Make the character")
    sheet = ash.page.url

    ash.page.get_by_text("Edit, train and more").click()
    ash.follow("Open an encounter")
    ash.fill("Invite as opponents", "Wisp, Moss")
    ash.page.get_by_label("Lasting").check()
    ash.page.get_by_text("Title, allies").click()
    ash.page.get_by_label("Free-for-all").check()
    ash.press("Open the encounter")
    fight = ash.page.url
    for tab in (wisp, moss):
        tab.go(fight).play("Accept the invitation")

    watcher = new_tab().go(sheet)
    ash.go(fight).play("Attack", "A paw comes down.")
    wisp.go(fight).play("Dodge", "Mostly elsewhere.")
    wisp.sees("Body 10 + 10 Dodge: over by 8, 1 damage")
    wisp.play("Yield")
    moss.go(fight).play("Attack")
    expect_stats(watcher, "Integrity 4 of 7")
    ash.go(fight).play("Attack")
    moss.go(fight).play("Yield")
    moss.sees("Victory for Ash")

    ash.go(sheet).press("Put it in Body")
    ash.press("Confirm")
    ash.press("Rest")
    ash.follow("Trade scores for abilities")
    ash.page.get_by_label("1 Natural Integrity").check()
    ash.page.get_by_label("Pay from").select_option("body")
    ash.press("Buy it")
    ash.press("Confirm")
    expect_stats(ash, "Integrity 8 of 8. Mind 12, Body 14")


def test_a_sheet_prints_on_one_page(new_tab):
    tab = new_tab().sign_in("sable").go("/gank/")
    with tab.page.expect_navigation():
        tab.page.locator("main table").get_by_role("link", name="Sable").click()
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", tab.page.pdf(format=paper))) == 1
