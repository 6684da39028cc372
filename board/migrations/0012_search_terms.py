from typing import Any

from django.db import migrations

from board.search import terms

EMPTIED = {
    "sqlite": [
        "DROP TABLE board_search",
        "CREATE VIRTUAL TABLE board_search USING fts5(words, tokenize = 'ascii')",
    ],
    "postgresql": ["DELETE FROM board_search"],
}
STORE = {
    "sqlite": "INSERT INTO board_search (rowid, words) VALUES (%s, %s)",
    "postgresql": "INSERT INTO board_search VALUES (%s, %s::tsvector)",
}


def index_again(apps: Any, schema_editor: Any) -> None:
    vendor = schema_editor.connection.vendor
    posts = apps.get_model("board", "Post").objects.values_list(
        "pk", "number", "thread__title", "html", "thread", "author"
    )
    with schema_editor.connection.cursor() as cursor:
        for statement in EMPTIED[vendor]:
            cursor.execute(statement)
        for pk, number, title, html, thread, author in posts.iterator():
            if html or number == 1:
                row = terms.index_row(
                    vendor,
                    title=title * (number == 1),
                    html=html,
                    thread_id=thread,
                    player_id=author,
                )
                cursor.execute(STORE[vendor], [pk, row])


class Migration(migrations.Migration):
    dependencies = [("board", "0011_downtime")]
    operations = [migrations.RunPython(index_again)]
