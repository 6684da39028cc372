from typing import Any

from django.db import migrations

STORED_LABELS = {"board.match": "board.fight", "board.illustration": "board.postimage"}


def rename_stored_labels(apps: Any, schema_editor: Any) -> None:
    """Rulings and removals store the names of models as text."""
    db = schema_editor.connection.alias
    removals = apps.get_model("board", "Removal").objects.using(db)
    removals.filter(source="illustration.large").update(source="postimage.large")
    for ruling in apps.get_model("board", "Ruling").objects.using(db).iterator():
        was = ruling.subject, ruling.reversal
        model, colon, rest = ruling.subject.partition(":")
        label = STORED_LABELS.get(f"board.{model}", model)
        ruling.subject = f"{label.removeprefix('board.')}{colon}{rest}"
        if roots := ruling.reversal.get("roots"):
            renamed = [[STORED_LABELS.get(label, label), *rest] for label, *rest in roots]
            ruling.reversal = ruling.reversal | {"roots": renamed}
        if (ruling.subject, ruling.reversal) != was:
            ruling.save(update_fields=["subject", "reversal"])


class Migration(migrations.Migration):
    dependencies = [("board", "0022_ordinary_names")]
    operations = [migrations.RunPython(rename_stored_labels)]
