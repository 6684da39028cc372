import re
from pathlib import Path

from broadside.pages import manual

CHECKOUT = Path(__file__).parents[2]


def test_the_help_pages_are_the_manuals_sections(visitor):
    headings = re.findall(r"^## (.+)", (CHECKOUT / "docs/playing.md").read_text(), re.M)
    index = visitor.get("/").follow("Help")
    assert index.texts("[aria-labelledby=topics] a")[: len(headings)] == headings
    assert index.follow("find a fight").texts("h1") == ["Finding a fight"]
    assert "[spoiler=Title]" in index.follow("Writing").texts("table code")
    assert visitor.get("/help/nothing/").status == 404


def test_every_link_in_them_or_to_them_opens(visitor):
    inside = set(re.findall('href="(.*?)"', " ".join(it.html for it in manual.pages().values())))
    templates = " ".join(it.read_text() for it in (CHECKOUT / "templates").rglob("*.html"))
    slugs = set(re.findall(r"url 'help' '([\w-]+)'", templates))
    assert inside
    assert len(slugs) > 4
    addresses = inside | {f"/help/{slug}/" for slug in slugs}
    assert {visitor.get(address).status for address in addresses} == {200}


def test_the_composer_links_to_help(war, tusk):
    thread = tusk.get("/forums/talk/new/").submit("Start", title="Hello", text="Hi.")
    assert thread.follow("Help with writing").texts("h1") == ["Writing"]
    assert tusk.get(war).follow("Help with taking a turn").texts("h1") == ["Taking a turn"]
