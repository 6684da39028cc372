from typing import Any

from django.contrib.sessions.backends.db import SessionStore
from django.db import migrations


def rename_backend(apps: Any, schema_editor: Any) -> None:
    """A session stores the path of the backend that signed it in."""
    store, sessions = SessionStore(), apps.get_model("sessions", "Session").objects
    for key, encoded in sessions.values_list("pk", "session_data"):
        data = store.decode(encoded)
        if data.get("_auth_user_backend") == "board.web.sessions.Backend":
            data["_auth_user_backend"] = "allauth.account.auth_backends.AuthenticationBackend"
            sessions.filter(pk=key).update(session_data=store.encode(data))


class Migration(migrations.Migration):
    dependencies = [("accounts", "0008_stored_tasks"), ("sessions", "0001_initial")]

    operations = [migrations.RunPython(rename_backend, migrations.RunPython.noop)]
