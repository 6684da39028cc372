from typing import Any

from django.db import migrations

TABLES = {
    "sqlite": [
        "CREATE VIRTUAL TABLE board_search USING fts5(words, tokenize = 'porter unicode61 remove_diacritics 2')"
    ],
    "postgresql": [
        "CREATE TABLE board_search (rowid bigint PRIMARY KEY, words tsvector NOT NULL)",
        "CREATE INDEX board_search_words ON board_search USING gin (words)",
    ],
}


def create(apps: Any, schema_editor: Any) -> None:
    for statement in TABLES[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("board", "0005_notices_and_orders")]
    operations = [migrations.RunPython(create)]
