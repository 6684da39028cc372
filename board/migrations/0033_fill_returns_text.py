from typing import Any

from django.db import migrations


def fill(apps: Any, schema_editor: Any) -> None:
    """Returned prose follows a blank line."""
    notifications = apps.get_model("board", "Notification").objects
    notifications.filter(text__contains="\n\n").update(returns_text=True)


class Migration(migrations.Migration):
    dependencies = [("board", "0032_returns_text")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
