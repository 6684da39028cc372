from typing import Any

from django.core.management import call_command
from django.db import migrations

FORUMS = [
    ("jimothy", "jimothy", "Jimothy wars", "Nation against nation, an attack at a time."),
    ("gank", "gank", "Gank encounters", "Duels, brawls and narrated adventures."),
    ("talk", "", "General talk", "Introductions, questions and everything else."),
]


def install(apps: Any, schema_editor: Any) -> None:
    for position, (slug, game, name, description) in enumerate(FORUMS, start=1):
        apps.get_model("board", "Forum").objects.create(
            slug=slug, game=game, name=name, description=description, position=position
        )
    # Here, so that `migrate` alone makes a working site.
    call_command("createcachetable", database=schema_editor.connection.alias, verbosity=0)


class Migration(migrations.Migration):
    dependencies = [("board", "0001_initial")]
    operations = [migrations.RunPython(install)]
