from typing import Any

from django.db import migrations


def mark(apps: Any, schema_editor: Any) -> None:
    nations = apps.get_model("jimothy", "Nation")._base_manager
    nations.filter(ledger__reason="Moved in with the governor's roster").update(is_from_roster=True)


class Migration(migrations.Migration):
    dependencies = [("jimothy", "0015_own_site")]
    operations = [migrations.RunPython(mark, migrations.RunPython.noop)]
