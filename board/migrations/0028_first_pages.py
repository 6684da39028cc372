from html import escape
from typing import Any

from django.db import migrations

ABOUT = """This is a message board with a referee. You write the story, a post at a time, and the site works out each hit, keeps the clock and updates the sheets.

Its governor and officers are players too. To reach them, post in the forums, or report the post that you mean."""
CONDUCT = """Fight the nation or the character, and be kind to the player.

Keep everything fit for all ages. Post no advertisements, and nobody's private details.

Write what your own side does, and leave the other side's to its player. Give true figures, and use one account.

If something is wrong, report it. You can also block a player. Moderators' rulings are public, and you can appeal an officer's to the governor."""
PAGES = [
    ("front", "Front page", "", ""),
    ("about", "About", ABOUT, ""),
    ("conduct", "Conduct", CONDUCT, ""),
    ("privacy", "Privacy", "", ""),
    ("rules", "Our rules", "", "jimothy"),
]


def add_pages(apps: Any, schema_editor: Any) -> None:
    for slug, title, text, rulebook in PAGES:
        html = escape(text, quote=False).replace("\n", "<br>")
        apps.get_model("board", "Page").objects.create(
            slug=slug, title=title, text=text, html=html, rulebook=rulebook
        )
    shown = [[slug, title] for slug, title, text, _ in PAGES if text or slug == "privacy"]
    settings = apps.get_model("accounts", "SiteSettings").objects
    settings.update_or_create({"footer_pages": shown}, pk=1)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0011_own_site"), ("board", "0027_own_site")]
    operations = [migrations.RunPython(add_pages, migrations.RunPython.noop)]
