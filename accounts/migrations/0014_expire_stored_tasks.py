from typing import Any

from django.db import migrations


def expire(apps: Any, schema_editor: Any) -> None:
    """They were stored with only their wording. Each player's next page stores them whole."""
    apps.get_model("accounts", "User").objects.update(stored_tasks=None)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0013_move_sessions")]

    operations = [migrations.RunPython(expire, expire)]
