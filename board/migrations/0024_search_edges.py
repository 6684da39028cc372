from typing import Any

from django.db import migrations
from django.db.models import Q

from board.search import terms

STORE = {
    "sqlite": "INSERT OR REPLACE INTO board_search (rowid, words) VALUES (%s, %s)",
    "postgresql": "INSERT INTO board_search VALUES (%s, %s::tsvector) "
    "ON CONFLICT (rowid) DO UPDATE SET words = excluded.words",
}
EDGES = ("<details", "<blockquote", "<ul", "<ol", "<table", "<div", "<aside", "<pre", "<img")


def index_again(apps: Any, schema_editor: Any) -> None:
    """Words at the edge of a block were joined, and a hidden post's words were indexed."""
    vendor, changed = schema_editor.connection.vendor, Q(hidden=True)
    for edge in EDGES:
        changed |= Q(html__contains=edge)
    posts = apps.get_model("board", "Post").objects.filter(changed)
    rows = posts.values_list("pk", "number", "thread__title", "html", "hidden", "thread", "author")
    with schema_editor.connection.cursor() as cursor:
        for pk, number, title, html, hidden, thread, author in rows.iterator():
            row = terms.index_row(
                vendor,
                title=title if number == 1 else "",
                html="" if hidden else html,
                thread_id=thread,
                player_id=author,
            )
            cursor.execute(STORE[vendor], [pk, row])


class Migration(migrations.Migration):
    dependencies = [("board", "0023_stored_model_names")]
    operations = [migrations.RunPython(index_again, migrations.RunPython.noop)]
