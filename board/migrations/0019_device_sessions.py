from typing import Any

from django.contrib.sessions.backends.db import SessionStore
from django.db import migrations, models
from django.utils import timezone


def find_sessions(apps: Any, schema_editor: Any) -> None:
    """No device knew its sign-in, so each is given the one of its player's that ends first."""
    live = apps.get_model("sessions", "Session").objects.filter(expire_date__gt=timezone.now())
    for key, data in live.order_by("-expire_date").values_list("pk", "session_data"):
        if player := SessionStore().decode(data).get("_auth_user_id"):
            apps.get_model("board", "Device").objects.filter(player=player).update(session_key=key)


class Migration(migrations.Migration):
    dependencies = [("board", "0018_tournaments"), ("sessions", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="device",
            name="session_key",
            field=models.CharField(default="", max_length=40),
            preserve_default=False,
        ),
        migrations.RunPython(find_sessions, migrations.RunPython.noop),
    ]
