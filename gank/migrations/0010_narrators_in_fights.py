"""A narrator's turns in a fight get the narrator's voice, and rewards join the chronicle."""

from typing import Any

from django.db import migrations
from django.db.models import F


def mark(apps: Any, schema_editor: Any) -> None:
    turns = apps.get_model("board.Post").objects.filter(kind="turn", seat=None, voice="")
    turns.filter(author=F("thread__match__encounter__narrator")).update(voice="narrator")
    for model in ("gank.Swag", "gank.Feat"):
        given_in = apps.get_model(model).objects.exclude(given_in=None).values("given_in")
        for entry in apps.get_model("board.Entry").objects.filter(post__in=given_in):
            entry.outcome["is_story"] = True
            entry.save(update_fields=["outcome"])


class Migration(migrations.Migration):
    dependencies = [("gank", "0009_prose_links")]

    operations = [migrations.RunPython(mark, migrations.RunPython.noop)]
