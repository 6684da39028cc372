from typing import Any

from django.contrib.sessions.backends.db import SessionStore
from django.db import migrations


def move_sessions(apps: Any, schema_editor: Any) -> None:
    old, new = apps.get_model("sessions", "Session"), apps.get_model("accounts", "Session")
    ids = {
        str(pk): pk
        for pk in apps.get_model("accounts", "User").objects.values_list("pk", flat=True)
    }
    store = SessionStore()
    new.objects.bulk_create(
        (
            new(
                player_id=ids.get(store.decode(row["session_data"]).get("_auth_user_id", "")), **row
            )
            for row in old.objects.values()
        ),
        batch_size=200,
    )
    old.objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0012_sessions_with_players"),
        ("board", "0019_device_sessions"),  # which reads the old table
        ("sessions", "0001_initial"),
    ]

    operations = [migrations.RunPython(move_sessions, migrations.RunPython.noop)]
