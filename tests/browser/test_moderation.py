from playwright.sync_api import expect


def rule(moderator, case, verdict, reason):
    moderator.go("/").follow("Moderate")
    moderator.follow(case)
    moderator.follow(verdict)
    moderator.page.get_by_label("Reason").fill(reason)
    moderator.press("Preview")
    moderator.press("Confirm")


def contest(player, post, link, button):
    with player.page.expect_navigation():
        player.page.locator(f"{post} .more").last.click()
    player.follow(link)
    player.fill("wrong?", "That is not right.")
    player.press(button)


def test_a_finishing_blow_is_disputed_undone_appealed_and_restored(new_tab):
    tusk, brine, officer, governor = (
        new_tab().sign_in(n) for n in ("tusk", "brine", "officer", "governor")
    )
    embed = new_tab()

    def stat_block_reads(*figures):
        embed.go("/jimothy/nations/tusk_reach/embed/")
        expect(embed.page.locator(".figures dd")).to_have_text(list(figures))

    tusk.follow("Tusk Reach v. Saltmarch")
    tusk.fill("Defense Forces", "20000")
    tusk.play("Attack", "The last word.")
    stat_block_reads("2", "25", "+0")

    contest(brine.go(tusk.page.url), ".turn", "Dispute this turn", "Dispute it")
    rule(officer, "Dispute by brine", "Undo the turn", "The figure doubled overnight.")
    tusk.sees("The last word.", ".undone")
    tusk.sees("Tusk Reach to attack", "#panel")
    stat_block_reads("1", "20", "+0")

    contest(tusk, ".ruling", "Appeal this ruling", "Appeal")
    rule(governor, "Appeal by tusk", "Overturn the ruling", "I have checked the figure.")
    brine.sees("Victory for Tusk Reach", "#panel")
    stat_block_reads("2", "25", "+0")


def test_posts_are_ticked_and_a_catalogue_entry_is_picked_by_name(new_tab):
    tab = new_tab().sign_in("officer").go("/admin/board/post/")
    tab.follow("Next page")
    tab.page.locator(".action-select").first.check()
    tab.sees("1 of 25 selected", ".action-counter")

    tab.go("/admin/gank/catalogueentry/").page.locator("#result_list tbody a").last.click()
    tab.sees("Add another Effect", "#effects-group")  # the blank effect is cached from this entry
    tab.go("/admin/gank/catalogueentry/").page.locator("#result_list tbody a").first.click()
    form = tab.page.url
    tab.page.locator(".field-requires .select2-search__field").fill("pango")
    tab.page.locator(".select2-results__option", has_text="Pangolin").click()
    tab.press("Save")
    tab.go(form).sees("Pangolin", ".field-requires .select2-selection")

    tab.page.locator("#effects-group .add-row a").click()
    added = tab.page.locator("#effects-group .inline-related:not(.empty-form)").last
    added.get_by_label("Kind").select_option(label="Ranks of an attribute")
    added.locator(".select2-selection").first.click()
    tab.page.locator(".select2-dropdown .select2-search__field").fill("dodge")
    tab.page.locator(".select2-results__option", has_text="Dodge").click()
    tab.press("Save")
    tab.go(form).sees("Dodge", "#effects-group")
