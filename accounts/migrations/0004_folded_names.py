import unicodedata
from typing import Any

from django.db import migrations, models

import accounts.models


def fold_names(apps: Any, schema_editor: Any) -> None:
    users, seen = apps.get_model("accounts", "User").objects, set()
    for pk, name in list(users.order_by("pk").values_list("pk", "username")):
        folded = unicodedata.normalize("NFKC", name).casefold()
        if folded not in seen:
            seen.add(folded)
            users.filter(pk=pk).update(folded_name=folded)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_notices_and_orders")]

    operations = [
        # SQLite let Émile and émile past this, and PostgreSQL would not have restored them.
        migrations.RemoveConstraint("user", "one_player_a_name"),
        migrations.AlterField(
            "user",
            "username",
            models.CharField(
                max_length=150, unique=True, validators=[accounts.models.validate_name]
            ),
        ),
        migrations.AddField(
            "user", "folded_name", models.TextField(editable=False, null=True, unique=True)
        ),
        migrations.RunPython(fold_names, migrations.RunPython.noop),
    ]
